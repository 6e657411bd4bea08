#include "passes/support/expression.h"

#include "ir/constants.h"
#include "ir/types.h"
#include "passes/support/emitter.h"

#include <llvm/ADT/APFloat.h>
#include <llvm/ADT/STLExtras.h>
#include <llvm/Support/MathExtras.h>

namespace weave::passes {
namespace {

using namespace ir;

/// The opcodes of one operator.
struct Family {
  Op forUnsigned;
  Op forSigned;
  Op forFloat = Op::OpNop;
  Op forBool = Op::OpNop;

  Op pick(Expr value) const {
    if (value.isFloat())
      return forFloat;
    if (value.isBool())
      return forBool;
    return value.isSigned() ? forSigned : forUnsigned;
  }
};

Expr binary(const Family& family, Expr left, Operand right) {
  return apply(family.pick(left), left.type(), {left, right.like(left)});
}

Expr comparison(const Family& family, Expr left, Operand right) {
  return compare(family.pick(left), left, right.like(left));
}

const llvm::fltSemantics& semantics(uint32_t width) {
  if (width == 16)
    return llvm::APFloat::IEEEhalf();
  return width == 32 ? llvm::APFloat::IEEEsingle() : llvm::APFloat::IEEEdouble();
}

bool listsParts(Op op) { return op == Op::OpCompositeConstruct || op == Op::OpConstantComposite; }

Expr shiftAmount(Expr left, uint32_t amount) { return left.emitter().constant(intsLike(left, 32), amount); }

} // namespace

Emitter& Expr::emitter() const { return *node_->emitter; }
Module& Expr::module() const { return emitter().module; }
Id Expr::type() const { return node_->type; }
uint32_t Expr::width() const { return bitWidth(module(), type()); }
bool Expr::isSigned() const { return ir::isSigned(module(), type()); }
bool Expr::isFloat() const { return ir::isFloat(module(), type()); }
bool Expr::isBool() const { return ir::isBool(module(), type()); }
uint32_t Expr::count() const { return componentCount(module(), type()); }

std::optional<uint64_t> Expr::constant() const {
  if (!isScalar(module(), type()) || node_->kind == ExprNode::Kind::Operation)
    return std::nullopt;
  return node_->kind == ExprNode::Kind::Constant ? node_->bits : constantValue(module(), node_->bits);
}

Expr Expr::operator[](uint32_t index) const {
  if (isScalar(module(), type()))
    return *this;
  Emitter& e = emitter();
  const Id element = elementType(module(), type(), index);
  if (node_->kind == ExprNode::Kind::Constant)
    return e.constant(element, node_->bits);
  if (listsParts(node_->op) && node_->operands.size() == elementCount(module(), type()))
    return node_->operands[index];
  if (node_->kind == ExprNode::Kind::Word) {
    const Inst& def = module().def(node_->bits);
    if (listsParts(def.op) && def.size() == elementCount(module(), type()))
      return e.view(def[index], element);
  }
  return apply(Op::OpCompositeExtract, element, {*this, e.literal(index)});
}

Expr Expr::withBits(uint64_t bits) const { return emitter().constant(type(), bits); }

Expr Expr::withValue(double value) const {
  if (!isFloat())
    return withBits(static_cast<int64_t>(value));
  llvm::APFloat number(value);
  bool inexact = false;
  number.convert(semantics(width()), llvm::APFloat::rmNearestTiesToEven, &inexact);
  return withBits(number.bitcastToAPInt().getZExtValue());
}

Expr Expr::asSigned() const { return bitcast(*this, intsLike(*this, width(), true)); }
Expr Expr::asUnsigned() const { return bitcast(*this, intsLike(*this, width())); }
Expr Expr::resized(uint32_t bits) const { return convert(*this, intsLike(*this, bits, isSigned())); }

Expr Operand::like(Expr left) const {
  if (expr_)
    return *expr_;
  return left.isFloat() ? left.withValue(static_cast<double>(number_)) : left.withBits(number_);
}

Expr apply(Op op, Id type, llvm::ArrayRef<Expr> operands) {
  return operands.front().emitter().operation(op, type, operands);
}

Expr glsl(GLSLstd450 instruction, llvm::ArrayRef<Expr> arguments, Id type) {
  Emitter& e = arguments.front().emitter();
  Exprs operands{e.literal(e.module.import("GLSL.std.450")), e.literal(instruction)};
  operands.append(arguments.begin(), arguments.end());
  return apply(Op::OpExtInst, type ? type : arguments.front().type(), operands);
}

Expr compare(Op op, Expr left, Expr right) {
  return apply(op, vectorType(left.module(), boolType(left.module()), left.count()), {left, right});
}

Expr operator+(Expr left, Operand right) { return binary({Op::OpIAdd, Op::OpIAdd, Op::OpFAdd}, left, right); }
Expr operator-(Expr left, Operand right) { return binary({Op::OpISub, Op::OpISub, Op::OpFSub}, left, right); }
Expr operator*(Expr left, Operand right) { return binary({Op::OpIMul, Op::OpIMul, Op::OpFMul}, left, right); }
Expr operator/(Expr left, Operand right) { return binary({Op::OpUDiv, Op::OpSDiv, Op::OpFDiv}, left, right); }
Expr operator%(Expr left, Operand right) { return binary({Op::OpUMod, Op::OpSRem, Op::OpFRem}, left, right); }
Expr operator-(Expr value) { return apply(value.isFloat() ? Op::OpFNegate : Op::OpSNegate, value.type(), {value}); }

Expr operator&(Expr left, Operand right) {
  return binary({Op::OpBitwiseAnd, Op::OpBitwiseAnd, Op::OpNop, Op::OpLogicalAnd}, left, right);
}
Expr operator|(Expr left, Operand right) {
  return binary({Op::OpBitwiseOr, Op::OpBitwiseOr, Op::OpNop, Op::OpLogicalOr}, left, right);
}
Expr operator^(Expr left, Operand right) {
  return binary({Op::OpBitwiseXor, Op::OpBitwiseXor, Op::OpNop, Op::OpLogicalNotEqual}, left, right);
}
Expr operator~(Expr value) {
  if (value.node().op == Op::OpLogicalNot)
    return value.node().operands[0];
  return apply(value.isBool() ? Op::OpLogicalNot : Op::OpNot, value.type(), {value});
}

Expr operator<<(Expr left, Expr amount) { return apply(Op::OpShiftLeftLogical, left.type(), {left, amount}); }
Expr operator>>(Expr left, Expr amount) {
  return binary({Op::OpShiftRightLogical, Op::OpShiftRightArithmetic}, left, amount);
}
Expr operator<<(Expr left, uint32_t amount) { return amount == 0 ? left : left << shiftAmount(left, amount); }
Expr operator>>(Expr left, uint32_t amount) { return amount == 0 ? left : left >> shiftAmount(left, amount); }

Expr operator<(Expr left, Operand right) {
  return comparison({Op::OpULessThan, Op::OpSLessThan, Op::OpFOrdLessThan}, left, right);
}
Expr operator<=(Expr left, Operand right) {
  return comparison({Op::OpULessThanEqual, Op::OpSLessThanEqual, Op::OpFOrdLessThanEqual}, left, right);
}
Expr operator>(Expr left, Operand right) {
  return comparison({Op::OpUGreaterThan, Op::OpSGreaterThan, Op::OpFOrdGreaterThan}, left, right);
}
Expr operator>=(Expr left, Operand right) {
  return comparison({Op::OpUGreaterThanEqual, Op::OpSGreaterThanEqual, Op::OpFOrdGreaterThanEqual}, left, right);
}
Expr equal(Expr left, Operand right) {
  return comparison({Op::OpIEqual, Op::OpIEqual, Op::OpFOrdEqual, Op::OpLogicalEqual}, left, right);
}
Expr notEqual(Expr left, Operand right) {
  return comparison({Op::OpINotEqual, Op::OpINotEqual, Op::OpNop, Op::OpLogicalNotEqual}, left, right);
}

Expr select(Expr condition, Expr ifTrue, Expr ifFalse) {
  if (condition.count() < ifTrue.count() && condition.module().version < version(1, 4))
    condition = splat(condition, ifTrue.count());
  return apply(Op::OpSelect, ifTrue.type(), {condition, ifTrue, ifFalse});
}

Expr min(Expr left, Operand right) {
  const GLSLstd450 forInts = left.isSigned() ? GLSLstd450SMin : GLSLstd450UMin;
  return glsl(left.isFloat() ? GLSLstd450FMin : forInts, {left, right.like(left)});
}

Expr max(Expr left, Operand right) {
  const GLSLstd450 forInts = left.isSigned() ? GLSLstd450SMax : GLSLstd450UMax;
  return glsl(left.isFloat() ? GLSLstd450FMax : forInts, {left, right.like(left)});
}

Expr all(Expr bools) { return bools.count() == 1 ? bools : apply(Op::OpAll, boolType(bools.module()), {bools}); }

Expr bitcast(Expr value, Id type) {
  if (value.type() == type)
    return value;
  const Module& module = value.module();
  if (const std::optional<uint64_t> bits = value.constant(); bits && isScalar(module, type))
    return value.emitter().constant(type, *bits);
  if (value.node().op == Op::OpBitcast && value.node().operands[0].type() == type)
    return value.node().operands[0];
  return apply(Op::OpBitcast, type, {value});
}

Expr convert(Expr value, Id type) {
  const uint32_t width = bitWidth(value.module(), type);
  if (value.width() == width)
    return bitcast(value, type);
  if (const std::optional<uint64_t> bits = value.constant())
    return value.emitter().constant(type, value.isSigned() ? llvm::SignExtend64(*bits, value.width()) : *bits);
  if (value.isSigned() || (width < value.width() && isSigned(value.module(), type)))
    return apply(Op::OpSConvert, type, {value});
  return bitcast(apply(Op::OpUConvert, intsLike(value, width), {value}), type);
}

Expr fromBool(Expr value, Id type) {
  return select(value, value.emitter().constant(type, 1), value.emitter().constant(type, 0));
}

Expr construct(Id type, llvm::ArrayRef<Expr> parts) {
  if (isScalar(parts.front().module(), type))
    return parts.front();
  const bool known = llvm::all_of(parts, [](Expr part) { return part.constant().has_value(); });
  return apply(known ? Op::OpConstantComposite : Op::OpCompositeConstruct, type, parts);
}

Expr generate(const Module& module, Id type, llvm::function_ref<Expr(uint32_t)> part) {
  Exprs parts;
  for (uint32_t index = 0; index < elementCount(module, type).value_or(1); ++index)
    parts.push_back(part(index));
  return construct(type, parts);
}

Expr vector(llvm::ArrayRef<Expr> components) {
  return construct(vectorType(components.front().module(), components.front().type(), components.size()), components);
}

Expr splat(Expr scalar, uint32_t count) { return vector(Exprs(count, scalar)); }

Id intsLike(Expr shape, uint32_t width, bool isSigned) {
  return vectorType(shape.module(), intType(shape.module(), width, isSigned), shape.count());
}

} // namespace weave::passes
