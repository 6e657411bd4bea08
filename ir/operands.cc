#include "ir/operands.h"

#include <spirv/unified1/GLSL.std.450.h>

namespace weave::ir {

uint32_t caseWords(const Module& module, const Inst& inst) {
  return inst.is(Op::OpSwitch) && module.def(module.typeOf(inst[0]))[0] == 64 ? 2 : 1;
}

void walkIds(const Module& module, const Inst& inst, llvm::function_ref<void(uint32_t)> visit) {
  if (!inst.is(Op::OpExtInst))
    return walkIds(inst.op, inst.operands(), caseWords(module, inst), visit);
  const uint32_t end = module.extSet(inst) == ExtSet::Unknown ? 0 : inst.size();
  visit(0);
  for (uint32_t index = 2; index < end; ++index)
    visit(index);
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
