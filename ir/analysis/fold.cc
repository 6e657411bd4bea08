#include "ir/analysis/fold.h"

#include "ir/constants.h"
#include "ir/types.h"

#include <llvm/ADT/APFloat.h>
#include <llvm/ADT/APSInt.h>
#include <llvm/ADT/DenseMap.h>
#include <llvm/ADT/SmallVector.h>

namespace weave::ir {
namespace {

using llvm::APFloat;
using llvm::APInt;

constexpr auto kNearest = APFloat::rmNearestTiesToEven;

/// 1 for a bool, and 0 for a type that cannot be evaluated.
uint32_t widthOf(const Module& module, Id type) {
  if (!isScalar(module, type))
    return 0;
  if (isBool(module, type))
    return 1;
  const uint32_t width = bitWidth(module, type);
  const bool isIeee = module.def(type).size() == 1 && (width == 16 || width == 32 || width == 64);
  return (isInt(module, type) && width <= 64) || isIeee ? width : 0;
}

const llvm::fltSemantics& semanticsOf(uint32_t width) {
  if (width == 16)
    return APFloat::IEEEhalf();
  return width == 32 ? APFloat::IEEEsingle() : APFloat::IEEEdouble();
}

APFloat converted(APFloat value, uint32_t width) {
  bool inexact = false;
  value.convert(semanticsOf(width), kNearest, &inexact);
  return value;
}

std::optional<APInt> foldFloats(Op op, uint32_t width, const APFloat& a, const APFloat& b) {
  switch (op) {
  case Op::OpFConvert: return converted(a, width).bitcastToAPInt();
  case Op::OpQuantizeToF16: {
    const APFloat half = converted(a, 16);
    return converted(half.isDenormal() ? APFloat::getZero(half.getSemantics(), half.isNegative()) : half, width)
        .bitcastToAPInt();
  }
  case Op::OpConvertFToU:
  case Op::OpConvertFToS: {
    llvm::APSInt result(width, op == Op::OpConvertFToU);
    bool exact = false;
    a.convertToInteger(result, APFloat::rmTowardZero, &exact);
    return result;
  }
  case Op::OpFNegate: return (-a).bitcastToAPInt();
  case Op::OpFAdd: return (a + b).bitcastToAPInt();
  case Op::OpFSub: return (a - b).bitcastToAPInt();
  case Op::OpFMul: return (a * b).bitcastToAPInt();
  case Op::OpFDiv: return (a / b).bitcastToAPInt();
  default: return std::nullopt;
  }
}

std::optional<APInt> foldIntegers(Op op, uint32_t width, const APInt& a, const APInt& b) {
  const APInt divisor = b.isZero() ? APInt(b.getBitWidth(), 1) : b;
  switch (op) {
  case Op::OpUConvert: return a.zextOrTrunc(width);
  case Op::OpSConvert: return a.sextOrTrunc(width);
  case Op::OpConvertUToF:
  case Op::OpConvertSToF: {
    APFloat result(semanticsOf(width));
    result.convertFromAPInt(a, op == Op::OpConvertSToF, kNearest);
    return result.bitcastToAPInt();
  }
  case Op::OpSNegate: return -a;
  case Op::OpNot:
  case Op::OpLogicalNot: return ~a;
  case Op::OpIAdd: return a + b;
  case Op::OpISub: return a - b;
  case Op::OpIMul: return a * b;
  case Op::OpUDiv: return a.udiv(divisor);
  case Op::OpSDiv: return a.sdiv(divisor);
  case Op::OpUMod: return a.urem(divisor);
  case Op::OpSRem: return a.srem(divisor);
  case Op::OpSMod: {
    const APInt remainder = a.srem(divisor);
    return !remainder.isZero() && remainder.isNegative() != divisor.isNegative() ? remainder + divisor : remainder;
  }
  case Op::OpShiftLeftLogical: return a.shl(b.urem(a.getBitWidth()));
  case Op::OpShiftRightLogical: return a.lshr(b.urem(a.getBitWidth()));
  case Op::OpShiftRightArithmetic: return a.ashr(b.urem(a.getBitWidth()));
  case Op::OpBitwiseOr:
  case Op::OpLogicalOr: return a | b;
  case Op::OpBitwiseAnd:
  case Op::OpLogicalAnd: return a & b;
  case Op::OpBitwiseXor: return a ^ b;
  case Op::OpIEqual:
  case Op::OpLogicalEqual: return APInt(1, a == b);
  case Op::OpINotEqual:
  case Op::OpLogicalNotEqual: return APInt(1, a != b);
  case Op::OpULessThan: return APInt(1, a.ult(b));
  case Op::OpSLessThan: return APInt(1, a.slt(b));
  case Op::OpUGreaterThan: return APInt(1, a.ugt(b));
  case Op::OpSGreaterThan: return APInt(1, a.sgt(b));
  case Op::OpULessThanEqual: return APInt(1, a.ule(b));
  case Op::OpSLessThanEqual: return APInt(1, a.sle(b));
  case Op::OpUGreaterThanEqual: return APInt(1, a.uge(b));
  case Op::OpSGreaterThanEqual: return APInt(1, a.sge(b));
  default: return std::nullopt;
  }
}

} // namespace

std::optional<uint64_t> fold(const Module& module, Op op, Id type, llvm::ArrayRef<ScalarValue> operands) {
  if (op == Op::OpSelect && operands.size() == 3)
    return operands[operands[0].bits ? 1 : 2].bits;
  if (operands.empty())
    return std::nullopt;
  const uint32_t width = widthOf(module, type);
  const uint32_t from = widthOf(module, operands.front().type);
  if (!width || !from)
    return std::nullopt;
  if (op == Op::OpBitcast)
    return width == from ? std::optional(operands.front().bits) : std::nullopt;
  // Only a shift count may have a width of its own, and its low bits are all that count.
  const APInt a = APInt(64, operands.front().bits).zextOrTrunc(from);
  const APInt b = APInt(64, operands.back().bits).zextOrTrunc(from);
  const std::optional<APInt> result =
      isFloat(module, operands.front().type)
          ? foldFloats(op, width, APFloat(semanticsOf(from), a), APFloat(semanticsOf(from), b))
          : foldIntegers(op, width, a, b);
  return result ? std::optional(result->getZExtValue()) : std::nullopt;
}

std::optional<uint64_t> defaultValue(const Module& module, Id constant) {
  llvm::SmallDenseMap<Id, uint64_t, 8> values;
  llvm::SmallVector<Id, 8> stack{constant};
  while (!stack.empty()) {
    const Inst& inst = module.def(stack.back());
    std::optional<uint64_t> value = constantValue(module, inst.id);
    if (!isScalar(module, inst.type) || inst.function())
      return std::nullopt;
    if (inst.is(Op::OpSpecConstantOp)) {
      if (inst.as<Op>(0) == Op::OpCompositeExtract)
        return std::nullopt;
      llvm::SmallVector<ScalarValue, 3> operands;
      for (const Id operand : inst.operands(1)) {
        if (const auto known = values.find(operand); known != values.end())
          operands.push_back({module.typeOf(operand), known->second});
        else
          stack.push_back(operand);
      }
      if (stack.back() != inst.id)
        continue;
      value = fold(module, inst.as<Op>(0), inst.type, operands);
    } else if (inst.is(Op::OpSpecConstant)) {
      value = literalBits(module, inst);
    } else if (!value) {
      value = inst.is(Op::OpSpecConstantTrue) ? 1 : 0;
    }
    if (!value)
      return std::nullopt;
    values[stack.pop_back_val()] = *value;
  }
  return values[constant];
}

} // namespace weave::ir
