#include "passes/arithmetic/round_conversions.h"

#include "ir/decorations.h"
#include "ir/types.h"
#include "passes/checks/check_number_types.h"
#include "passes/support/emitter.h"
#include "target/differences.h"

namespace weave::passes {
namespace {

using namespace ir;
using Mode = spv::FPRoundingMode;

/// By `spv::FPRoundingMode`.
constexpr std::string_view kHelperNames[] = {"round_to_even", "round_toward_zero", "round_up", "round_down"};

/// One of IEEE 754's binary formats.
struct Format {
  explicit Format(uint32_t width)
      : fractionBits(width == 16   ? 10
                     : width == 32 ? 23
                                   : 52),
        bias((1 << (width - fractionBits - 2)) - 1) {}

  /// The bits of two to the power of `exponent`.
  uint64_t power(int exponent) const { return static_cast<uint64_t>(exponent + bias) << fractionBits; }

  int fractionBits;
  int bias;
};

/// The number of the format `to` that `value` rounds to, still in its own format.
Expr round(Expr value, const Format& to, Mode mode) {
  const Format from(value.width());
  const int smallestExponent = 1 - to.bias - to.fractionBits;
  const uint64_t smallest = from.power(smallestExponent);
  const uint64_t largest = from.power(to.bias + 1) - (uint64_t{1} << (from.fractionBits - to.fractionBits));
  const uint64_t infinity = from.power(from.bias + 1);
  const uint64_t leadingOne = uint64_t{1} << from.fractionBits;

  const Expr bits = value.asUnsigned();
  const Expr magnitude = bits & (infinity | (leadingOne - 1));
  const Expr sign = bits ^ magnitude;
  // A result that is subnormal drops one more bit for each step that its exponent is below the normal range.
  const Expr exponent = (magnitude >> from.fractionBits).resized(32);
  const Expr lowestNormal = exponent.withBits(from.bias + 1 - to.bias);
  const Expr dropped =
      min(lowestNormal - min(exponent, lowestNormal) + (from.fractionBits - to.fractionBits), from.fractionBits);
  const Expr step = bits.withBits(1) << dropped;
  const Expr isTiny = magnitude < smallest;
  const Expr down = select(isTiny, bits.withBits(0), magnitude & ~(step - 1));
  const Expr up = select(isTiny, bits.withBits(smallest), down + step);

  Expr rounded = min(down, largest);
  const Expr away = select(up > largest, bits.withBits(infinity), up);
  if (mode == Mode::RTE) {
    const Expr isOdd = ((magnitude | leadingOne) >> dropped) & 1;
    const Expr isPastHalf = (isTiny & (magnitude > from.power(smallestExponent - 1))) |
                            (~isTiny & (magnitude - down + isOdd > (step >> 1)));
    rounded = select(isPastHalf | (down > largest), away, rounded);
  } else if (mode != Mode::RTZ) {
    const Expr isOutward = mode == Mode::RTP ? equal(sign, 0) : notEqual(sign, 0);
    rounded = select(isOutward & notEqual(magnitude, rounded), away, rounded);
  }
  return bitcast(sign | select(magnitude >= infinity, magnitude, rounded), value.type());
}

} // namespace

llvm::Error roundConversions(Module& module, const target::WgslOptions& options) {
  Emitter e(module);
  llvm::Error failures = llvm::Error::success();
  e.forEachInst([&](Inst& inst) {
    if (!isBetween(inst.op, Op::OpConvertFToU, Op::OpFConvert) || !hasOrdinaryTypes(module, inst))
      return;
    const std::optional<uint32_t> mode = decorationValue(module, inst.id, spv::Decoration::FPRoundingMode);
    if (!mode)
      return;
    const uint32_t width = bitWidth(module, inst.type);
    if (!inst.is(Op::OpFConvert) || *mode >= std::size(kHelperNames)) {
      failures = llvm::joinErrors(
          std::move(failures),
          refuseUnlessAllowed(options, target::Difference::FloatControls,
                              error(inst, "WGSL has no rounding mode for " + llvm::Twine(opName(inst.op)))));
    } else if (const Expr value = e.operand(inst, 0); value.width() > width) {
      const std::string name = std::string(kHelperNames[*mode]) + "_f" + std::to_string(width);
      const Expr rounded =
          e.call(name, {value}, [&](auto x) { return round(x[0], Format(width), static_cast<Mode>(*mode)); });
      e.replace(inst, apply(Op::OpFConvert, inst.type, {rounded}));
      if (value.width() == 64)
        module.addCapability(spv::Capability::Int64);
    }
  });
  e.finish();
  return failures;
}

bool hasRoundingModes(const Features& features) { return features.has(spv::Decoration::FPRoundingMode); }

} // namespace weave::passes
