#include "passes/control/trips/conditions.h"

#include "ir/types.h"

#include <llvm/ADT/STLExtras.h>
#include <llvm/Support/SaveAndRestore.h>

namespace weave::passes::control {

using namespace ir;

namespace {

struct Comparison {
  Op op;
  Op negated;
  Op swapped;
};

constexpr Comparison kComparisons[] = {
    {Op::OpIEqual, Op::OpINotEqual, Op::OpIEqual},
    {Op::OpINotEqual, Op::OpIEqual, Op::OpINotEqual},
    {Op::OpULessThan, Op::OpUGreaterThanEqual, Op::OpUGreaterThan},
    {Op::OpULessThanEqual, Op::OpUGreaterThan, Op::OpUGreaterThanEqual},
    {Op::OpUGreaterThan, Op::OpULessThanEqual, Op::OpULessThan},
    {Op::OpUGreaterThanEqual, Op::OpULessThan, Op::OpULessThanEqual},
    {Op::OpSLessThan, Op::OpSGreaterThanEqual, Op::OpSGreaterThan},
    {Op::OpSLessThanEqual, Op::OpSGreaterThan, Op::OpSGreaterThanEqual},
    {Op::OpSGreaterThan, Op::OpSLessThanEqual, Op::OpSLessThan},
    {Op::OpSGreaterThanEqual, Op::OpSLessThan, Op::OpSLessThanEqual},
};

const Comparison* findComparison(Op op) {
  const auto* found = llvm::find_if(kComparisons, [&](const Comparison& row) { return row.op == op; });
  return found == std::end(kComparisons) ? nullptr : found;
}

} // namespace

Possibility Conditions::reaches(const Block& start, const Block& header, uint32_t scope) {
  if (origins_.isExhausted())
    return unknown();
  const Block& end = &start == &header ? module_.block((*header.merge())[0]) : header;
  const auto leave = [&](const Block& source, const Block* target) {
    // The last iteration of a loop on the way decides where control goes, so its back edge does not count.
    const bool repeats =
        target && origins_.order(start) < origins_.order(*target) && origins_.order(*target) <= origins_.order(source);
    if (repeats || source.terminator().is(Op::OpUnreachable))
      return Possibility{};
    return Possibility{formulas_.boolean(target == &header)};
  };
  const auto found = origins_.overPaths<Possibility>(
      start, end, leave, [&](const Inst& branch, auto& ways) { return choose(branch, ways, scope); });
  return found.formula == Formula::Undefined ? unknown() : found;
}

Possibility Conditions::both(Possibility left, Possibility right) {
  const Formula formula = formulas_.both(left.formula, right.formula);
  return {formula, (left.isCertain && right.isCertain) || formula == formulas_.boolean(false)};
}

Possibility Conditions::either(Possibility left, Possibility right) {
  return {formulas_.either(left.formula, right.formula), left.isCertain && right.isCertain};
}

Possibility Conditions::choose(const Inst& branch, llvm::ArrayRef<Possibility> ways, uint32_t scope) {
  Possibility common;
  bool differ = false;
  for (const Possibility way : ways) {
    if (way.formula == Formula::Undefined)
      continue;
    differ |= common.formula != Formula::Undefined && common.formula != way.formula;
    common = {way.formula, common.isCertain && way.isCertain};
  }
  if (!differ)
    return common;
  const Possibility never{formulas_.boolean(false)};
  Possibility any = never;
  for (uint32_t way = 0; way < ways.size(); ++way)
    if (ways[way].formula != Formula::Undefined && ways[way] != never)
      any = either(any, both(takes(branch, way, scope), ways[way]));
  return any;
}

Possibility Conditions::takes(const Inst& branch, uint32_t way, uint32_t scope) {
  if (branch.is(Op::OpBranchConditional))
    return passes({branch[0]}, {Op::OpLogicalEqual, formulas_.boolean(way == 0)}, scope);
  if (caseWords(module_, branch) != 1)
    return unknown();
  const auto test = [&](Op op, size_t index) {
    return passes({branch[0]}, {op, formulas_.constant(module_.typeOf(branch[0]), branch[index])}, scope);
  };
  if (way > 0)
    return test(Op::OpIEqual, size_t{2} * way);
  Possibility noCase{formulas_.boolean(true)};
  for (size_t index = 2; index < branch.size(); index += 2)
    noCase = both(noCase, test(Op::OpINotEqual, index));
  return noCase;
}

Possibility Conditions::passes(const Part& untraced, Test test, uint32_t scope) {
  if (depth_ > kDeepestFormula || origins_.isExhausted())
    return unknown();
  const llvm::SaveAndRestore deeper(depth_, depth_ + 1);
  const Part part = origins_.trace(untraced);
  const auto [entry, isNew] = known_.try_emplace({scope, test.op, test.other, part}, unknown());
  if (isNew && part.id)
    if (const Possibility found = passesTraced(part, test, scope); found.formula != Formula::Undefined)
      entry->second = found;
  return entry->second;
}

Possibility Conditions::passesTraced(const Part& part, Test test, uint32_t scope) {
  const Formula value = values_.of(part, scope);
  if (formulas_.isUniform(value))
    return {formulas_.compare(test.op, value, test.other)};
  if (const Formulas::Node& id = formulas_[value]; id.kind == Formulas::Kind::AtLeast) {
    // If any invocation is below a bound, the first one is.
    const bool isBound = test.op == Op::OpULessThan || test.op == Op::OpULessThanEqual ||
                         (id.bits && (test.op == Op::OpSLessThan || test.op == Op::OpSLessThanEqual));
    return isBound ? Possibility{formulas_.compare(test.op, id.operands.front(), test.other)} : unknown();
  }

  if (const Block* join = origins_.joinOf(part)) {
    const Block* start = origins_.dominator(*join);
    if (!start || origins_.isCarried(part))
      return unknown();
    const auto leave = [&](const Block& source, const Block* target) {
      const Part incoming = target == join ? origins_.trace(origins_.incoming(part, source)) : Part{};
      return incoming.id ? passes(incoming, test, scope) : Possibility{};
    };
    return origins_.overPaths<Possibility>(*start, *join, leave,
                                           [&](const Inst& branch, auto& ways) { return choose(branch, ways, scope); });
  }
  const Inst& def = module_.def(part.id);
  if (!part.path.empty())
    return unknown();
  if (def.is(Op::OpBitcast) && module_.def(module_.typeOf(def[0])).is(Op::OpTypeInt))
    return passes({def[0]}, test, scope);
  return test.op == Op::OpLogicalEqual ? gives(def, test.other == formulas_.boolean(true), scope) : unknown();
}

/// That the bool `def` is `wanted`.
Possibility Conditions::gives(const Inst& def, bool wanted, uint32_t scope) {
  const auto operandIs = [&](uint32_t index, bool value) {
    return passes({def[index]}, {Op::OpLogicalEqual, formulas_.boolean(value)}, scope);
  };
  if (def.is(Op::OpLogicalNot))
    return operandIs(0, !wanted);
  if (def.is(Op::OpLogicalAnd) || def.is(Op::OpLogicalOr)) {
    const Possibility left = operandIs(0, wanted);
    const Possibility right = operandIs(1, wanted);
    return def.is(Op::OpLogicalAnd) == wanted ? both(left, right) : either(left, right);
  }
  if (def.is(Op::OpSelect)) {
    Possibility any{formulas_.boolean(false)};
    for (const uint32_t arm : {1U, 2U}) {
      const Possibility chosen = operandIs(0, arm == 1);
      any = either(any, both(chosen, operandIs(arm, wanted)));
    }
    return any;
  }
  const Comparison* comparison = findComparison(def.op);
  if (!comparison)
    return unknown();
  if (!wanted)
    comparison = findComparison(comparison->negated);
  if (const Formula right = values_.of({def[1]}, scope); formulas_.isUniform(right))
    return passes({def[0]}, {comparison->op, right}, scope);
  const Formula left = values_.of({def[0]}, scope);
  return formulas_.isUniform(left) ? passes({def[1]}, {comparison->swapped, left}, scope) : unknown();
}

} // namespace weave::passes::control
