/// Evaluating the scalar operations that an OpSpecConstantOp may hold.
#pragma once

#include "ir/module.h"

namespace weave::ir {

/// The value of a scalar: its bits, extended with zeros.
struct ScalarValue {
  Id type = 0;
  uint64_t bits = 0;
};

/// The bits that `op` gives for `operands`, or none if it cannot be evaluated. Where SPIR-V leaves the result undefined
/// it is what WGSL computes at run time: a division by zero divides by one, and a shift count is taken modulo the
/// width.
std::optional<uint64_t> fold(const Module& module, Op op, Id type, llvm::ArrayRef<ScalarValue> operands);

/// The bits of a scalar constant of any kind when nothing is specialized. None if a composite is on the way.
std::optional<uint64_t> defaultValue(const Module& module, Id constant);

} // namespace weave::ir
