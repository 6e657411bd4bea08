#include "ir/constants.h"

#include "ir/types.h"

#include <llvm/ADT/SmallVector.h>
#include <llvm/Support/MathExtras.h>

#include <bit>

namespace weave::ir {
namespace {

uint64_t truncate(uint64_t bits, uint32_t width) { return width < 64 ? bits & ((uint64_t{1} << width) - 1) : bits; }

} // namespace

uint64_t literalBits(const Module& module, const Inst& inst) {
  return truncate(inst[0] | uint64_t{inst[1]} << 32, module.def(inst.type)[0]);
}

std::optional<uint64_t> constantValue(const Module& module, Id value) {
  const Inst& inst = module.def(value);
  switch (inst.op) {
  case Op::OpConstant: return literalBits(module, inst);
  case Op::OpConstantTrue: return 1;
  case Op::OpConstantFalse: return 0;
  case Op::OpConstantNull: return isScalar(module, inst.type) ? std::optional<uint64_t>(0) : std::nullopt;
  default: return std::nullopt;
  }
}

Id constant(Module& module, Id type, uint64_t bits) {
  if (isVector(module, type)) {
    const Id component = constant(module, elementType(module, type), bits);
    return compositeConstant(module, type, llvm::SmallVector<Id, 4>(componentCount(module, type), component));
  }
  if (isBool(module, type))
    return module.intern(bits ? Op::OpConstantTrue : Op::OpConstantFalse, type, {});
  const uint32_t width = bitWidth(module, type);
  bits = isSigned(module, type) ? llvm::SignExtend64(bits, width) : truncate(bits, width);
  const uint32_t words[] = {llvm::Lo_32(bits), llvm::Hi_32(bits)};
  return module.intern(Op::OpConstant, type, Words(words, width > 32 ? 2 : 1));
}

Id u32Constant(Module& module, uint32_t value) { return constant(module, intType(module), value); }
Id f32Constant(Module& module, float value) {
  return constant(module, floatType(module), std::bit_cast<uint32_t>(value));
}
Id boolConstant(Module& module, bool value) { return constant(module, boolType(module), word(value)); }
Id compositeConstant(Module& module, Id type, Words constituents) {
  return module.intern(Op::OpConstantComposite, type, constituents);
}
Id nullConstant(Module& module, Id type) { return module.intern(Op::OpConstantNull, type, {}); }
Id undef(Module& module, Id type) { return module.intern(Op::OpUndef, type, {}); }

} // namespace weave::ir
