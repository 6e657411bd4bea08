#pragma once

#include "ir/module.h"

#include <llvm/ADT/DenseSet.h>

namespace weave::ir {

/// A snapshot of where WGSL needs `atomic<T>`: the struct members, and outside structs the variables, whose scalar
/// (under any arrays) an atomic instruction reaches. After `separateAtomics`, nothing else reaches them.
class AtomicPlaces {
public:
  /// For a module that is known to have no atomics.
  AtomicPlaces() = default;
  explicit AtomicPlaces(const Module& module);

  bool member(Id structType, uint32_t index) const { return places_.contains({structType, index}); }
  bool variable(Id variable) const { return places_.contains({variable, 0}); }

private:
  llvm::DenseSet<std::pair<Id, uint32_t>> places_;
};

} // namespace weave::ir
