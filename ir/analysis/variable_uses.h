/// What the functions do with each global variable.
#pragma once

#include "ir/analysis/call_summaries.h"
#include "ir/module.h"

#include <llvm/ADT/DenseMap.h>
#include <llvm/ADT/SmallVector.h>

namespace weave::ir {

/// How a variable is used. For an image, reading and writing are about its texels.
struct VariableUse {
  Inst* variable = nullptr;
  /// The first instruction that uses it, and the first that writes it.
  Inst* first = nullptr;
  Inst* firstWrite = nullptr;
  /// The first that hands on a pointer or a handle, so that more may happen than is listed here.
  Inst* firstEscape = nullptr;
  bool read = false;
  /// Whether any atomic instruction reaches it. All but a load also count as a write.
  bool atomic = false;
  /// For an image or a sampler: used in a depth comparison, and used for sampling without one.
  bool compares = false;
  bool samples = false;

  void merge(const VariableUse& other);
};

/// A snapshot, made in one sweep that follows pointers and handles from the variables to their users.
class VariableUses {
public:
  explicit VariableUses(const Module& module);

  /// The global variable that a pointer points into, or that an image or a sampler was loaded from. For a sampled
  /// image, that of its image. Null if it is not known.
  Inst* root(Id value) const { return uses_[rootIndex(value)].variable; }
  /// The variable that the sampler of a sampled image was loaded from, or null.
  Inst* samplerRoot(Id sampledImage) const { return root(samplers_.lookup(sampledImage)); }

  /// How the whole module uses `variable`. `first` is null if nothing does.
  const VariableUse& of(Id variable) const { return uses_[rootIndex(variable)]; }
  /// The variables that the function's own body uses, each once.
  llvm::ArrayRef<VariableUse> in(const Function& function) const {
    return llvm::ArrayRef<VariableUse>(bodyUses_).slice(bodyOf(function).firstUse, bodyOf(function).uses);
  }
  /// The variables that `function` and all that it calls use, each once.
  llvm::SmallVector<VariableUse, 16> below(const Function& function) const;

  /// `roots` and all that they call, each once.
  llvm::SmallVector<const Function*, 8> reachable(llvm::ArrayRef<const Function*> roots) const;
  bool isCalled(const Function& function) const { return bodyOf(function).called; }
  /// Whether any function has an atomic instruction, be its variable known or not.
  bool hasAtomics() const { return hasAtomics_; }

private:
  class Scanner;
  struct Graph;
  /// Runs of `bodyUses_` and of `callees_`.
  struct Body {
    uint32_t firstUse = 0;
    uint32_t uses = 0;
    uint32_t firstCallee = 0;
    uint32_t callees = 0;
    bool called = false;
  };

  const Body& bodyOf(const Function& function) const { return bodies_[indices_[function.id()] & ~kIsBody]; }

  uint32_t rootIndex(Id value) const {
    return value < indices_.size() && indices_[value] < kIsBody ? indices_[value] : 0;
  }

  static constexpr uint32_t kIsBody = 1U << 31;
  /// For each id, an index into `uses_`, whose entry 0 is empty. For a function, one into `bodies_`, with `kIsBody`.
  std::vector<uint32_t> indices_;
  llvm::SmallVector<VariableUse, 16> uses_;
  llvm::SmallDenseMap<Id, Id, 8> samplers_;
  llvm::SmallVector<Body, 4> bodies_;
  llvm::SmallVector<VariableUse, 16> bodyUses_;
  llvm::SmallVector<const Function*, 8> callees_;
  mutable CallSummaries<VariableUse> summaries_;
  bool hasAtomics_ = false;
};

} // namespace weave::ir
