#include "passes/optimize/facts.h"

#include "ir/constants.h"

namespace weave::passes::optimize {
namespace {

using namespace ir;

/// Bounds that keep each query short, at the price of forgetting facts.
constexpr uint32_t kMaxFacts = 12;
constexpr uint32_t kMaxDepth = 3;

/// The orders that two integers can be in.
constexpr uint32_t kLess = 1;
constexpr uint32_t kEqual = 2;
constexpr uint32_t kGreater = 4;
constexpr uint32_t kAnyOrder = kLess | kEqual | kGreater;

struct Predicate {
  uint32_t orders;
  bool isSigned;
};

/// From OpIEqual to OpSLessThanEqual.
constexpr Predicate kPredicates[] = {
    {kEqual, false},
    {kLess | kGreater, false},
    {kGreater, false},
    {kGreater, true},
    {kGreater | kEqual, false},
    {kGreater | kEqual, true},
    {kLess, false},
    {kLess, true},
    {kLess | kEqual, false},
    {kLess | kEqual, true},
};

uint32_t mirrored(uint32_t orders) {
  return (orders & kEqual) | (orders & kLess ? kGreater : 0) | (orders & kGreater ? kLess : 0);
}

/// A number that no value has. A fact on a value paired with it says that the value is less than some other.
constexpr Id kSomething = 0;

uint64_t keyOf(Id left, Id right, bool isSigned) {
  return uint64_t{left} << 33 | uint64_t{right} << 1 | (isSigned ? 1 : 0);
}

/// A range as one kind of comparison reads it.
struct Interval {
  int64_t low;
  int64_t high;
};

Interval intervalOf(Range range, bool isSigned) {
  if (!isSigned)
    return {range.low, range.high};
  if (range.low <= INT32_MAX && range.high > INT32_MAX)
    return {INT32_MIN, INT32_MAX};
  return {static_cast<int32_t>(range.low), static_cast<int32_t>(range.high)};
}

Range intersection(Range a, Range b) {
  const Range both{std::max(a.low, b.low), std::min(a.high, b.high)};
  // Facts that contradict each other hold only where control never comes.
  return both.low <= both.high ? both : a;
}

} // namespace

/// `left` has the lower number, so that `a < b` and `b > a` are one comparison.
struct Facts::Comparison {
  Id left;
  Id right;
  Predicate predicate;
  uint64_t key;
};

Facts::Facts(Workspace& workspace, const LiveDominators& dominators)
    : module_(workspace.module), dominators_(dominators), values_(workspace.values) {
  values_.clear();
}

// A fact includes those that held before it, so the newest that applies is all that is needed.
const Facts::Fact* Facts::find(uint32_t newest, const Block& at) const {
  for (uint32_t count = 0; newest != 0 && count < kMaxFacts; newest = facts_[newest].older, ++count)
    if (dominators_.dominates(*facts_[newest].from, at))
      return &facts_[newest];
  return nullptr;
}

void Facts::add(uint32_t& newest, const Block& from, Range range) {
  facts_.push_back({&from, newest, range});
  newest = facts_.size() - 1;
}

Range Facts::rangeOf(Id value, const Block& at) const {
  if (const std::optional<uint64_t> bits = constantValue(module_, value))
    return {static_cast<uint32_t>(*bits), static_cast<uint32_t>(*bits)};
  const ValueFacts own = values_.lookup(value);
  const Fact* fact = find(own.number ? values_.lookup(own.number).newestFact : own.newestFact, at);
  return fact ? intersection(own.range, fact->range) : own.range;
}

void Facts::assumeRange(Id value, Range range, const Block& from) {
  const Range before = rangeOf(value, from);
  const Range after = intersection(before, range);
  // Each use of an OpUndef may see another value.
  if ((after.low != before.low || after.high != before.high) && !module_.def(value).is(Op::OpUndef))
    add(values_[numberOf(value)].newestFact, from, after);
}

std::optional<Facts::Comparison> Facts::comparisonOf(const Inst& inst) const {
  if (!isBetween(inst.op, Op::OpIEqual, Op::OpSLessThanEqual) || !isInteger(module_.typeOf(inst[0])))
    return std::nullopt;
  return compare(inst.op, inst[0], inst[1]);
}

Facts::Comparison Facts::compare(Op op, Id left, Id right) const {
  Comparison comparison{left, right, kPredicates[word(op) - word(Op::OpIEqual)], 0};
  if (numberOf(comparison.left) > numberOf(comparison.right)) {
    std::swap(comparison.left, comparison.right);
    comparison.predicate.orders = mirrored(comparison.predicate.orders);
  }
  comparison.key = keyOf(numberOf(comparison.left), numberOf(comparison.right), comparison.predicate.isSigned);
  return comparison;
}

// Rust checks the step of a signed Range for overflow, although the counter is below its end.
bool Facts::isSuccessor(Id value, Id before, bool isSigned, const Block& at) const {
  const Inst& sum = module_.def(value);
  return sum.is(Op::OpIAdd) && constantValue(module_, sum[1]) == 1U && numberOf(sum[0]) == numberOf(before) &&
         find(pairs_.lookup(keyOf(numberOf(before), kSomething, isSigned)), at);
}

uint32_t Facts::ordersOf(const Comparison& comparison, const Block& at) const {
  if (numberOf(comparison.left) == numberOf(comparison.right))
    return kEqual;
  const Interval a = intervalOf(rangeOf(comparison.left, at), comparison.predicate.isSigned);
  const Interval b = intervalOf(rangeOf(comparison.right, at), comparison.predicate.isSigned);
  uint32_t orders = (a.low < b.high ? kLess : 0) | (a.low <= b.high && b.low <= a.high ? kEqual : 0) |
                    (a.high > b.low ? kGreater : 0);
  if (const Fact* fact = find(pairs_.lookup(comparison.key), at))
    orders &= fact->range.low;
  if (isSuccessor(comparison.right, comparison.left, comparison.predicate.isSigned, at))
    orders &= kLess;
  if (isSuccessor(comparison.left, comparison.right, comparison.predicate.isSigned, at))
    orders &= kGreater;
  const auto isRemainder = [&](Id value, Id divisor) {
    return module_.def(value).is(Op::OpUMod) && numberOf(module_.def(value)[1]) == numberOf(divisor);
  };
  if (!comparison.predicate.isSigned && b.low > 0 && isRemainder(comparison.left, comparison.right))
    orders &= kLess;
  if (!comparison.predicate.isSigned && a.low > 0 && isRemainder(comparison.right, comparison.left))
    orders &= kGreater;
  return orders;
}

bool Facts::isAtLeast(Id value, Id other, const Block& at) const {
  const Comparison below = compare(Op::OpULessThan, value, other);
  return (ordersOf(below, at) & below.predicate.orders) == 0;
}

std::optional<bool> Facts::decide(Id condition, const Block& at, uint32_t depth) const {
  if (const Range range = rangeOf(condition, at); range.isSingle())
    return range.low != 0;
  const Inst& inst = module_.def(condition);
  if (const std::optional<Comparison> comparison = comparisonOf(inst)) {
    const uint32_t orders = ordersOf(*comparison, at);
    const bool mayHold = (orders & comparison->predicate.orders) != 0;
    const bool mayFail = (orders & ~comparison->predicate.orders) != 0;
    return mayHold != mayFail ? std::optional(mayHold) : std::nullopt;
  }
  if (depth == kMaxDepth || !isBetween(inst.op, Op::OpLogicalOr, Op::OpLogicalNot))
    return std::nullopt;
  const std::optional<bool> first = decide(inst[0], at, depth + 1);
  if (inst.is(Op::OpLogicalNot))
    return first ? std::optional(!*first) : std::nullopt;
  const bool settling = inst.is(Op::OpLogicalOr);
  const std::optional<bool> second = decide(inst[1], at, depth + 1);
  if (first == settling || second == settling)
    return settling;
  return first && second ? first : std::nullopt;
}

void Facts::narrow(Id value, Id other, uint32_t orders, bool isSigned, const Block& from) {
  Interval own = intervalOf(rangeOf(value, from), isSigned);
  const Interval bound = intervalOf(rangeOf(other, from), isSigned);
  const int64_t gap = orders & kEqual ? 0 : 1;
  if (!(orders & kGreater))
    own.high = std::min(own.high, bound.high - gap);
  if (!(orders & kLess))
    own.low = std::max(own.low, bound.low + gap);
  if (gap != 0 && bound.low == bound.high) {
    own.low += own.low == bound.low ? 1 : 0;
    own.high -= own.high == bound.low ? 1 : 0;
  }
  // An interval around zero is two ranges.
  if (own.low <= own.high && (own.low >= 0 || own.high < 0))
    assumeRange(value, {static_cast<uint32_t>(own.low), static_cast<uint32_t>(own.high)}, from);
}

void Facts::assume(Id condition, bool holds, const Block& from, uint32_t depth) {
  const Inst& inst = module_.def(condition);
  if (const std::optional<Comparison> comparison = comparisonOf(inst)) {
    const auto [left, right, predicate, key] = *comparison;
    const uint32_t orders = ordersOf(*comparison, from) & (holds ? predicate.orders : kAnyOrder & ~predicate.orders);
    if (orders == 0 || module_.def(left).is(Op::OpUndef) || module_.def(right).is(Op::OpUndef))
      return;
    add(pairs_[key], from, {orders, orders});
    if (orders == kLess || orders == kGreater)
      add(pairs_[keyOf(numberOf(orders == kLess ? left : right), kSomething, predicate.isSigned)], from,
          {kLess, kLess});
    narrow(left, right, orders, predicate.isSigned, from);
    narrow(right, left, mirrored(orders), predicate.isSigned, from);
    return;
  }
  assumeRange(condition, {holds ? 1U : 0U, holds ? 1U : 0U}, from);
  if (depth == kMaxDepth)
    return;
  if (inst.is(Op::OpLogicalNot))
    assume(inst[0], !holds, from, depth + 1);
  else if (inst.is(holds ? Op::OpLogicalAnd : Op::OpLogicalOr))
    for (const Id operand : inst.operands())
      assume(operand, holds, from, depth + 1);
}

} // namespace weave::passes::optimize
