/// Reading constants, and the way to get one.
#pragma once

#include "ir/module.h"

namespace weave::ir {

/// The bits of an OpConstant's or OpSpecConstant's literal, extended with zeros.
uint64_t literalBits(const Module& module, const Inst& inst);

/// The bits of a scalar constant, extended with zeros; 0 or 1 for a bool. None for anything else, and that includes a
/// specialization constant.
std::optional<uint64_t> constantValue(const Module& module, Id value);

// These find the constant, or add it.

/// A bool, integer or float with the low `bits` that it has room for. A vector gets them in each component.
Id constant(Module& module, Id type, uint64_t bits);
Id u32Constant(Module& module, uint32_t value);
Id f32Constant(Module& module, float value);
Id boolConstant(Module& module, bool value);
Id compositeConstant(Module& module, Id type, Words constituents);
Id nullConstant(Module& module, Id type);
Id undef(Module& module, Id type);

} // namespace weave::ir
