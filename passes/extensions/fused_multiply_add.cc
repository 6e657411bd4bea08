#include "passes/extensions/fused_multiply_add.h"

#include "passes/support/emitter.h"

namespace weave::passes {
namespace {

/// The number `significand * 2^exponent`, with a u64 and an i32.
struct Magnitude {
  Expr significand;
  Expr exponent;
};

/// `number`, scaled so that the highest bit of its significand is at `position`. Zero stays zero.
Magnitude normalize(Magnitude number, uint32_t position) {
  const Expr high = (number.significand >> 32).resized(32);
  const Expr low = number.significand.resized(32) | 1;
  const Expr top = select(equal(high, 0), glsl(GLSLstd450FindUMsb, {low}), glsl(GLSLstd450FindUMsb, {high}) + 32);
  const Expr shift = top.withBits(position) - top;
  return {number.significand << shift, number.exponent - shift.asSigned()};
}

Magnitude select(Expr condition, Magnitude ifTrue, Magnitude ifFalse) {
  return {select(condition, ifTrue.significand, ifFalse.significand),
          select(condition, ifTrue.exponent, ifFalse.exponent)};
}

class Format {
public:
  explicit Format(uint32_t width)
      : width_(width), fractionBits_(width == 16 ? 10 : 23), lowestExponent_(width == 16 ? -24 : -149),
        sign_(1U << (width - 1)), infinity_(sign_ - (1U << fractionBits_)) {}

  Expr bitsOf(Expr value) const { return bitcast(value, intsLike(value, width_)).resized(32); }
  Expr fromBits(Expr bits, ir::Id type) const { return bitcast(bits.resized(width_), type); }
  Expr signOf(Expr bits) const { return bits & sign_; }
  Expr isZero(Expr bits) const { return equal(bits & (sign_ - 1), 0); }
  Expr isSpecial(Expr bits) const { return equal(bits & infinity_, infinity_); }

  Magnitude decode(Expr bits) const {
    // A subnormal number has the scale of the smallest normal one.
    const Expr scale = max((bits & infinity_) >> fractionBits_, 1) - 1;
    return {((bits & (sign_ - 1)) - (scale << fractionBits_)).resized(64), scale.asSigned() + lowestExponent_};
  }

  /// `number` is not zero, and its significand is below 2^63.
  Expr encode(Magnitude number) const {
    const auto [significand, exponent] = normalize(number, 62);
    const Expr excess = max(exponent.withValue(lowestExponent_) - exponent, 62 - fractionBits_);
    const Expr shift = min(excess, 63).asUnsigned();
    const Expr belowHalf = (significand.withBits(1) << (shift - 1)) - 1;
    const Expr rounded = ((significand + belowHalf + ((significand >> shift) & 1)) >> shift).resized(32);
    // The leading bit of a normal significand, and a carry out of it, add to the exponent field.
    const Expr bits = ((exponent + excess - lowestExponent_).asUnsigned() << fractionBits_) + rounded;
    return select(excess > 63, bits.withBits(0), min(bits, infinity_));
  }

private:
  uint32_t width_;
  uint32_t fractionBits_;
  int32_t lowestExponent_;
  uint32_t sign_;
  uint32_t infinity_;
};

Expr defineFma(llvm::ArrayRef<Expr> x) {
  Emitter& e = x[0].emitter();
  const Format format(x[0].width());
  const Expr a = format.bitsOf(x[0]);
  const Expr b = format.bitsOf(x[1]);
  const Expr c = format.bitsOf(x[2]);
  // Such a product is exact.
  e.returnIf(format.isSpecial(a) | format.isSpecial(b) | format.isZero(a) | format.isZero(b), x[0] * x[1] + x[2]);
  e.returnIf(format.isSpecial(c), x[2]);

  const Magnitude left = format.decode(a);
  const Magnitude right = format.decode(b);
  const Magnitude product = normalize({left.significand * right.significand, left.exponent + right.exponent}, 61);
  const Magnitude addend = normalize(format.decode(c), 61);
  const Expr productIsLarger = format.isZero(c) | (product.exponent > addend.exponent) |
                               (equal(product.exponent, addend.exponent) & (product.significand > addend.significand));
  const Magnitude larger = select(productIsLarger, product, addend);
  const Magnitude smaller = select(productIsLarger, addend, product);

  // What is shifted out lies far below the place of rounding, where one bit can stand for it.
  const Expr distance = min((larger.exponent - smaller.exponent).asUnsigned(), 63);
  const Expr kept = smaller.significand >> distance;
  const Expr aligned = kept | fromBool(notEqual(kept << distance, smaller.significand), kept.type());
  const Expr productSign = format.signOf(a ^ b);
  const Expr sum =
      select(equal(productSign, format.signOf(c)), larger.significand + aligned, larger.significand - aligned);
  const Expr bits = select(productIsLarger, productSign, format.signOf(c)) | format.encode({sum, larger.exponent});
  return format.fromBits(select(equal(sum, 0), bits.withBits(0), bits), x[0].type());
}

} // namespace

Expr fusedMultiplyAdd(Expr a, Expr b, Expr c) {
  a.module().addCapability(spv::Capability::Int64);
  if (a.width() == 16)
    a.module().addCapability(spv::Capability::Int16);
  return a.emitter().call("fused_multiply_add", {a, b, c}, defineFma);
}

} // namespace weave::passes
