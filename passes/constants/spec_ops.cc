#include "passes/constants/spec_ops.h"

#include "ir/operands.h"

#include <llvm/ADT/STLExtras.h>
#include <llvm/ADT/SmallVector.h>

#include <bit>

namespace weave::passes {
namespace {

using namespace ir;

/// Where the image operands start, or 0.
uint32_t imageOperandsIndex(Op op) {
  switch (op) {
  case Op::OpImageSampleImplicitLod:
  case Op::OpImageSampleExplicitLod:
  case Op::OpImageSampleProjImplicitLod:
  case Op::OpImageSampleProjExplicitLod:
  case Op::OpImageFetch:
  case Op::OpImageRead:
  case Op::OpImageSparseSampleImplicitLod:
  case Op::OpImageSparseSampleExplicitLod:
  case Op::OpImageSparseFetch:
  case Op::OpImageSparseRead: return 2;
  default:
    return isBetween(op, Op::OpImageSampleImplicitLod, Op::OpImageWrite) ||
                   isBetween(op, Op::OpImageSparseSampleImplicitLod, Op::OpImageSparseDrefGather)
               ? 3
               : 0;
  }
}

bool isConstantImageOperand(uint32_t mask, uint32_t position) {
  using enum spv::ImageOperandsMask;
  constexpr uint32_t kConstants =
      word(ConstOffset) | word(Offset) | word(ConstOffsets) | word(MakeTexelAvailable) | word(MakeTexelVisible);
  for (; mask != 0; mask &= mask - 1) {
    const uint32_t bit = 1U << std::countr_zero(mask);
    const uint32_t size = bit == word(Grad) ? 2 : 1;
    if (position < size)
      return (bit & kConstants) != 0;
    position -= size;
  }
  return true;
}

llvm::SmallVector<uint32_t, 8> withOpcode(Op op, Words operands) {
  llvm::SmallVector<uint32_t, 8> words{word(op)};
  words.append(operands.begin(), operands.end());
  return words;
}

} // namespace

bool isComputable(const Inst& inst) {
  if (!inst.is(Op::OpSpecConstantOp))
    return inst.is(Op::OpSpecConstantComposite);
  const Op op = inst.as<Op>(0);
  // SPIR-V allows float arithmetic and conversions between floats and integers in kernels only, but shaders have them.
  return op == Op::OpCompositeExtract || op == Op::OpCompositeInsert || op == Op::OpVectorShuffle ||
         op == Op::OpBitcast || isBetween(op, Op::OpConvertFToU, Op::OpQuantizeToF16) ||
         isBetween(op, Op::OpSNegate, Op::OpFMod) || isBetween(op, Op::OpLogicalEqual, Op::OpNot);
}

bool needsConstant(const Module& module, const Inst& inst, uint32_t index) {
  if (const uint32_t mask = imageOperandsIndex(inst.op); mask && index > mask)
    return isConstantImageOperand(inst[mask], index - mask - 1);
  switch (inst.op) {
  case Op::OpImageGather:
  case Op::OpImageSparseGather: return index == 2;
  case Op::OpLoad: return index > 0;
  case Op::OpStore:
  case Op::OpCopyMemory: return index > 1;
  case Op::OpControlBarrier:
  case Op::OpMemoryBarrier:
  case Op::OpEmitStreamVertex:
  case Op::OpEndStreamPrimitive: return true;
  case Op::OpAtomicCompareExchange:
  case Op::OpAtomicCompareExchangeWeak: return index <= 3;
  case Op::OpGroupNonUniformBroadcast:
  case Op::OpGroupNonUniformQuadBroadcast:
  case Op::OpGroupNonUniformQuadSwap: return index != 1;
  case Op::OpExtInst: return module.extSet(inst) == ExtSet::Vendor;
  default: break;
  }
  if (isAtomic(inst.op))
    return index <= 2;
  if (isBetween(inst.op, Op::OpGroupNonUniformElect, Op::OpGroupNonUniformLogicalXor))
    return index == 0 || index == 3; // the scope and the cluster size
  if (isBetween(inst.op, Op::OpSDot, Op::OpSUDotAccSat) || isBetween(inst.op, Op::OpAssumeTrueKHR, Op::OpExpectKHR))
    return false;
  // A constant is right anywhere, so it is the safe answer for the instructions of other extensions.
  return word(inst.op) > word(Op::OpPtrDiff) || isBetween(inst.op, Op::OpGroupAll, Op::OpGroupSMax);
}

std::vector<Inst*> specDependencies(const Module& module, Id root, llvm::DenseSet<Id>& seen) {
  std::vector<Inst*> order;
  llvm::SmallVector<std::pair<Inst*, bool>, 16> stack{{&module.def(root), false}};
  while (!stack.empty()) {
    const auto [inst, isOpen] = stack.pop_back_val();
    if (isOpen) {
      order.push_back(inst);
    } else if (isSpecConstant(inst->op) && seen.insert(inst->id).second) {
      stack.emplace_back(inst, true);
      const size_t first = stack.size();
      forEachId(module, *inst, [&](Id id) { stack.emplace_back(&module.def(id), false); });
      std::reverse(stack.begin() + first, stack.end());
    }
  }
  return order;
}

llvm::DenseSet<Id> usedSpecConstants(const Module& module) {
  llvm::DenseSet<Id> used;
  const auto visit = [&](const Inst& user) {
    forEachId(module, user, [&](Id id) {
      if (isSpecConstant(module.def(id).op) && !module.isDebugRecord(user))
        used.insert(id);
    });
  };
  llvm::for_each(module.executionModes, visit);
  llvm::for_each(module.globals, visit);
  module.forEachBodyInst(visit);
  return used;
}

Id insertSpecOp(Module& module, Inst& before, Op op, Id type, Words operands) {
  Inst& inst = module.create(Op::OpSpecConstantOp, type, withOpcode(op, operands), before.loc);
  module.globals.insert(&before, inst);
  return inst.id;
}

void rewriteAsSpecOp(Module& module, Inst& inst, Op op, Words operands) {
  module.rewrite(inst, Op::OpSpecConstantOp, withOpcode(op, operands));
}

} // namespace weave::passes
