#include "passes/optimize/folder.h"

#include "ir/builder.h"
#include "ir/constants.h"
#include "ir/types.h"
#include "passes/optimize/fold_composites.h"
#include "passes/optimize/instructions.h"

namespace weave::passes::optimize {
namespace {

using namespace ir;

/// How deep a tree of selections is followed.
constexpr uint32_t kMaxSelects = 2;

bool isScalarBool(const Module& module, Id type) { return module.def(type).is(Op::OpTypeBool); }

} // namespace

Id Folder::fold(Inst& inst) {
  if (isBetween(inst.op, Op::OpCompositeConstruct, Op::OpCompositeInsert))
    return foldComposite(module_, inst);
  if (inst.is(Op::OpCopyObject))
    return inst[0];
  if (inst.is(Op::OpSelect))
    return foldSelect(inst);
  if (const Op first = module_.def(inst[0]).op; isConstant(first))
    if (const Id value = (first == Op::OpConstantComposite ? foldVectors : foldConstants)(module_, inst.op, inst.type,
                                                                                          inst.operands()))
      return value;
  if (inst.is(Op::OpBitcast))
    return foldBitcast(inst);
  if (facts_.isInteger(inst.type))
    return foldInteger(inst);
  if (!isScalarBool(module_, inst.type))
    return 0;
  if (const std::optional<bool> known = facts_.decide(inst.id, *inst.block()))
    return boolConstant(module_, *known);
  if (isBetween(inst.op, Op::OpLogicalEqual, Op::OpLogicalNot))
    return foldLogical(inst);
  return isBetween(inst.op, Op::OpIEqual, Op::OpSLessThanEqual) ? foldComparison(inst) : 0;
}

Id Folder::emit(Inst& before, Op op, Id type, Words operands) {
  Inst& inst = Builder(module_, before).insert(op, type, operands);
  const Id simpler = fold(inst);
  if (!simpler)
    return inst.id;
  module_.erase(inst);
  return simpler;
}

Id Folder::rewrite(Inst& inst, Op op, Words operands) {
  module_.rewrite(inst, op, operands);
  return fold(inst);
}

Id Folder::skipSelects(Id value, const Block& at) const {
  for (uint32_t depth = 0; depth < kMaxSelects && module_.def(value).is(Op::OpSelect); ++depth) {
    const Inst& select = module_.def(value);
    const bool isPlain = isScalarBool(module_, module_.typeOf(select[0])) && !isDecorated(module_, select);
    const std::optional<bool> known = isPlain ? facts_.decide(select[0], at) : std::nullopt;
    if (!known)
      break;
    value = select[*known ? 1 : 2];
  }
  return value;
}

Id Folder::foldInteger(const Inst& inst) const {
  const auto is = [&](size_t index, uint64_t bits) { return constantValue(module_, inst[index]) == bits; };
  // An operand may differ from the result in its signedness.
  const auto keep = [&](size_t index) { return module_.typeOf(inst[index]) == inst.type ? inst[index] : 0; };
  const auto range = [&](size_t index) { return facts_.rangeOf(inst[index], *inst.block()); };
  switch (inst.op) {
  case Op::OpIAdd:
  case Op::OpBitwiseOr:
  case Op::OpBitwiseXor: return is(1, 0) ? keep(0) : is(0, 0) ? keep(1) : 0;
  case Op::OpISub:
  case Op::OpShiftLeftLogical:
  case Op::OpShiftRightLogical:
  case Op::OpShiftRightArithmetic: return is(1, 0) ? keep(0) : 0;
  case Op::OpIMul: return is(1, 1) ? keep(0) : is(0, 1) ? keep(1) : 0;
  case Op::OpUDiv:
  case Op::OpSDiv: return is(1, 1) ? keep(0) : 0;
  case Op::OpUMod: return range(0).high < range(1).low ? keep(0) : 0;
  case Op::OpBitwiseAnd: {
    const std::optional<uint64_t> mask = constantValue(module_, inst[1]);
    return mask && (*mask & (*mask + 1)) == 0 && range(0).high <= *mask ? keep(0) : 0;
  }
  default: return 0;
  }
}

Id Folder::foldBitcast(const Inst& inst) const {
  const Inst& operand = module_.def(inst[0]);
  if (operand.type == inst.type)
    return operand.id;
  return operand.is(Op::OpBitcast) && module_.typeOf(operand[0]) == inst.type ? operand[0] : 0;
}

// The caller has found that the result is not known.
Id Folder::foldLogical(Inst& inst) {
  if (inst.is(Op::OpLogicalNot))
    return module_.def(inst[0]).is(Op::OpLogicalNot) ? module_.def(inst[0])[0] : 0;
  for (const uint32_t index : {0, 1}) {
    const std::optional<bool> known = facts_.decide(inst[index], *inst.block());
    if (!known)
      continue;
    const Id other = inst[1 - index];
    switch (inst.op) {
    case Op::OpLogicalAnd: return *known ? other : boolConstant(module_, false);
    case Op::OpLogicalOr: return *known ? boolConstant(module_, true) : other;
    default: return *known == inst.is(Op::OpLogicalEqual) ? other : rewrite(inst, Op::OpLogicalNot, {other});
    }
  }
  return inst[0] == inst[1] && (inst.is(Op::OpLogicalAnd) || inst.is(Op::OpLogicalOr)) ? inst[0] : 0;
}

Id Folder::foldSelect(Inst& inst) {
  const Id condition = inst[0];
  const Id yes = inst[1];
  const Id no = inst[2];
  if (yes == no || isUndef(module_, no))
    return yes;
  if (isUndef(module_, yes))
    return no;
  if (!isScalarBool(module_, module_.typeOf(condition)))
    return 0;
  if (const std::optional<bool> known = facts_.decide(condition, *inst.block()))
    return *known ? yes : no;

  if (isScalarBool(module_, inst.type)) {
    const std::optional<uint64_t> ifTrue = yes == condition ? 1 : constantValue(module_, yes);
    const std::optional<uint64_t> ifFalse = no == condition ? 0 : constantValue(module_, no);
    if (ifFalse == 0U)
      return rewrite(inst, Op::OpLogicalAnd, {condition, yes});
    if (ifTrue == 1U)
      return rewrite(inst, Op::OpLogicalOr, {condition, no});
    if (ifTrue || ifFalse) {
      const Id negated = emit(inst, Op::OpLogicalNot, inst.type, {condition});
      return ifTrue ? rewrite(inst, Op::OpLogicalAnd, {negated, no}) : rewrite(inst, Op::OpLogicalOr, {negated, yes});
    }
  }
  if (const Inst& negation = module_.def(condition); negation.is(Op::OpLogicalNot))
    module_.setOperands(inst, {negation[0], no, yes});
  return 0;
}

const Inst& Folder::skipCast(Id value) const {
  const Inst& def = module_.def(value);
  return def.is(Op::OpBitcast) && module_.def(module_.typeOf(def[0])).is(Op::OpTypeInt) ? module_.def(def[0]) : def;
}

bool Folder::choosesConstant(Id value, uint32_t depth) const {
  const Inst& def = skipCast(value);
  if (!def.is(Op::OpSelect))
    return constantValue(module_, def.id).has_value();
  return depth < kMaxSelects && choosesConstant(def[1], depth + 1) && choosesConstant(def[2], depth + 1);
}

Id Folder::compareChoices(Inst& comparison, Id value) {
  const Inst& def = skipCast(value);
  if (!def.is(Op::OpSelect))
    return foldConstants(module_, comparison.op, comparison.type, {def.id, comparison[1]});
  const Id yes = compareChoices(comparison, def[1]);
  const Id no = compareChoices(comparison, def[2]);
  return emit(comparison, Op::OpSelect, comparison.type, {def[0], yes, no});
}

// The test of an enum's tag becomes the condition that chose the tag.
Id Folder::foldComparison(Inst& inst) {
  const bool isTagTest = constantValue(module_, inst[1]) && bitWidth(module_, module_.typeOf(inst[1])) <= 64 &&
                         choosesConstant(inst[0], 0);
  return isTagTest ? compareChoices(inst, inst[0]) : 0;
}

} // namespace weave::passes::optimize
