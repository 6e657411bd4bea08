#include "ir/operands.h"

#include <spirv/unified1/GLSL.std.450.h>

namespace weave::ir {

uint32_t caseWords(const Module& module, const Inst& inst) {
  return inst.is(Op::OpSwitch) && module.def(module.typeOf(inst[0]))[0] == 64 ? 2 : 1;
}

llvm::SmallVector<uint32_t, 12> idIndices(const Module& module, const Inst& inst) {
  llvm::SmallVector<uint32_t, 12> indices;
  if (!inst.is(Op::OpExtInst)) {
    walkIds(inst.op, inst.operands(), caseWords(module, inst), [&](uint32_t index) { indices.push_back(index); });
    return indices;
  }
  const uint32_t end = module.extSet(inst) == ExtSet::Unknown ? 0 : inst.size();
  indices.push_back(0);
  for (uint32_t index = 2; index < end; ++index)
    indices.push_back(index);
  return indices;
}

bool hasSideEffects(const Module& module, const Inst& inst) {
  switch (inst.op) {
  case Op::OpUndef:
  case Op::OpVariable:
  case Op::OpImageTexelPointer:
  case Op::OpPhi:
  case Op::OpCopyLogical: return false;
  case Op::OpLoad: return (inst[1] & word(spv::MemoryAccessMask::Volatile)) != 0;
  case Op::OpImageWrite: return true;
  case Op::OpExtInst:
    return module.extSet(inst) != ExtSet::Glsl || inst[1] == GLSLstd450Modf || inst[1] == GLSLstd450Frexp;
  default:
    return !isBetween(inst.op, Op::OpAccessChain, Op::OpInBoundsPtrAccessChain) &&
           !isBetween(inst.op, Op::OpVectorExtractDynamic, Op::OpFwidthCoarse) &&
           !isBetween(inst.op, Op::OpGroupNonUniformElect, Op::OpGroupNonUniformQuadSwap) &&
           !isBetween(inst.op, Op::OpPtrEqual, Op::OpPtrDiff);
  }
}

} // namespace weave::ir
