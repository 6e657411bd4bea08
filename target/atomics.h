#pragma once

#include "ir/module.h"

#include <llvm/ADT/DenseSet.h>

namespace weave::target {

/// A snapshot of where WGSL needs `atomic<T>`: the struct members, and outside structs the variables, whose scalar
/// (under any arrays) an atomic instruction reaches. After `separateAtomics`, nothing else reaches them.
class AtomicMembers {
public:
  /// For a module that is known to have no atomics.
  AtomicMembers() = default;
  explicit AtomicMembers(const ir::Module& module);

  bool member(ir::Id structType, uint32_t index) const { return places_.contains({structType, index}); }
  bool variable(ir::Id variable) const { return places_.contains({variable, 0}); }

private:
  llvm::DenseSet<std::pair<ir::Id, uint32_t>> places_;
};

} // namespace weave::target
