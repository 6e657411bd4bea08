#include "passes/arithmetic/int64.h"

#include "ir/types.h"
#include "passes/arithmetic/expansions.h"

#include <llvm/Support/MathExtras.h>

namespace weave::passes::int64 {
namespace {

using namespace ir;

constexpr double kWordRange = 4294967296.0;

Expr low(Expr value) { return value[0]; }
Expr high(Expr value) { return value[1]; }
Expr signWord(Expr word) { return (word.asSigned() >> 31).asUnsigned(); }

Expr call(std::string_view name, llvm::ArrayRef<Expr> arguments, Emitter::Body body) {
  return arguments.front().emitter().call(name, arguments, body);
}

/// How many bits a word needs: 0 for 0.
Expr bitLength(Expr word) { return glsl(GLSLstd450FindUMsb, {word}) + 1; }

/// `top` is the high word, read as signed or not.
Expr shiftRightBy(Expr value, Expr top, uint32_t amount) {
  if (amount == 0)
    return value;
  if (amount < 32)
    return make(low(value) >> amount | high(value) << (32 - amount), (top >> amount).asUnsigned());
  return make((top >> (amount - 32)).asUnsigned(), top.isSigned() ? signWord(top) : top.withBits(0));
}

/// The bits that cross between the words move in two steps, since no shift may be by 32.
Expr shiftRightBy(Expr value, Expr top, Expr amount) {
  const Expr within = amount & 31;
  const Expr shifted = (top >> within).asUnsigned();
  const Expr crossing = high(value) << 1 << (within ^ 31);
  return select(amount < 32, make(low(value) >> within | crossing, shifted),
                make(shifted, top.isSigned() ? signWord(top) : top.withBits(0)));
}

Expr shiftAmount(Expr amount) { return amount.asUnsigned().resized(32); }

Expr wordToFloat(Expr word, Id type) { return apply(Op::OpConvertUToF, type, {word}); }

/// Keeps the leading 32 bits. Whether any other is set decides a tie, so that goes into the last of them.
Expr unsignedToF32(Expr value) {
  return call("u64_to_f32", {value}, [](auto x) {
    const Expr dropped = bitLength(high(x[0]));
    const Expr kept = low(shiftRightLogical(x[0], dropped));
    const Expr rest = apply(Op::OpBitFieldUExtract, kept.type(), {low(x[0]), kept.withBits(0), dropped});
    return glsl(GLSLstd450Ldexp, {wordToFloat(kept | min(rest, 1), floatType(kept.module())), dropped});
  });
}

/// An f16 is too narrow for the constants of the conversion.
Expr atLeastF32(Expr value) {
  return value.width() < 32 ? apply(Op::OpFConvert, floatType(value.module()), {value}) : value;
}

} // namespace

Expr make(Expr low, Expr high) { return vector({low, high}); }

Expr constant(Emitter& e, uint64_t bits) { return make(e.u32(llvm::Lo_32(bits)), e.u32(llvm::Hi_32(bits))); }

std::optional<uint64_t> constantOf(Expr value) {
  const std::optional<uint64_t> lower = low(value).constant();
  const std::optional<uint64_t> upper = high(value).constant();
  return lower && upper ? std::optional(*upper << 32 | *lower) : std::nullopt;
}

Expr extend(Expr value) {
  const Expr word = value.resized(32).asUnsigned();
  return make(word, value.isSigned() ? signWord(value.resized(32)) : word.withBits(0));
}

Expr add(Expr left, Expr right) {
  return call("u64_add", {left, right}, [](auto x) {
    const Expr sum = low(x[0]) + low(x[1]);
    return make(sum, high(x[0]) + high(x[1]) + fromBool(sum < low(x[0]), sum.type()));
  });
}

Expr subtract(Expr left, Expr right) {
  return call("u64_sub", {left, right}, [](auto x) {
    const Expr difference = low(x[0]) - low(x[1]);
    return make(difference, high(x[0]) - high(x[1]) - fromBool(low(x[0]) < low(x[1]), difference.type()));
  });
}

Expr negate(Expr value) { return subtract(value.withBits(0), value); }

Expr negateIf(Expr condition, Expr value) { return select(condition, negate(value), value); }
Expr isNegative(Expr value) { return high(value).asSigned() < 0; }

Expr multiply(Expr left, Expr right) {
  return call("u64_mul", {left, right}, [](auto x) {
    const Expr carried = multiplyHigh(low(x[0]), low(x[1]));
    return make(low(x[0]) * low(x[1]), carried + low(x[0]) * high(x[1]) + high(x[0]) * low(x[1]));
  });
}

// A product of two halves leaves room for two more halves, so the addend needs no carry of its own.
Expr multiplyAdd(Expr left, Expr right, Expr addend) {
  return call("u64_mul_add", {left, right, addend}, [](auto x) {
    const Expr a = low(x[0]);
    const Expr b = low(x[1]);
    const Expr c = low(x[2]);
    const Expr lowA = a & 0xffff;
    const Expr lowB = b & 0xffff;
    const Expr highA = a >> 16;
    const Expr highB = b >> 16;
    const Expr first = highA * lowB + (c >> 16) + ((lowA * lowB + (c & 0xffff)) >> 16);
    const Expr second = lowA * highB + (first & 0xffff);
    const Expr crossed = a * high(x[1]) + high(x[2]) + high(x[0]) * b;
    return make(a * b + c, highA * highB + crossed + (first >> 16) + (second >> 16));
  });
}

Expr absolute(Expr value) {
  return call("i64_abs", {value}, [](auto x) { return negateIf(isNegative(x[0]), x[0]); });
}

Expr sign(Expr value) {
  const Expr fill = signWord(high(value));
  return make(fill | min(low(value) | high(value), 1), fill);
}

Expr shiftLeft(Expr value, Expr amount) {
  if (const std::optional<uint64_t> known = amount.constant()) {
    const uint32_t by = *known % 64;
    if (by >= 32)
      return make(low(value).withBits(0), low(value) << (by - 32));
    return by == 0 ? value : make(low(value) << by, high(value) << by | low(value) >> (32 - by));
  }
  return call("u64_shl", {value, shiftAmount(amount)}, [](auto x) {
    const Expr within = x[1] & 31;
    const Expr shifted = low(x[0]) << within;
    const Expr crossing = low(x[0]) >> 1 >> (within ^ 31);
    return select(x[1] < 32, make(shifted, high(x[0]) << within | crossing), make(shifted.withBits(0), shifted));
  });
}

Expr shiftRightLogical(Expr value, Expr amount) {
  if (const std::optional<uint64_t> known = amount.constant())
    return shiftRightBy(value, high(value), *known % 64);
  return call("u64_shr", {value, shiftAmount(amount)}, [](auto x) { return shiftRightBy(x[0], high(x[0]), x[1]); });
}

Expr shiftRightArithmetic(Expr value, Expr amount) {
  if (const std::optional<uint64_t> known = amount.constant())
    return shiftRightBy(value, high(value).asSigned(), *known % 64);
  return call("i64_shr", {value, shiftAmount(amount)},
              [](auto x) { return shiftRightBy(x[0], high(x[0]).asSigned(), x[1]); });
}

Expr equals(Expr left, Expr right) { return all(equal(left, right)); }

Expr lessUnsigned(Expr left, Expr right) {
  return call("u64_less", {left, right}, [](auto x) {
    return select(equal(high(x[0]), high(x[1])), low(x[0]) < low(x[1]), high(x[0]) < high(x[1]));
  });
}

Expr lessSigned(Expr left, Expr right) {
  return call("i64_less", {left, right}, [](auto x) {
    return select(equal(high(x[0]), high(x[1])), low(x[0]) < low(x[1]), high(x[0]).asSigned() < high(x[1]).asSigned());
  });
}

Expr unsignedToFloat(Expr value, Id type) {
  const uint32_t width = bitWidth(value.module(), type);
  if (width == 64) {
    const Expr upper = wordToFloat(high(value), type);
    return upper * upper.withValue(kWordRange) + wordToFloat(low(value), type);
  }
  // Whatever an f16 can hold is exact as an f32, so it is not rounded twice.
  return width == 32 ? unsignedToF32(value) : apply(Op::OpFConvert, type, {unsignedToF32(value)});
}

Expr signedToFloat(Expr value, Id type) {
  const Expr magnitude = unsignedToFloat(absolute(value), type);
  return select(isNegative(value), -magnitude, magnitude);
}

Expr floatToUnsigned(Expr value) {
  return call("float_to_u64", {atLeastF32(value)}, [](auto x) {
    // Each step is exact: both words have no more significant bits than the float.
    const Id word = intType(x[0].module());
    const Expr upper = glsl(GLSLstd450Trunc, {x[0] * x[0].withValue(1 / kWordRange)});
    const Expr lower = x[0] - upper * upper.withValue(kWordRange);
    return make(apply(Op::OpConvertFToU, word, {lower}), apply(Op::OpConvertFToU, word, {upper}));
  });
}

Expr floatToSigned(Expr value) {
  return call("float_to_i64", {atLeastF32(value)},
              [](auto x) { return negateIf(x[0] < 0, floatToUnsigned(glsl(GLSLstd450FAbs, {x[0]}))); });
}

} // namespace weave::passes::int64
