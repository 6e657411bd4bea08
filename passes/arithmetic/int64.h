/// 64-bit integers as two u32s in a vector, the low word first. Signedness is in the operation, as in SPIR-V.
#pragma once

#include "passes/support/expression.h"

namespace weave::passes::int64 {

Expr make(Expr low, Expr high);
Expr constant(Emitter& e, uint64_t bits);
std::optional<uint64_t> constantOf(Expr value);
/// An integer of at most 32 bits, extended by its own signedness.
Expr extend(Expr value);

Expr add(Expr left, Expr right);
Expr subtract(Expr left, Expr right);
Expr negate(Expr value);
Expr negateIf(Expr condition, Expr value);
Expr multiply(Expr left, Expr right);
Expr multiplyAdd(Expr left, Expr right, Expr addend);
Expr divideUnsigned(Expr left, Expr right);
Expr divideSigned(Expr left, Expr right);
Expr remainderUnsigned(Expr left, Expr right);
/// Takes the sign of the dividend.
Expr remainderSigned(Expr left, Expr right);
Expr absolute(Expr value);
Expr sign(Expr value);

/// The amount is an integer of at most 32 bits.
Expr shiftLeft(Expr value, Expr amount);
Expr shiftRightLogical(Expr value, Expr amount);
Expr shiftRightArithmetic(Expr value, Expr amount);

Expr isNegative(Expr value);
Expr equals(Expr left, Expr right);
Expr lessUnsigned(Expr left, Expr right);
Expr lessSigned(Expr left, Expr right);

/// Rounded once, like the conversion of a 32-bit integer.
Expr unsignedToFloat(Expr value, ir::Id type);
Expr signedToFloat(Expr value, ir::Id type);
/// Rounded toward zero.
Expr floatToUnsigned(Expr value);
Expr floatToSigned(Expr value);

} // namespace weave::passes::int64
