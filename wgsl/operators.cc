/// SPIR-V's core operations on values. Those that are missing here were rewritten by `expandArithmetic`.
#include "ir/types.h"
#include "wgsl/calls.h"
#include "wgsl/constants.h"
#include "wgsl/instructions.h"

#include <llvm/ADT/STLExtras.h>

#include <array>

namespace weave::wgsl {
namespace {

struct Operator;
using Print = void(Printer& p, const Inst& inst, const Operator& row);

struct Operator {
  Op op;
  Print* print;
  std::string_view spelling = {};
  Reads reads = Reads::Any;
};

void prefix(Printer& p, const Inst& inst, const Operator& row) {
  const Sign sign = operandSign(p.module, inst, row.reads);
  const SignCast cast(p, Type{inst.type}, sign);
  const Parentheses parentheses(p);
  p << row.spelling << Value{inst[0], sign}.operand().atRunTime();
}

/// The right operand has the sign of the left unless one is given, and is hidden from the compiler if it may be
/// `rejected`.
void printInfix(Printer& p, const Inst& inst, const Operator& row, Sign rightSign, bool rejected) {
  const Sign sign = operandSign(p.module, inst, row.reads);
  const Value left = Value{inst[0], sign}.atRunTime(!rejected && p.isConstant(inst[1]));
  const Value right{inst[1], rightSign == Sign::Keep ? sign : rightSign};
  const SignCast cast(p, Type{inst.type}, ir::isInt(p.module, inst.type) ? sign : Sign::Keep);
  const Parentheses parentheses(p);
  p << left.operand() << ' ' << row.spelling << ' ';
  if (rejected) {
    openRuntime(p, p.typeName({p.module.typeOf(right.id), right.sign}));
    p << right << ')';
  } else {
    p << right.operand();
  }
}

void infix(Printer& p, const Inst& inst, const Operator& row) { printInfix(p, inst, row, Sign::Keep, false); }

/// WGSL rejects a constant zero divisor, even on a path that is never taken.
void division(Printer& p, const Inst& inst, const Operator& row) {
  printInfix(p, inst, row, Sign::Keep, mayBeKnown(p, inst[1], [](uint64_t bits) { return bits == 0; }));
}

/// The amount is a u32, and is rejected if it is a constant that reaches the width.
void shift(Printer& p, const Inst& inst, const Operator& row) {
  const uint32_t width = ir::bitWidth(p.module, inst.type);
  printInfix(p, inst, row, Sign::Unsigned, mayBeKnown(p, inst[1], [&](uint64_t bits) { return bits >= width; }));
}

void call(Printer& p, const Inst& inst, const Operator& row) {
  const Sign sign = operandSign(p.module, inst, row.reads);
  const SignCast cast(p, Type{inst.type}, sign);
  printCall(p, row.spelling, arguments(p, inst.operands(), sign));
}

/// The last two operands are the offset and the count, which are rejected if both are constants and pass the width.
void bitField(Printer& p, const Inst& inst, const Operator& row) {
  const Sign sign = operandSign(p.module, inst, row.reads);
  Arguments values = arguments(p, inst.operands(), sign);
  Value& offset = values[values.size() - 2];
  Value& count = values.back();
  offset.sign = count.sign = Sign::Unsigned;
  offset.runtime = p.isConstant(count.id) && hasConstantComponent(p, offset.id, [&](uint64_t bits) {
                     return bits + constantComponent(p.module, count.id, 0) > 32;
                   });
  const SignCast cast(p, Type{inst.type}, sign);
  printCall(p, row.spelling, values);
}

/// A value constructor converts, and reads and writes integers by the signedness of their types.
void conversion(Printer& p, const Inst& inst, const Operator& row) {
  const Sign sign = operandSign(p.module, inst, row.reads);
  const Sign resultSign = ir::isInt(p.module, inst.type) ? sign : Sign::Keep;
  const SignCast cast(p, Type{inst.type}, resultSign);
  printCall(p, p.typeName({inst.type, resultSign}), arguments(p, inst.operands(), sign));
}

void bitcast(Printer& p, const Inst& inst, const Operator&) {
  const Id from = p.module.typeOf(inst[0]);
  const Value value = Value{inst[0]}.atRunTime();
  if (ir::isInt(p.module, from) && ir::isInt(p.module, inst.type))
    p << value.as(signOf(p.module, inst.type)).operand();
  else
    p << "bitcast<" << Type{inst.type} << ">(" << value << ')';
}

void select(Printer& p, const Inst& inst, const Operator& row) {
  // rust-gpu's structurizer makes many of these.
  if (p.module.def(inst[1]).is(Op::OpConstantTrue) && p.module.def(inst[2]).is(Op::OpConstantFalse)) {
    p << Value{inst[0]};
    return;
  }
  Arguments values = arguments(p, {inst[2], inst[1], inst[0]});
  values[0].primary = values[1].primary = ir::isBool(p.module, inst.type);
  printCall(p, row.spelling, values);
}

constexpr Operator kOperators[] = {
    {Op::OpTranspose, call, "transpose"},

    {Op::OpConvertFToU, conversion, "", Reads::Unsigned},
    {Op::OpConvertFToS, conversion, "", Reads::Signed},
    {Op::OpConvertSToF, conversion, "", Reads::Signed},
    {Op::OpConvertUToF, conversion, "", Reads::Unsigned},
    {Op::OpUConvert, conversion, "", Reads::Unsigned},
    {Op::OpSConvert, conversion, "", Reads::Signed},
    {Op::OpFConvert, conversion},
    {Op::OpBitcast, bitcast},

    {Op::OpSNegate, prefix, "-", Reads::Signed},
    {Op::OpFNegate, prefix, "-"},
    {Op::OpIAdd, infix, "+", Reads::Alike},
    {Op::OpFAdd, infix, "+"},
    {Op::OpISub, infix, "-", Reads::Alike},
    {Op::OpFSub, infix, "-"},
    {Op::OpIMul, infix, "*", Reads::Alike},
    {Op::OpFMul, infix, "*"},
    {Op::OpUDiv, division, "/", Reads::Unsigned},
    {Op::OpSDiv, division, "/", Reads::Signed},
    {Op::OpFDiv, infix, "/"},
    {Op::OpUMod, division, "%", Reads::Unsigned},
    {Op::OpSRem, division, "%", Reads::Signed},
    {Op::OpFRem, infix, "%"},
    {Op::OpVectorTimesScalar, infix, "*"},
    {Op::OpMatrixTimesScalar, infix, "*"},
    {Op::OpVectorTimesMatrix, infix, "*"},
    {Op::OpMatrixTimesVector, infix, "*"},
    {Op::OpMatrixTimesMatrix, infix, "*"},
    {Op::OpDot, call, "dot"},

    {Op::OpAny, call, "any"},
    {Op::OpAll, call, "all"},
    {Op::OpLogicalEqual, infix, "=="},
    {Op::OpLogicalNotEqual, infix, "!="},
    // `||` and `&&` would put the right operand, which may hold a derivative, in conditional flow.
    {Op::OpLogicalOr, infix, "|"},
    {Op::OpLogicalAnd, infix, "&"},
    {Op::OpLogicalNot, prefix, "!"},
    {Op::OpSelect, select, "select"},

    {Op::OpIEqual, infix, "==", Reads::Alike},
    {Op::OpINotEqual, infix, "!=", Reads::Alike},
    {Op::OpUGreaterThan, infix, ">", Reads::Unsigned},
    {Op::OpSGreaterThan, infix, ">", Reads::Signed},
    {Op::OpUGreaterThanEqual, infix, ">=", Reads::Unsigned},
    {Op::OpSGreaterThanEqual, infix, ">=", Reads::Signed},
    {Op::OpULessThan, infix, "<", Reads::Unsigned},
    {Op::OpSLessThan, infix, "<", Reads::Signed},
    {Op::OpULessThanEqual, infix, "<=", Reads::Unsigned},
    {Op::OpSLessThanEqual, infix, "<=", Reads::Signed},
    // Whether `!=` holds for a NaN differs between implementations, so floats never use it.
    {Op::OpFOrdEqual, infix, "=="},
    {Op::OpFOrdLessThan, infix, "<"},
    {Op::OpFOrdGreaterThan, infix, ">"},
    {Op::OpFOrdLessThanEqual, infix, "<="},
    {Op::OpFOrdGreaterThanEqual, infix, ">="},

    {Op::OpShiftRightLogical, shift, ">>", Reads::Unsigned},
    {Op::OpShiftRightArithmetic, shift, ">>", Reads::Signed},
    {Op::OpShiftLeftLogical, shift, "<<", Reads::Alike},
    {Op::OpBitwiseOr, infix, "|", Reads::Alike},
    {Op::OpBitwiseXor, infix, "^", Reads::Alike},
    {Op::OpBitwiseAnd, infix, "&", Reads::Alike},
    {Op::OpNot, prefix, "~", Reads::Alike},
    {Op::OpBitFieldInsert, bitField, "insertBits", Reads::Alike},
    {Op::OpBitFieldSExtract, bitField, "extractBits", Reads::Signed},
    {Op::OpBitFieldUExtract, bitField, "extractBits", Reads::Unsigned},
    {Op::OpBitReverse, call, "reverseBits", Reads::Alike},
    {Op::OpBitCount, call, "countOneBits", Reads::Alike},

    {Op::OpDPdx, call, "dpdx"},
    {Op::OpDPdy, call, "dpdy"},
    {Op::OpFwidth, call, "fwidth"},
    {Op::OpDPdxFine, call, "dpdxFine"},
    {Op::OpDPdyFine, call, "dpdyFine"},
    {Op::OpFwidthFine, call, "fwidthFine"},
    {Op::OpDPdxCoarse, call, "dpdxCoarse"},
    {Op::OpDPdyCoarse, call, "dpdyCoarse"},
    {Op::OpFwidthCoarse, call, "fwidthCoarse"},
};

constexpr auto kByOpcode = [] {
  std::array<const Operator*, ir::word(Op::OpFwidthCoarse) + 1> rows{};
  for (const Operator& row : kOperators)
    rows[ir::word(row.op)] = &row;
  return rows;
}();

} // namespace

bool printOperator(Printer& p, const Inst& inst) {
  const Operator* row = ir::word(inst.op) < kByOpcode.size() ? kByOpcode[ir::word(inst.op)] : nullptr;
  if (row)
    row->print(p, inst, *row);
  return row != nullptr;
}

} // namespace weave::wgsl
