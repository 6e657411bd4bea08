/// WGSL lets an implementation assume that no float is infinite or a NaN, and fast-math compilers do. So whatever asks
/// for one looks at the bits.
#include "ir/types.h"
#include "passes/arithmetic/expansions.h"

#include <cmath>

namespace weave::passes {
namespace {

using namespace ir;
using namespace target;

/// The bits of a float without its sign, and those of infinity.
struct Magnitude {
  Expr bits;
  uint64_t infinity;
};

Expr toFloats(Expr value, uint32_t width) {
  Module& module = value.module();
  return value.width() == width
             ? value
             : apply(Op::OpFConvert, vectorType(module, floatType(module, width), value.count()), {value});
}

/// WGSL has no integer as wide as an f16, but every f16 is an f32 of the same class.
Expr bitsOf(Expr value) { return toFloats(value, std::max(value.width(), 32U)).asUnsigned(); }

Magnitude magnitude(Expr value) {
  if (value.width() == 64)
    return {bitsOf(value) & INT64_MAX, 0x7ff0'0000'0000'0000};
  return {bitsOf(value) & INT32_MAX, 0x7f80'0000};
}

Expr isNan(Expr value) {
  return value.emitter().call("is_nan", {value}, [](auto x) {
    const auto [bits, infinity] = magnitude(x[0]);
    return bits > infinity;
  });
}

Expr isInf(Expr value) {
  return value.emitter().call("is_inf", {value}, [](auto x) {
    const auto [bits, infinity] = magnitude(x[0]);
    return equal(bits, infinity);
  });
}

Expr isFinite(Expr value) {
  const auto [bits, infinity] = magnitude(value);
  return bits < infinity;
}

Expr isNormal(Expr value) {
  const int smallestExponent = value.width() == 16 ? -14 : value.width() == 32 ? -126 : -1022;
  return isFinite(value) & (glsl(GLSLstd450FAbs, {value}) >= value.withValue(std::ldexp(1.0, smallestExponent)));
}

/// `x == x` is how most languages ask for a NaN, and what fast-math folds first.
bool comparesWithItself(const Module&, const Inst& inst, Target) { return inst[0] == inst[1]; }

Expr orderedEqual(const Site& s) { return s.inst[0] == s.inst[1] ? ~isNan(s[0]) : equal(s[0], s[1]); }
Expr lessOrGreater(const Site& s) { return (s[0] < s[1]) | (s[0] > s[1]); }

void floatModulo(const Site& s) {
  s.replace(
      s.e.call("float_mod", {s[0], s[1]}, [](auto x) { return x[0] - x[1] * glsl(GLSLstd450Floor, {x[0] / x[1]}); }));
}

Expr numberMin(Expr left, Expr right) {
  return left.emitter().call("min_number", {left, right}, [](auto x) {
    return select(isNan(x[0]), x[1], select(isNan(x[1]), x[0], min(x[0], x[1])));
  });
}

Expr numberMax(Expr left, Expr right) {
  return left.emitter().call("max_number", {left, right}, [](auto x) {
    return select(isNan(x[0]), x[1], select(isNan(x[1]), x[0], max(x[0], x[1])));
  });
}

/// WGSL's `quantizeToF16` may keep a subnormal, and promises nothing for what overflows.
Expr quantize(llvm::ArrayRef<Expr> x) {
  constexpr uint32_t kDropped = 13;
  constexpr uint32_t kSmallestNormal = 0x3880'0000;
  constexpr uint32_t kLargest = 0x477f'e000;
  const auto [bits, infinity] = magnitude(x[0]);
  const Expr nearestEven = (bits + ((1U << (kDropped - 1)) - 1) + ((bits >> kDropped) & 1)) & (~0U << kDropped);
  const Expr bounded = select(nearestEven > kLargest, bits.withBits(infinity), nearestEven);
  const Expr flushed = select(bits < kSmallestNormal, bits.withBits(0), bounded);
  const Expr sign = x[0].asUnsigned() ^ bits;
  return bitcast(sign | select(bits > infinity, bits, flushed), x[0].type());
}

std::pair<Expr, Expr> splitWhole(Expr value) {
  const Expr parts = glsl(GLSLstd450ModfStruct, {value}, structType(value.module(), {value.type(), value.type()}));
  return {parts[0], parts[1]};
}

/// The exponent has 32 bits. For an f16 naga gives it 16, so that is split as an f32.
std::pair<Expr, Expr> splitExponent(Expr value) {
  const Expr wide = toFloats(value, std::max(value.width(), 32U));
  const Expr parts =
      glsl(GLSLstd450FrexpStruct, {wide}, structType(value.module(), {wide.type(), intsLike(value, 32, true)}));
  return {toFloats(parts[0], value.width()), parts[1]};
}

template <std::pair<Expr, Expr> (*Split)(Expr)>
void splitThroughPointer(const Site& s) {
  const auto [fraction, other] = Split(s[0]);
  const Id stored = pointee(s.e.module, s[1].type());
  s.e.store(s.inst[3], other.isFloat() ? other : convert(other, stored));
  s.replace(fraction);
}

void frexpWithOtherWidths(const Site& s) {
  const auto [fraction, exponent] = splitExponent(s[0]);
  s.replace({fraction, exponent});
}

bool givesOtherWidths(const Module& module, const Inst& inst, Target) {
  return bitWidth(module, module.typeOf(inst[2])) < 32 || bitWidth(module, elementType(module, inst.type, 1)) != 32;
}

bool takesOtherExponent(const Module& module, const Inst& inst, Target) {
  return bitWidth(module, module.typeOf(inst[3])) != 32;
}

bool isOnScalars(const Module& module, const Inst& inst, Target) { return isScalar(module, inst.type); }

Expr refractScalar(llvm::ArrayRef<Expr> x) {
  const Expr incident = x[0];
  const Expr normal = x[1];
  const Expr eta = x[2];
  const Expr cosine = normal * incident;
  const Expr k = eta.withValue(1) - eta * eta * (eta.withValue(1) - cosine * cosine);
  return select(k < 0, k.withValue(0), eta * incident - (eta * cosine + glsl(GLSLstd450Sqrt, {k})) * normal);
}

void refract(const Site& s) {
  const Exprs arguments{s[0], s[1], toFloats(s[2], s[0].width())};
  s.replace(s[0].count() == 1 ? s.e.call("refract_scalar", arguments, refractScalar)
                              : glsl(GLSLstd450Refract, arguments));
}

bool isUnusualRefract(const Module& module, const Inst& inst, Target) {
  return isScalar(module, inst.type) || bitWidth(module, inst.type) != bitWidth(module, module.typeOf(inst[4]));
}

bool isNotF32(const Module& module, const Inst& inst, Target) { return bitWidth(module, inst.type) != 32; }

/// WGSL has derivatives of f32 only.
void deriveAsF32(const Site& s) {
  const Id type = vectorType(s.e.module, floatType(s.e.module), s[0].count());
  s.replace(apply(Op::OpFConvert, s.inst.type, {apply(s.inst.op, type, {apply(Op::OpFConvert, type, {s[0]})})}));
}

constexpr Expansion kExpansions[] = {
    {Op::OpFMod, floatModulo},
    {Op::OpQuantizeToF16, [](const Site& s) { s.replace(s.e.call("quantize_to_f16", {s[0]}, quantize)); }},

    {Op::OpIsNan, [](const Site& s) { s.replace(isNan(s[0])); }},
    {Op::OpIsInf, [](const Site& s) { s.replace(isInf(s[0])); }},
    {Op::OpIsFinite, [](const Site& s) { s.replace(isFinite(s[0])); }},
    {Op::OpIsNormal, [](const Site& s) { s.replace(isNormal(s[0])); }},
    {Op::OpSignBitSet, [](const Site& s) { s.replace(bitsOf(s[0]).asSigned() < 0); }},
    {Op::OpOrdered, [](const Site& s) { s.replace(~(isNan(s[0]) | isNan(s[1]))); }},
    {Op::OpUnordered, [](const Site& s) { s.replace(isNan(s[0]) | isNan(s[1])); }},

    {Op::OpFOrdEqual, [](const Site& s) { s.replace(orderedEqual(s)); }, comparesWithItself},
    {Op::OpFOrdNotEqual, [](const Site& s) { s.replace(lessOrGreater(s)); }},
    {Op::OpLessOrGreater, [](const Site& s) { s.replace(lessOrGreater(s)); }},
    {Op::OpFUnordEqual, [](const Site& s) { s.replace(~lessOrGreater(s)); }},
    {Op::OpFUnordNotEqual, [](const Site& s) { s.replace(~orderedEqual(s)); }},
    {Op::OpFUnordLessThan, [](const Site& s) { s.replace(~(s[0] >= s[1])); }},
    {Op::OpFUnordGreaterThan, [](const Site& s) { s.replace(~(s[0] <= s[1])); }},
    {Op::OpFUnordLessThanEqual, [](const Site& s) { s.replace(~(s[0] > s[1])); }},
    {Op::OpFUnordGreaterThanEqual, [](const Site& s) { s.replace(~(s[0] < s[1])); }},

    {GLSLstd450NMin, [](const Site& s) { s.replace(numberMin(s[0], s[1])); }},
    {GLSLstd450NMax, [](const Site& s) { s.replace(numberMax(s[0], s[1])); }},
    {GLSLstd450NClamp, [](const Site& s) { s.replace(numberMin(numberMax(s[0], s[1]), s[2])); }},

    {GLSLstd450Modf, splitThroughPointer<splitWhole>},
    {GLSLstd450Frexp, splitThroughPointer<splitExponent>},
    {GLSLstd450FrexpStruct, frexpWithOtherWidths, givesOtherWidths},
    {GLSLstd450Ldexp, [](const Site& s) { s.replace(glsl(GLSLstd450Ldexp, {s[0], s[1].asSigned().resized(32)})); },
     takesOtherExponent},

    // WGSL has these for vectors only.
    {GLSLstd450Normalize, [](const Site& s) { s.replace(glsl(GLSLstd450FSign, {s[0]})); }, isOnScalars},
    {GLSLstd450FaceForward, [](const Site& s) { s.replace(select(s[2] * s[1] < 0, s[0], -s[0])); }, isOnScalars},
    {GLSLstd450Reflect, [](const Site& s) { s.replace(s[0] - s[1] * s[0] * 2 * s[1]); }, isOnScalars},
    {GLSLstd450Refract, refract, isUnusualRefract},

    {Op::OpDPdx, deriveAsF32, isNotF32},
    {Op::OpDPdy, deriveAsF32, isNotF32},
    {Op::OpFwidth, deriveAsF32, isNotF32},
    {Op::OpDPdxFine, deriveAsF32, isNotF32},
    {Op::OpDPdyFine, deriveAsF32, isNotF32},
    {Op::OpFwidthFine, deriveAsF32, isNotF32},
    {Op::OpDPdxCoarse, deriveAsF32, isNotF32},
    {Op::OpDPdyCoarse, deriveAsF32, isNotF32},
    {Op::OpFwidthCoarse, deriveAsF32, isNotF32},
};

} // namespace

std::span<const Expansion> floatExpansions() { return kExpansions; }

} // namespace weave::passes
