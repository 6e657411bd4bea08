#include "passes/constants/spec_ops.h"

#include "ir/operands.h"
#include "ir/types.h"

#include <llvm/ADT/SmallVector.h>

#include <bit>

namespace weave::passes {
namespace {

using namespace ir;

/// A run of opcodes with the same kinds of operands and result.
struct Signature {
  Op first;
  Op last;
  uint32_t arity;
  Op operand;
  Op result;
  /// How many of the first operands have the width of the result.
  uint32_t sameWidth;
};

constexpr Op kInt = Op::OpTypeInt;
constexpr Op kFloat = Op::OpTypeFloat;
constexpr Op kBool = Op::OpTypeBool;

// SPIR-V allows float arithmetic and conversions between floats and integers in kernels only, but shaders have them.
constexpr Signature kSignatures[] = {
    {Op::OpConvertFToU, Op::OpConvertFToS, 1, kFloat, kInt, 0},
    {Op::OpConvertSToF, Op::OpConvertUToF, 1, kInt, kFloat, 0},
    {Op::OpUConvert, Op::OpSConvert, 1, kInt, kInt, 0},
    {Op::OpFConvert, Op::OpFConvert, 1, kFloat, kFloat, 0},
    {Op::OpQuantizeToF16, Op::OpQuantizeToF16, 1, kFloat, kFloat, 1},
    {Op::OpSNegate, Op::OpSNegate, 1, kInt, kInt, 1},
    {Op::OpFNegate, Op::OpFNegate, 1, kFloat, kFloat, 1},
    {Op::OpIAdd, Op::OpIAdd, 2, kInt, kInt, 2},
    {Op::OpFAdd, Op::OpFAdd, 2, kFloat, kFloat, 2},
    {Op::OpISub, Op::OpISub, 2, kInt, kInt, 2},
    {Op::OpFSub, Op::OpFSub, 2, kFloat, kFloat, 2},
    {Op::OpIMul, Op::OpIMul, 2, kInt, kInt, 2},
    {Op::OpFMul, Op::OpFMul, 2, kFloat, kFloat, 2},
    {Op::OpUDiv, Op::OpSDiv, 2, kInt, kInt, 2},
    {Op::OpFDiv, Op::OpFDiv, 2, kFloat, kFloat, 2},
    {Op::OpUMod, Op::OpSMod, 2, kInt, kInt, 2},
    {Op::OpFRem, Op::OpFMod, 2, kFloat, kFloat, 2},
    {Op::OpLogicalEqual, Op::OpLogicalAnd, 2, kBool, kBool, 0},
    {Op::OpLogicalNot, Op::OpLogicalNot, 1, kBool, kBool, 0},
    {Op::OpIEqual, Op::OpSLessThanEqual, 2, kInt, kBool, 0},
    {Op::OpShiftRightLogical, Op::OpShiftLeftLogical, 2, kInt, kInt, 1},
    {Op::OpBitwiseOr, Op::OpBitwiseAnd, 2, kInt, kInt, 2},
    {Op::OpNot, Op::OpNot, 1, kInt, kInt, 1},
};

const Signature* signatureOf(Op op) {
  const auto* found = llvm::find_if(kSignatures, [&](const Signature& s) { return isBetween(op, s.first, s.last); });
  return found == std::end(kSignatures) ? nullptr : found;
}

bool fitsSignature(const Module& module, const Signature& signature, Id type, Words operands) {
  const auto fits = [&](Id candidate, Op scalar) {
    return (isScalar(module, candidate) || isVector(module, candidate)) && scalarOf(module, candidate).is(scalar) &&
           componentCount(module, candidate) == componentCount(module, type);
  };
  if (operands.size() != signature.arity || !fits(type, signature.result))
    return false;
  for (uint32_t index = 0; index < operands.size(); ++index) {
    const Id operand = module.typeOf(operands[index]);
    if (!fits(operand, signature.operand) ||
        (index < signature.sameWidth && bitWidth(module, operand) != bitWidth(module, type)))
      return false;
  }
  return signature.result != kBool ||
         bitWidth(module, module.typeOf(operands.front())) == bitWidth(module, module.typeOf(operands.back()));
}

/// Types may be declared twice, so they are compared by their outermost shape.
bool isAlike(const Module& module, Id a, Id b) {
  return a && b && module.def(a).op == module.def(b).op && elementCount(module, a) == elementCount(module, b) &&
         scalarOf(module, a).op == scalarOf(module, b).op &&
         (!isBetween(scalarOf(module, a).op, kInt, kFloat) || bitWidth(module, a) == bitWidth(module, b));
}

/// 0 if an index is out of range.
Id typeAt(const Module& module, Id type, Words indices) {
  for (const uint32_t index : indices)
    type = index < elementCount(module, type).value_or(UINT32_MAX) ? elementType(module, type, index) : 0;
  return type;
}

bool isWellFormed(const Module& module, const Inst& inst) {
  const Id first = module.typeOf(inst[1]);
  const Id second = module.typeOf(inst[2]);
  switch (const Op op = inst.as<Op>(0)) {
  case Op::OpCompositeExtract: return isAlike(module, typeAt(module, first, inst.operands(2)), inst.type);
  case Op::OpCompositeInsert:
    return isAlike(module, second, inst.type) && isAlike(module, typeAt(module, second, inst.operands(3)), first);
  case Op::OpVectorShuffle: {
    const auto isSource = [&](Id type) {
      return isVector(module, type) && isAlike(module, elementType(module, type), elementType(module, inst.type));
    };
    const uint32_t total = componentCount(module, first) + componentCount(module, second);
    return isVector(module, inst.type) && isSource(first) && isSource(second) &&
           inst.operands(3).size() == componentCount(module, inst.type) &&
           llvm::all_of(inst.operands(3), [&](uint32_t index) { return index < total || index == UINT32_MAX; });
  }
  case Op::OpSelect:
    return inst.size() == 4 && isBool(module, first) && isAlike(module, second, inst.type) &&
           isAlike(module, module.typeOf(inst[3]), inst.type) &&
           (isScalar(module, first) || componentCount(module, first) == componentCount(module, inst.type));
  case Op::OpBitcast: {
    const auto bits = [&](Id type) { return bitWidth(module, type) * componentCount(module, type); };
    return inst.size() == 2 && bits(first) == bits(inst.type);
  }
  default: return fitsSignature(module, *signatureOf(op), inst.type, inst.operands(1));
  }
}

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

bool isComponentwise(Op op) { return signatureOf(op) != nullptr; }

bool isComputable(const Inst& inst) {
  if (!inst.is(Op::OpSpecConstantOp))
    return inst.is(Op::OpSpecConstantComposite);
  const Op op = inst.as<Op>(0);
  return op == Op::OpCompositeExtract || op == Op::OpCompositeInsert || op == Op::OpVectorShuffle ||
         op == Op::OpSelect || op == Op::OpBitcast || isComponentwise(op);
}

llvm::Error checkSpecOp(const Module& module, const Inst& inst) {
  if (!isComputable(inst) || isWellFormed(module, inst))
    return llvm::Error::success();
  return error(inst, "invalid SPIR-V: the operands of an OpSpecConstantOp do not fit " +
                         llvm::Twine(opName(inst.as<Op>(0))));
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

Id insertSpecOp(Module& module, Inst& before, Op op, Id type, Words operands) {
  Inst& inst = module.create(Op::OpSpecConstantOp, type, withOpcode(op, operands), before.loc);
  module.globals.insert(&before, inst);
  return inst.id;
}

void rewriteAsSpecOp(Module& module, Inst& inst, Op op, Words operands) {
  module.rewrite(inst, Op::OpSpecConstantOp, withOpcode(op, operands));
}

} // namespace weave::passes
