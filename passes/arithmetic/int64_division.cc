/// Division of pairs. Each way comes down to one step, which divides two words by one whose top bit is set.
#include "passes/arithmetic/int64.h"
#include "passes/support/emitter.h"

#include <llvm/Support/MathExtras.h>

#include <bit>

namespace weave::passes::int64 {
namespace {

/// The quotient and then the remainder, as four words.
Expr results(Expr quotient, Expr remainder) { return vector({quotient[0], quotient[1], remainder[0], remainder[1]}); }

Expr leadingZeros(Expr word) {
  if (const std::optional<uint64_t> known = word.constant())
    return word.withBits(std::countl_zero(static_cast<uint32_t>(*known)));
  return ~glsl(GLSLstd450FindUMsb, {word}) & 31;
}

/// The quotient of `rest * 2^16 + digit`, which fits 16 bits, and the remainder. The estimate from the upper half of
/// the divisor is at most 2 too high (Knuth, The Art of Computer Programming, 4.3.1).
Expr divideDigit(Expr rest, Expr digit, Expr divisor) {
  return rest.emitter().call("div_digit", {rest, digit, divisor}, [](auto x) {
    const Expr upper = x[2] >> 16;
    const Expr estimate = x[0] / upper;
    const Expr needed = estimate * (x[2] & 0xffff);
    const Expr left = (x[0] - estimate * upper) << 16 | x[1];
    const Expr excess = select(needed - left > x[2], left.withBits(2), left.withBits(1));
    const Expr quotient = select(needed > left, estimate - excess, estimate);
    return vector({quotient, (x[0] << 16 | x[1]) - quotient * x[2]});
  });
}

/// Möller and Granlund, "Improved division by invariant integers" (2011), algorithm 4.
Expr stepByReciprocal(Expr pair, Expr divisor, uint64_t known) {
  const Expr reciprocal = divisor.withBits(UINT64_MAX / known);
  const Expr product = multiplyAdd(extend(reciprocal), extend(pair[1]), pair);
  const Expr estimate = product[1] + 1;
  const Expr left = pair[0] - estimate * divisor;
  const Expr isOver = left > product[0];
  const Expr quotient = select(isOver, product[1], estimate);
  const Expr remainder = select(isOver, left + divisor, left);
  const Expr isUnder = remainder >= divisor;
  return vector({select(isUnder, quotient + 1, quotient), select(isUnder, remainder - divisor, remainder)});
}

/// The quotient and the remainder, a word each. The high word of `pair` is less than `divisor`, whose top bit is set.
Expr step(Expr pair, Expr divisor) {
  if (const std::optional<uint64_t> known = divisor.constant())
    return stepByReciprocal(pair, divisor, *known);
  const Expr upper = divideDigit(pair[1], pair[0] >> 16, divisor);
  const Expr lower = divideDigit(upper[1], pair[0] & 0xffff, divisor);
  return vector({upper[0] << 16 | lower[0], lower[1]});
}

/// The high word of `pair`, shifted left until its top bit is set.
Expr leadingWord(Expr pair, Expr shift) {
  if (const std::optional<uint64_t> known = constantOf(pair))
    return shift.withBits(llvm::Hi_32(*known << shift.constant().value_or(0)));
  return shiftLeft(pair, shift)[1];
}

/// Each partial dividend fits a word, and a driver divides those by a constant with one product.
Expr byHalfWord(Expr left, Expr divisor) {
  const Expr upper = (left[1] % divisor) << 16 | left[0] >> 16;
  const Expr lower = (upper % divisor) << 16 | (left[0] & 0xffff);
  return results(make((upper / divisor) << 16 | lower / divisor, left[1] / divisor), extend(lower % divisor));
}

Expr byWord(Expr left, Expr divisor) {
  const Expr shift = leadingZeros(divisor);
  const std::optional<uint64_t> known = shift.constant();
  const Expr normalized = known ? divisor.withBits(divisor.constant().value_or(0) << *known) : divisor << shift;
  const Expr upper = left[1] / divisor;
  const Expr lower = step(shiftLeft(make(left[0], left[1] - upper * divisor), shift), normalized);
  return results(make(lower[0], upper), extend(known ? lower[1] >> static_cast<uint32_t>(*known) : lower[1] >> shift));
}

/// The quotient fits a word. Halving `left` keeps the step from overflowing, and the estimate is then right or 1 too
/// low (Warren, Hacker's Delight, 9-5).
Expr byPair(Expr left, Expr right) {
  const Expr one = left.emitter().u32(1);
  const Expr shift = leadingZeros(right[1]);
  const Expr scaled = step(shiftRightLogical(left, one), leadingWord(right, shift))[0];
  const std::optional<uint64_t> known = shift.constant();
  const Expr estimate = max(scaled >> (known ? shift.withBits(31 - *known) : shift ^ 31), one) - 1;
  const Expr remainder = subtract(left, multiply(extend(estimate), right));
  const Expr isRight = lessUnsigned(remainder, right);
  return results(extend(select(isRight, estimate, estimate + 1)),
                 select(isRight, remainder, subtract(remainder, right)));
}

Expr byVariableWord(Expr left, Expr divisor) {
  return left.emitter().call("u64_div_rem_u32", {left, divisor}, [](auto x) {
    const Expr fitsWord = equal(x[0][1], 0);
    x[0].emitter().returnIf(fitsWord, results(extend(x[0][0] / x[1]), extend(x[0][0] % x[1])));
    return byWord(x[0], x[1]);
  });
}

Expr byConstant(Expr left, uint64_t divisor) {
  Emitter& e = left.emitter();
  if (std::has_single_bit(divisor))
    return results(shiftRightLogical(left, e.u32(std::countr_zero(divisor))), left & constant(e, divisor - 1));
  return e.call("u64_div_rem_" + std::to_string(divisor), {left}, [&](auto x) {
    if (divisor > UINT32_MAX)
      return byPair(x[0], constant(e, divisor));
    return (divisor > UINT16_MAX ? byWord : byHalfWord)(x[0], e.u32(llvm::Lo_32(divisor)));
  });
}

Expr divide(Expr left, Expr right) {
  if (const uint64_t known = constantOf(right).value_or(0))
    return byConstant(left, known);
  if (right[1].constant() == 0)
    return byVariableWord(left, right[0]);
  return left.emitter().call("u64_div_rem", {left, right}, [](auto x) {
    const Expr fitsWord = equal(x[1][1], 0);
    x[0].emitter().returnIf(fitsWord, byVariableWord(x[0], x[1][0]));
    return byPair(x[0], x[1]);
  });
}

Expr magnitude(Expr value) {
  const std::optional<uint64_t> known = constantOf(value);
  return known ? constant(value.emitter(), *known >> 63 ? 0 - *known : *known) : absolute(value);
}

/// `operation` on the magnitudes, negated where `signs` is negative.
Expr withSign(Expr signs, Expr (*operation)(Expr, Expr), Expr left, Expr right) {
  const Expr result = operation(magnitude(left), magnitude(right));
  return negateIf(isNegative(signs), result);
}

} // namespace

Expr divideUnsigned(Expr left, Expr right) {
  const Expr both = divide(left, right);
  return make(both[0], both[1]);
}

Expr remainderUnsigned(Expr left, Expr right) {
  const Expr both = divide(left, right);
  return make(both[2], both[3]);
}

// Within a helper, a divisor would no longer be a constant.

Expr divideSigned(Expr left, Expr right) {
  const auto body = [](llvm::ArrayRef<Expr> x) { return withSign(x[0] ^ x[1], divideUnsigned, x[0], x[1]); };
  return constantOf(right) ? body({left, right}) : left.emitter().call("i64_div", {left, right}, body);
}

Expr remainderSigned(Expr left, Expr right) {
  const auto body = [](llvm::ArrayRef<Expr> x) { return withSign(x[0], remainderUnsigned, x[0], x[1]); };
  return constantOf(right) ? body({left, right}) : left.emitter().call("i64_rem", {left, right}, body);
}

} // namespace weave::passes::int64
