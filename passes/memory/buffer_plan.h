#pragma once

#include "ir/analysis/features.h"
#include "passes/memory/buffer_planner.h"
#include "passes/memory/pointer_paths.h"

#include <llvm/ADT/DenseSet.h>

namespace weave::passes {

/// The variables that name one buffer, and the type in which WGSL is to hold it.
struct PlannedBuffer {
  llvm::SmallVector<ir::Id, 1> variables;
  /// What each of them declares.
  llvm::SmallVector<const target::BufferType*, 1> declared;
  const target::BufferType* stored = nullptr;
};

/// Works out which buffers of a module must change, without changing it. Unless one might, it reads no function.
class BufferPlan {
public:
  BufferPlan(const ir::Module& module, NativeScalars native);

  llvm::Expected<std::vector<PlannedBuffer>> changes();
  /// Owns the buffer types in `changes`.
  target::BufferTypes& bufferTypes() { return bufferTypes_; }

private:
  /// What the functions do with the buffers.
  struct Usage {
    /// Arrays, by variable and type, that have an index that is not a constant within their length.
    llvm::DenseSet<std::pair<ir::Id, ir::Id>> indexedIn;
    /// The array types that have such an index in any variable.
    llvm::DenseSet<ir::Id> indexed;
    /// Whether any vector or matrix has such an index.
    bool indexesComponents = false;
    /// The variables with an atomic instruction on a component of a vector.
    llvm::DenseSet<ir::Id> atomicComponents;
  };

  const Usage& usage();
  llvm::Expected<std::vector<PlannedBuffer>> groupAliases() const;
  llvm::Error plan(PlannedBuffer& buffer);
  bool isOpenEnded(ir::Id variable);
  BufferRules rulesFor(const PlannedBuffer& buffer);

  const ir::Module& module_;
  bool hasAtomics_ = false;
  NativeScalars native_;
  std::vector<ir::Id> variables_;
  /// The variables in which several invocations may store to the components of one vector.
  llvm::DenseSet<ir::Id> sharedComponents_;
  target::BufferTypes bufferTypes_;
  std::map<BufferRules, BufferPlanner> planners_;
  std::optional<Usage> usage_;
};

bool hasAtomics(const ir::Features& features);

} // namespace weave::passes
