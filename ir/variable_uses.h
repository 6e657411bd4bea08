/// What the functions do with each global variable.
#pragma once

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
  /// Any atomic instruction. All but a load also count as a write.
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
  Inst* root(Id value) const {
    return value < roots_.size() && roots_[value] ? uses_[roots_[value]].variable : nullptr;
  }
  /// The variable that the sampler of a sampled image was loaded from, or null.
  Inst* samplerRoot(Id sampledImage) const { return root(samplers_.lookup(sampledImage)); }

  /// In the whole module. `first` is null if nothing uses it.
  const VariableUse& of(Id variable) const { return uses_[variable < roots_.size() ? roots_[variable] : 0]; }
  /// In the function's own body, each variable once.
  llvm::ArrayRef<VariableUse> in(const Function& function) const { return bodies_.find(&function)->second.uses; }
  /// In `function` and all that it calls, each variable once.
  llvm::SmallVector<VariableUse, 8> below(const Function& function) const;

  /// `roots` and all that they call, each once.
  llvm::SmallVector<const Function*, 8> reachable(llvm::ArrayRef<const Function*> roots) const;
  bool isCalled(const Function& function) const { return bodies_.find(&function)->second.called; }

private:
  class Scanner;
  struct Body {
    llvm::SmallVector<VariableUse, 0> uses;
    llvm::SmallVector<const Function*, 0> callees;
    bool called = false;
  };

  /// For each id, an index into `uses_`, whose entry 0 is empty.
  std::vector<uint32_t> roots_;
  llvm::SmallVector<VariableUse, 16> uses_;
  llvm::DenseMap<Id, Id> samplers_;
  llvm::SmallDenseMap<const Function*, Body> bodies_;
};

} // namespace weave::ir
