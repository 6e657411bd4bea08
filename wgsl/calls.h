/// What the tables of operators and built-in functions share: how a row treats signedness, and how operands are kept
/// from WGSL's constant evaluation.
///
/// SPIR-V puts signedness in the operation and lets operands of either sign mix. WGSL puts it in the types, so operands
/// are converted to what the operation means, and the result is converted back.
#pragma once

#include "wgsl/printer.h"

#include <llvm/ADT/SmallVector.h>

namespace weave::wgsl {

/// How an operation reads its integer operands.
enum class Reads : uint8_t {
  /// As they are.
  Any,
  Signed,
  Unsigned,
  /// Either way, if all agree with the result. If that is no integer, with the first operand.
  Alike,
};

Sign operandSign(const ir::Module& module, const Inst& inst, Reads reads);

using Arguments = llvm::SmallVector<Value, 4>;

/// `ids` with the given sign. If all are constants, one is hidden, so that the expression is evaluated at run time.
Arguments arguments(const Printer& p, ir::Words ids, Sign sign = Sign::Keep);

/// Prints `function(arguments)`.
void printCall(Printer& p, std::string_view function, llvm::ArrayRef<Value> arguments);

/// Whether `value` is a constant with a component whose bits, extended with zeros, satisfy `test`. An undefined
/// component is printed as zero, and counts as that.
bool hasConstantComponent(const Printer& p, Id value, llvm::function_ref<bool(uint64_t bits)> test);

/// Whether a compiler may find that a component of `value` satisfies `test`. naga looks through `let` and through the
/// making and taking apart of composites.
bool mayBeKnown(const Printer& p, Id value, llvm::function_ref<bool(uint64_t bits)> test);
/// The bits of a component of the constant `value`, extended with zeros.
uint64_t constantComponent(const ir::Module& module, Id value, uint32_t index);

} // namespace weave::wgsl
