#pragma once

#include "ir/module.h"

#include <llvm/ADT/DenseMap.h>

namespace weave::passes {

/// A snapshot that tells where an index comes from. It looks through copies, and through local variables that are
/// stored to once. "No" is always a safe answer.
class IndexOrigins {
public:
  explicit IndexOrigins(const ir::Module& module);

  /// Whether no two invocations that share a variable in `storage` have the same `index`, unless they do the same.
  bool isOwn(ir::Id index, spv::StorageClass storage) const;
  /// Whether `index` is the same in each iteration of any loop.
  bool isInvariant(ir::Id index) const { return isInvariant(index, 0); }

private:
  bool isInvariant(ir::Id value, uint32_t depth) const;
  const ir::Inst& source(ir::Id value) const;
  /// The built-in input that `value` is, or is the x of.
  std::optional<spv::BuiltIn> firstComponentOf(ir::Id value) const;
  void findOtherAxes(const ir::Inst& user);

  const ir::Module& module_;
  /// For a Function variable, its only value. 0 if it may have several.
  llvm::DenseMap<ir::Id, ir::Id> values_;
  /// Workgroups are rows, and only the x of an id is ever read.
  bool isOneDimensional_ = true;
};

} // namespace weave::passes
