/// Bitcasts that regroup bits, and the bit operations that WGSL has for 32 bits only.
#include "ir/types.h"
#include "passes/arithmetic/expansions.h"

#include <llvm/Support/MathExtras.h>

namespace weave::passes {
namespace {

using namespace ir;
using namespace target;

Id pairOf(Module& module, Id scalar) { return vectorType(module, scalar, 2); }

/// The inverse of `halves`. Emulated integers are such pairs already, and wgpu has no bitcast that regroups.
Expr join(Expr low, Expr high, Target target) {
  if (!target.has(Capability::Int64))
    return bitcast(vector({low, high}), intType(low.module(), 64));
  return low.resized(64) | high.resized(64) << 32;
}

/// The bits of `value` as u32s, lowest first. Two f16s go through `pack2x16float`, since naga cannot bitcast them.
Exprs toWords(Expr value, Target target) {
  Module& module = value.module();
  const uint32_t width = value.width();
  Exprs words;
  for (uint32_t index = 0; index < value.count(); ++index) {
    if (width == 64) {
      const auto [low, high] = halves(value[index], target);
      words.append({low, high});
    } else if (width == 16 && value.isFloat()) {
      const Expr first = value[index];
      const Expr pair = vector({first, ++index < value.count() ? value[index] : first.withBits(0)});
      const Expr widened =
          apply(Op::OpFConvert, pairOf(module, floatType(module)), {value.count() == 2 ? value : pair});
      words.push_back(glsl(GLSLstd450PackHalf2x16, {widened}, intType(module)));
    } else if (const Expr bits = value[index].asUnsigned().resized(32); index * width % 32 == 0) {
      words.push_back(bits);
    } else {
      words.back() = words.back() | bits << (index * width % 32);
    }
  }
  return words;
}

Expr fromWords(llvm::ArrayRef<Expr> words, Id type, Target target) {
  Module& module = words.front().module();
  const Id scalar = scalarOf(module, type).id;
  const uint32_t width = bitWidth(module, type);
  return generate(module, type, [&](uint32_t index) {
    const Expr first = words[index * width / 32];
    if (width == 64)
      return bitcast(join(first, words[2 * index + 1], target), scalar);
    if (width == 32)
      return bitcast(first, scalar);
    if (isInt(module, type))
      return convert(first >> (index * width % 32), scalar);
    const Expr pair = glsl(GLSLstd450UnpackHalf2x16, {first}, pairOf(module, floatType(module)));
    return apply(Op::OpFConvert, scalar, {pair[index % 2]});
  });
}

void regroup(const Site& s) { s.replace(fromWords(toWords(s[0], s.target), s.inst.type, s.target)); }

bool regroups(const Module& module, const Inst& inst, Target target) {
  const Id from = module.typeOf(inst[inst.is(Op::OpExtInst) ? 2 : 0]);
  const Id to = inst.type;
  const uint32_t width = bitWidth(module, from);
  const auto size = [&](Id type) {
    const bool isNumber = isInt(module, type) || isFloat(module, type);
    return isNumber ? bitWidth(module, type) * componentCount(module, type) : 0;
  };
  if (width == bitWidth(module, to))
    return width == 16 && size(from) == size(to) && isFloat(module, from) != isFloat(module, to);
  if (size(from) != size(to) || size(from) == 0)
    return false;
  const auto isU64AndPair = [&](Id wide, Id pair) {
    return isInt(module, wide) && isScalar(module, wide) && bitWidth(module, wide) == 64 && isInt(module, pair) &&
           !isSigned(module, pair) && bitWidth(module, pair) == 32;
  };
  return target.has(Capability::Int64) || !(isU64AndPair(from, to) || isU64AndPair(to, from));
}

/// Applies `function` to each component, and gives a vector of the results.
Expr eachComponent(Expr value, llvm::function_ref<Expr(Expr)> function) {
  Exprs results;
  for (uint32_t index = 0; index < value.count(); ++index)
    results.push_back(function(value[index]));
  return vector(results);
}

/// Applies `onWord` to an integer of at most 32 bits extended with zeros, and `onHalves` to the components of a wider.
Expr byWords(const Site& s, Expr value, llvm::function_ref<Expr(Expr)> onWord,
             llvm::function_ref<Expr(Expr low, Expr high)> onHalves) {
  if (value.width() <= 32)
    return onWord(value.asUnsigned().resized(32));
  return eachComponent(value, [&](Expr component) {
    const auto [low, high] = halves(component, s.target);
    return onHalves(low, high);
  });
}

Expr countOnes(Expr word) { return apply(Op::OpBitCount, word.type(), {word}); }
Expr reverse(Expr word) { return apply(Op::OpBitReverse, word.type(), {word}); }
Expr lowestBit(Expr word) { return glsl(GLSLstd450FindILsb, {word}); }
Expr highestBit(Expr word) { return glsl(GLSLstd450FindUMsb, {word}); }

void bitCount(const Site& s) {
  s.replace(byWords(s, s[0], countOnes, [](Expr low, Expr high) { return countOnes(low) + countOnes(high); }));
}

void bitReverse(const Site& s) {
  s.replace(byWords(
      s, s[0], [&](Expr word) { return reverse(word) >> (32 - s[0].width()); },
      [&](Expr low, Expr high) { return join(reverse(high), reverse(low), s.target); }));
}

/// The index of the lowest set bit, as an i32, so that the -1 for no bit extends to any width. Setting bit 5 adds 32 to
/// any other answer.
Expr findLowest(const Site& s) {
  return byWords(s, s[0], lowestBit, [](Expr low, Expr high) { return min(lowestBit(low), lowestBit(high) | 32); })
      .asSigned();
}

Expr findHighest(const Site& s, Expr value) {
  return byWords(s, value, highestBit,
                 [](Expr low, Expr high) { return select(equal(high, 0), highestBit(low), highestBit(high) | 32); })
      .asSigned();
}

void findSignedHighest(const Site& s) {
  const Expr value = s[0].asSigned();
  s.replace(findHighest(s, value ^ (value >> (value.width() - 1))));
}

void countLeadingZeros(const Site& s) {
  const Expr highest = findHighest(s, s[0]);
  s.replace(highest.withBits(s[0].width() - 1) - highest);
}

/// An offset or a count as a u32, or as many of them as `shape` has components.
Expr amount(Expr operand, uint32_t components = 1) { return splat(operand.asUnsigned().resized(32), components); }

/// Ones in the low `count` bits, for a count from 1 to the width.
Expr lowBits(Expr like, Expr count) { return like.withBits(UINT64_MAX) >> (count.withBits(like.width()) - count); }

void extractField(const Site& s) {
  const Expr base = s.inst.is(Op::OpBitFieldSExtract) ? s[0].asSigned() : s[0].asUnsigned();
  if (base.width() <= 32) {
    const Expr word = base.resized(32);
    return s.replace(apply(s.inst.op, word.type(), {word, amount(s[1]), amount(s[2])}));
  }
  const Expr offset = amount(s[1], base.count());
  const Expr count = amount(s[2], base.count());
  const Expr unused = count.withBits(base.width()) - count;
  s.replace(select(equal(count, 0), base.withBits(0), (base << (unused - offset)) >> unused));
}

void insertField(const Site& s) {
  const Expr base = s[0].asUnsigned();
  const Expr inserted = s[1].asUnsigned();
  if (base.width() <= 32) {
    const Expr word = base.resized(32);
    return s.replace(apply(s.inst.op, word.type(), {word, inserted.resized(32), amount(s[2]), amount(s[3])}));
  }
  const Expr offset = amount(s[2], base.count());
  const Expr count = amount(s[3], base.count());
  const Expr mask = lowBits(base, count) << offset;
  s.replace(select(equal(count, 0), base, (base & ~mask) | ((inserted << offset) & mask)));
}

bool involvesOtherWidths(const Module& module, const Inst& inst, Target) {
  const auto isOther = [&](Id type) { return bitWidth(module, type) != 32; };
  return isOther(inst.type) || llvm::any_of(inst.operands(inst.is(Op::OpExtInst) ? 2 : 0),
                                            [&](Id operand) { return isOther(module.typeOf(operand)); });
}

constexpr Expansion kExpansions[] = {
    {Op::OpBitcast, regroup, regroups},
    {GLSLstd450PackDouble2x32, regroup, regroups},
    {GLSLstd450UnpackDouble2x32, regroup, regroups},

    {Op::OpBitCount, bitCount, involvesOtherWidths},
    {Op::OpBitReverse, bitReverse, involvesOtherWidths},
    {Op::OpBitFieldInsert, insertField, involvesOtherWidths},
    {Op::OpBitFieldSExtract, extractField, involvesOtherWidths},
    {Op::OpBitFieldUExtract, extractField, involvesOtherWidths},
    {GLSLstd450FindILsb, [](const Site& s) { s.replace(findLowest(s)); }, involvesOtherWidths},
    {GLSLstd450FindUMsb, [](const Site& s) { s.replace(findHighest(s, s[0])); }, involvesOtherWidths},
    {GLSLstd450FindSMsb, findSignedHighest, involvesOtherWidths},
    {Op::OpUCountLeadingZerosINTEL, countLeadingZeros},
    {Op::OpUCountTrailingZerosINTEL, [](const Site& s) { s.replace(min(findLowest(s).asUnsigned(), s[0].width())); }},
};

} // namespace

std::pair<Expr, Expr> halves(Expr value, Target target) {
  const Expr bits = value.asUnsigned();
  if (target.has(Capability::Int64))
    return {bits.resized(32), (bits >> 32).resized(32)};
  const Expr pair = bitcast(bits, pairOf(value.module(), intType(value.module())));
  return {pair[0], pair[1]};
}

std::span<const Expansion> bitExpansions() { return kExpansions; }

} // namespace weave::passes
