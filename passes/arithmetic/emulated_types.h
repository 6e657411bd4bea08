#pragma once

#include "ir/module.h"

namespace weave::passes {

/// The integer types of the widths that a pass emulates, and what stands in the way of doing so.
class EmulatedTypes {
public:
  /// `widths` has a bit for each: `8 | 16`.
  EmulatedTypes(const ir::Module& module, uint32_t widths);

  /// Whether `type` is such an integer, or a vector of them.
  bool has(ir::Id type) const { return type < isEmulated_.size() && isEmulated_[type]; }
  /// Whether the result or an operand has such a type.
  bool touches(const ir::Inst& inst) const;

  /// Fails if the host can see the bytes of such an integer, or if one is left that an earlier pass should have taken
  /// care of: in a specialization constant, or in an operation that WGSL lacks at any width.
  llvm::Error check() const;

private:
  llvm::Error checkGlobals() const;
  llvm::Error checkOperation(const ir::Inst& inst) const;

  const ir::Module& module_;
  std::vector<uint8_t> isEmulated_;
};

} // namespace weave::passes
