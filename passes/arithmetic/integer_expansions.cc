/// Integer arithmetic, at any width.
#include "ir/operands.h"
#include "ir/types.h"
#include "passes/arithmetic/expansions.h"

#include <llvm/ADT/STLExtras.h>
#include <llvm/Support/MathExtras.h>

namespace weave::passes {
namespace {

using namespace ir;
using namespace target;

void signedModulo(const Site& s) {
  s.replace(s.e.call("signed_mod", {s[0].asSigned(), s[1].asSigned()}, [](auto x) {
    const Expr remainder = x[0] % x[1];
    return select(notEqual(remainder, 0) & ((remainder ^ x[1]) < 0), remainder + x[1], remainder);
  }));
}

void addWithCarry(const Site& s) {
  const Expr left = s[0].asUnsigned();
  const Expr sum = left + s[1].asUnsigned();
  s.replace({sum, fromBool(sum < left, left.type())});
}

void subtractWithBorrow(const Site& s) {
  const Expr left = s[0].asUnsigned();
  const Expr right = s[1].asUnsigned();
  s.replace({left - right, fromBool(left < right, left.type())});
}

/// The high half of a product, by the signedness of the operands.
Expr highHalf(Expr left, Expr right) {
  const uint32_t width = left.width();
  if (width < 32)
    return (left.resized(32) * right.resized(32)) >> width;
  const Expr high = multiplyHigh(left.asUnsigned(), right.asUnsigned());
  if (!left.isSigned())
    return high;
  // Read as unsigned, a negative factor is 2^width too large, which adds the other factor to the high half.
  return high.asSigned() - ((left >> (width - 1)) & right) - ((right >> (width - 1)) & left);
}

void multiplyExtended(const Site& s) {
  const bool isSigned = s.inst.is(Op::OpSMulExtended);
  const Expr left = isSigned ? s[0].asSigned() : s[0].asUnsigned();
  const Expr right = bitcast(s[1], left.type());
  s.replace({left * right, highHalf(left, right)});
}

/// The components of a dot product's operand, extended to the result's `type`. A scalar holds four bytes.
Exprs factors(Expr operand, bool isSigned, Id type) {
  const Expr value = isSigned ? operand.asSigned() : operand.asUnsigned();
  Emitter& e = value.emitter();
  const bool packed = value.count() == 1;
  const Op extract = isSigned ? Op::OpBitFieldSExtract : Op::OpBitFieldUExtract;
  Exprs components;
  for (uint32_t index = 0; index < (packed ? 4 : value.count()); ++index)
    components.push_back(
        convert(packed ? apply(extract, value.type(), {value, e.u32(8 * index), e.u32(8)}) : value[index], type));
  return components;
}

Expr saturatingAdd(Expr left, Expr right) {
  const Expr sum = left + right;
  if (!left.isSigned())
    return select(sum < left, left.withBits(UINT64_MAX), sum);
  const Expr limit = (left >> (left.width() - 1)) ^ llvm::maxIntN(left.width());
  return select(((sum ^ left) & (sum ^ right)) < 0, limit, sum);
}

/// Only the final accumulation saturates: an overflow before it is undefined.
template <bool LeftSigned, bool RightSigned, bool Accumulates>
void dotProduct(const Site& s) {
  const Id type = intType(s.e.module, bitWidth(s.e.module, s.inst.type), LeftSigned);
  const Exprs left = factors(s[0], LeftSigned, type);
  const Exprs right = factors(s[1], RightSigned, type);
  Expr sum = left[0] * right[0];
  for (size_t index = 1; index < std::min(left.size(), right.size()); ++index)
    sum = sum + left[index] * right[index];
  s.replace(Accumulates ? saturatingAdd(sum, convert(s[2], type)) : sum);
}

Expr saturatingSubtract(Expr left, Expr right) {
  const Expr difference = left - right;
  if (!left.isSigned())
    return select(left < right, left.withBits(0), difference);
  const Expr limit = (left >> (left.width() - 1)) ^ llvm::maxIntN(left.width());
  return select(((left ^ right) & (left ^ difference)) < 0, limit, difference);
}

Expr distance(Expr left, Expr right) { return select(left < right, right - left, left - right); }
Expr averageDown(Expr left, Expr right) { return (left & right) + ((left ^ right) >> 1); }
Expr averageUp(Expr left, Expr right) { return (left | right) - ((left ^ right) >> 1); }
Expr timesLowHalf(Expr left, Expr right) { return left * ((right << left.width() / 2) >> left.width() / 2); }

/// An operation of SPV_INTEL_shader_integer_functions2, whose opcode says how it reads its operands.
template <bool Signed, Expr (*Operation)(Expr, Expr)>
void withSign(const Site& s) {
  const Expr left = Signed ? s[0].asSigned() : s[0].asUnsigned();
  s.replace(Operation(left, bitcast(s[1], left.type())));
}

bool shiftsBy64Bits(const Module& module, const Inst& inst, Target) {
  return bitWidth(module, module.typeOf(inst[1])) == 64;
}

void narrowShiftAmount(const Site& s) { s.inst.set(1, s.e.emit(convert(s[1], intsLike(s[1], 32)))); }

bool switchesOn64Bits(const Module& module, const Inst& inst, Target) { return caseWords(module, inst) == 2; }

/// The selector becomes the low word if all cases share their high word, and otherwise the number of the case.
void narrowSwitch(const Site& s) {
  struct Case {
    uint32_t low;
    uint32_t high;
    Id target;
  };
  std::vector<Case> cases;
  for (uint32_t at = 2; at + 2 < s.inst.size(); at += 3)
    cases.push_back({s.inst[at], s.inst[at + 1], s.inst[at + 2]});

  // The merge instruction has to stay next to the switch.
  Inst* merge = s.inst.block()->merge();
  const auto [low, high] = halves(s[0], s.target);
  Expr selector = low;
  if (llvm::any_of(cases, [&](const Case& each) { return each.high != cases.front().high; })) {
    selector = s.e.u32(cases.size());
    for (size_t index = 0; index < cases.size(); ++index) {
      const Expr matches = equal(low, std::exchange(cases[index].low, index)) & equal(high, cases[index].high);
      selector = s.e.value(s.e.emit(select(matches, s.e.u32(index), selector)));
    }
  } else if (!cases.empty()) {
    std::vector<bool> taken(cases.size() + 1);
    for (const Case& each : cases)
      if (each.low < taken.size())
        taken[each.low] = true;
    selector = select(equal(high, cases.front().high), low, s.e.u32(llvm::find(taken, false) - taken.begin()));
  }

  std::vector<uint32_t> operands{s.e.emit(selector), s.inst[1]};
  for (const Case& each : cases)
    operands.insert(operands.end(), {each.low, each.target});
  s.e.module.setOperands(s.inst, operands);
  if (merge)
    s.inst.block()->insert(&s.inst, *merge);
}

constexpr Expansion kExpansions[] = {
    {Op::OpSMod, signedModulo},
    {Op::OpIAddCarry, addWithCarry},
    {Op::OpISubBorrow, subtractWithBorrow},
    {Op::OpUMulExtended, multiplyExtended},
    {Op::OpSMulExtended, multiplyExtended},

    {Op::OpSDot, dotProduct<true, true, false>},
    {Op::OpUDot, dotProduct<false, false, false>},
    {Op::OpSUDot, dotProduct<true, false, false>},
    {Op::OpSDotAccSat, dotProduct<true, true, true>},
    {Op::OpUDotAccSat, dotProduct<false, false, true>},
    {Op::OpSUDotAccSat, dotProduct<true, false, true>},

    {Op::OpAbsISubINTEL, withSign<true, distance>},
    {Op::OpAbsUSubINTEL, withSign<false, distance>},
    {Op::OpIAddSatINTEL, withSign<true, saturatingAdd>},
    {Op::OpUAddSatINTEL, withSign<false, saturatingAdd>},
    {Op::OpISubSatINTEL, withSign<true, saturatingSubtract>},
    {Op::OpUSubSatINTEL, withSign<false, saturatingSubtract>},
    {Op::OpIAverageINTEL, withSign<true, averageDown>},
    {Op::OpUAverageINTEL, withSign<false, averageDown>},
    {Op::OpIAverageRoundedINTEL, withSign<true, averageUp>},
    {Op::OpUAverageRoundedINTEL, withSign<false, averageUp>},
    {Op::OpIMul32x16INTEL, withSign<true, timesLowHalf>},
    {Op::OpUMul32x16INTEL, withSign<false, timesLowHalf>},

    {Op::OpShiftLeftLogical, narrowShiftAmount, shiftsBy64Bits},
    {Op::OpShiftRightLogical, narrowShiftAmount, shiftsBy64Bits},
    {Op::OpShiftRightArithmetic, narrowShiftAmount, shiftsBy64Bits},
    {Op::OpSwitch, narrowSwitch, switchesOn64Bits},

    // Hints for an optimizer.
    {Op::OpExpectKHR, [](const Site& s) { s.replace(s[0]); }},
    {Op::OpAssumeTrueKHR, [](const Site& s) { s.e.module.erase(s.inst); }},
};

} // namespace

Expr multiplyHigh(Expr left, Expr right) {
  return left.emitter().call("mul_high", {left, right}, [](auto x) {
    const uint32_t half = x[0].width() / 2;
    const uint64_t mask = llvm::maxUIntN(half);
    const Expr lowA = x[0] & mask;
    const Expr lowB = x[1] & mask;
    const Expr highA = x[0] >> half;
    const Expr highB = x[1] >> half;
    const Expr first = highA * lowB + ((lowA * lowB) >> half);
    const Expr second = lowA * highB + (first & mask);
    return highA * highB + (first >> half) + (second >> half);
  });
}

std::span<const Expansion> integerExpansions() { return kExpansions; }

} // namespace weave::passes
