#include "passes/images/texel_packing.h"

#include "ir/types.h"
#include "passes/support/emitter.h"

#include <llvm/ADT/StringRef.h>
#include <llvm/Support/MathExtras.h>

#include <numeric>

namespace weave::passes {
namespace {

using namespace ir;

/// A float of 10 or 11 bits is an f16 without the sign and the low bits of the fraction.
uint32_t bitsBelowHalf(uint32_t width) { return width == 16 ? 0 : 15 - width; }

Expr toScalar(Expr value, Id type) {
  if (!isFloat(value.module(), type))
    return convert(value, type);
  return value.type() == type ? value : apply(Op::OpFConvert, type, {value});
}

} // namespace

TexelPacking::TexelPacking(const target::TexelFormat& format) {
  // A name is runs of channels, each with their width, and then the encoding: `rgb10a2unorm`.
  llvm::StringRef rest = format.name;
  while (const size_t channels = rest.find_first_not_of("rgba")) {
    uint32_t width = 0;
    rest = rest.drop_front(channels);
    rest.consumeInteger(10, width);
    widths_.append(channels, width);
  }
  encoding_ = rest == "unorm"   ? Encoding::Unorm
              : rest == "snorm" ? Encoding::Snorm
              : rest == "uint"  ? Encoding::Uint
              : rest == "sint"  ? Encoding::Sint
                                : Encoding::Float;
}

uint32_t TexelPacking::bits() const { return std::accumulate(widths_.begin(), widths_.end(), 0U); }

Expr TexelPacking::unpack(Expr stored, Id type) const {
  Module& module = stored.module();
  const Id scalar = scalarOf(module, type).id;
  return generate(module, type, [&](uint32_t channel) {
    if (channel >= widths_.size())
      return stored.emitter().constant(scalar, 0).withValue(channel == 3 ? 1 : 0);
    const uint32_t start = std::accumulate(widths_.begin(), widths_.begin() + channel, 0U);
    return toScalar(decode(stored[start / 32], start % 32, widths_[channel]), scalar);
  });
}

Expr TexelPacking::pack(Expr texel) const {
  Module& module = texel.module();
  const Id scalar = texel.isFloat() ? floatType(module) : intType(module, 32, texel.isSigned());
  Exprs words;
  uint32_t start = 0;
  for (uint32_t channel = 0; channel < widths_.size(); start += widths_[channel++]) {
    const Expr bits =
        channel < texel.count() ? encode(toScalar(texel[channel], scalar), widths_[channel]) : texel.emitter().u32(0);
    if (start % 32 == 0)
      words.push_back(bits);
    else
      words.back() = words.back() | bits << (start % 32);
  }
  return vector(words);
}

Expr TexelPacking::decode(Expr word, uint32_t shift, uint32_t width) const {
  Emitter& e = word.emitter();
  const Id f32 = floatType(e.module);
  const bool isSigned = encoding_ == Encoding::Snorm || encoding_ == Encoding::Sint;
  Expr field = isSigned ? word.asSigned() : word;
  if (width < 32)
    field = apply(isSigned ? Op::OpBitFieldSExtract : Op::OpBitFieldUExtract, field.type(),
                  {field, e.u32(shift), e.u32(width)});
  switch (encoding_) {
  case Encoding::Uint:
  case Encoding::Sint: return field;
  case Encoding::Unorm: return apply(Op::OpConvertUToF, f32, {field}) / llvm::maxUIntN(width);
  case Encoding::Snorm: return max(apply(Op::OpConvertSToF, f32, {field}) / llvm::maxIntN(width), -1);
  case Encoding::Float: break;
  }
  if (width == 32)
    return bitcast(field, f32);
  return glsl(GLSLstd450UnpackHalf2x16, {field << bitsBelowHalf(width)}, vectorType(e.module, f32, 2))[0];
}

Expr TexelPacking::encode(Expr value, uint32_t width) const {
  Module& module = value.module();
  const auto scaled = [&](int lowest, int64_t largest) {
    const Expr clamped = glsl(GLSLstd450FClamp, {value, value.withValue(lowest), value.withValue(1)});
    return apply(Op::OpConvertFToS, intType(module, 32, true), {glsl(GLSLstd450RoundEven, {clamped * largest})});
  };
  Expr bits = value;
  if (encoding_ == Encoding::Unorm) {
    bits = scaled(0, llvm::maxIntN(width + 1));
  } else if (encoding_ == Encoding::Snorm) {
    bits = scaled(-1, llvm::maxIntN(width));
  } else if (encoding_ == Encoding::Float && width < 32) {
    const Expr pair = vector({width < 16 ? max(value, 0) : value, value.withBits(0)});
    bits = glsl(GLSLstd450PackHalf2x16, {pair}, intType(module)) >> bitsBelowHalf(width);
  }
  return width == 32 ? bits.asUnsigned() : bits.asUnsigned() & llvm::maxUIntN(width);
}

} // namespace weave::passes
