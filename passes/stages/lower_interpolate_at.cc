#include "passes/stages/lower_interpolate_at.h"

#include "ir/analysis/entry_points.h"
#include "ir/analysis/variable_uses.h"
#include "ir/constants.h"
#include "ir/decorations.h"
#include "ir/operands.h"
#include "ir/types.h"
#include "passes/stages/keep_sample_rate.h"
#include "passes/stages/lower_built_ins.h"
#include "passes/support/emitter.h"
#include "target/stage_interface.h"

#include <llvm/ADT/DenseSet.h>
#include <llvm/ADT/MapVector.h>
#include <llvm/ADT/STLExtras.h>

namespace weave::passes {
namespace {

using namespace ir;
using spv::Decoration;

/// The operands of an InterpolateAt*.
constexpr uint32_t kInterpolant = 2;
constexpr uint32_t kOffset = 3;

/// More than a stage has locations.
constexpr uint32_t kMaxLeaves = 64;

bool isInterpolateAt(const Module& module, const Inst& inst) {
  return module.extSet(inst) == ExtSet::Glsl && inst[1] >= GLSLstd450InterpolateAtCentroid &&
         inst[1] <= GLSLstd450InterpolateAtOffset;
}

/// What of an input is interpolated in one way: the variable, or a member of it.
struct Interpolant {
  Inst* variable = nullptr;
  std::optional<uint32_t> member;
  /// The indices that lead from the variable to the value that is read.
  llvm::SmallVector<Id, 4> indices;
};

/// Private variables for how a value changes with each pixel in x, and in y.
using Slopes = std::array<Id, 2>;

class InterpolationLowering {
public:
  explicit InterpolationLowering(Module& module)
      : module_(module), uses_(module), e_(module), atSampleRate_(declaresSampleRateInput(module)) {}

  void run() {
    moveToCentroids();
    e_.forEachInst([&](Inst& inst) {
      if (isInterpolateAt(module_, inst))
        lower(inst);
    });
    llvm::DenseSet<Id> done;
    for (Inst& inst : module_.entryPoints)
      if (const EntryPoint entry{inst};
          entry.model() == spv::ExecutionModel::Fragment && done.insert(entry.function()).second)
        takeDerivatives(module_.function(entry.function()));
    e_.finish();
    completeInterfaces(module_);
  }

private:
  Interpolant trace(Id pointer) const {
    Interpolant found;
    Inst* at = &module_.def(pointer);
    for (; isAccessChain(at->op) || at->is(Op::OpCopyObject); at = &module_.def((*at)[0]))
      found.indices.insert(found.indices.begin(), at->operands(1).begin(), at->operands(1).end());
    if (!at->is(Op::OpVariable) || at->as<spv::StorageClass>(0) != spv::StorageClass::Input)
      return {};
    found.variable = at;
    if (module_.def(pointee(module_, at->type)).is(Op::OpTypeStruct) && !found.indices.empty())
      found.member = constantValue(module_, found.indices.front());
    return found;
  }

  bool has(const Interpolant& input, Decoration decoration) const {
    return hasDecoration(module_, input.variable->id, decoration) ||
           (input.member &&
            findMemberDecoration(module_, pointee(module_, input.variable->type), *input.member, decoration));
  }

  /// Decorates the inputs that nothing but InterpolateAtCentroid reads.
  void moveToCentroids() {
    llvm::MapVector<Inst*, bool> onlyAtCentroid;
    module_.forEachBodyInst([&](const Inst& inst) {
      if (isAccessChain(inst.op) || inst.is(Op::OpCopyObject))
        return;
      const bool atCentroid = isInterpolateAt(module_, inst) && inst[1] == GLSLstd450InterpolateAtCentroid;
      forEachId(module_, inst, [&](Id id) {
        if (Inst* variable = uses_.root(id))
          onlyAtCentroid.insert({variable, true}).first->second &= atCentroid;
      });
    });
    for (const auto& [variable, moves] : onlyAtCentroid)
      if (moves && !hasDecoration(module_, variable->id, Decoration::Sample))
        decorate(module_, variable->id, Decoration::Centroid);
  }

  void lower(Inst& inst) {
    const Interpolant input = trace(inst[kInterpolant]);
    if (!input.variable || !isFloat(module_, inst.type))
      return;
    const bool atSamples = has(input, Decoration::Sample);
    const bool atCentroid = has(input, Decoration::Centroid) && !atSamples;
    if (has(input, Decoration::Flat) || (inst[1] == GLSLstd450InterpolateAtCentroid && atCentroid))
      module_.rewrite(inst, Op::OpLoad, {inst[kInterpolant]});
    // At sample rate, an input and FragCoord may not be those of the pixel's centre.
    else if (inst[1] == GLSLstd450InterpolateAtOffset && !atCentroid && !atSampleRate_ && canExtrapolate(inst, input))
      e_.replace(inst, extrapolate(inst, input));
  }

  /// The scalars and vectors in `type`, or more than `kMaxLeaves`.
  uint64_t countLeaves(Id type) const {
    if (isScalar(module_, type) || isVector(module_, type))
      return 1;
    uint64_t count = 0;
    for (uint32_t index = 0; index < elementCount(module_, type).value_or(UINT32_MAX) && count <= kMaxLeaves; ++index)
      count += elementType(module_, type, index) ? std::max<uint64_t>(countLeaves(elementType(module_, type, index)), 1)
                                                 : kMaxLeaves + 1;
    return count;
  }

  bool canExtrapolate(const Inst& inst, const Interpolant& input) const {
    return bitWidth(module_, inst.type) == 32 && !target::builtInOf(module_, input.variable->id) &&
           module_.typeOf(inst[kOffset]) == vectorType(module_, floatType(module_), 2) &&
           countLeaves(pointee(module_, input.variable->type)) <= kMaxLeaves;
  }

  Id addPrivate(Id type, const std::string& name) {
    const Id variable = addGlobalVariable(module_, spv::StorageClass::Private, type).id;
    setName(module_, variable, name);
    return variable;
  }

  const Slopes& slopesOf(Inst& variable) {
    Slopes& slopes = slopes_[&variable];
    const std::string_view name = nameOf(module_, variable.id);
    for (uint32_t axis = 0; axis < 2 && !slopes[1]; ++axis)
      slopes[axis] = addPrivate(pointee(module_, variable.type),
                                std::string(name.empty() ? "input" : name) + (axis == 0 ? "_dx" : "_dy"));
    return slopes;
  }

  Expr load(Id pointer) { return apply(Op::OpLoad, pointee(module_, module_.typeOf(pointer)), {e_.value(pointer)}); }

  /// With w from FragCoord, `v * w` and `w` are linear on the screen, and the value at an offset is their quotient.
  Expr extrapolate(const Inst& inst, const Interpolant& input) {
    const Slopes slopes = slopesOf(*input.variable);
    const Expr offset = e_.operand(inst, kOffset);
    const uint32_t count = componentCount(module_, inst.type);
    const auto along = [&](uint32_t axis) {
      Exprs chain{e_.value(slopes[axis])};
      for (const Id index : input.indices)
        chain.push_back(e_.value(index));
      const Id pointer = pointerType(module_, spv::StorageClass::Private, inst.type);
      const Expr place = input.indices.empty() ? chain[0] : apply(Op::OpAccessChain, pointer, chain);
      return apply(Op::OpLoad, inst.type, {place}) * splat(offset[axis], count);
    };
    const Expr alongX = along(0);
    const Expr change = alongX + along(1);
    if (has(input, Decoration::NoPerspective))
      return load(inst[kInterpolant]) + change;
    if (!perspective_)
      perspective_ = addPrivate(offset.type(), "perspective_slopes");
    const Expr growth = apply(Op::OpDot, offset[0].type(), {load(perspective_), offset}) + 1;
    return load(inst[kInterpolant]) + change / splat(growth, count);
  }

  /// `w` is none for a value without perspective.
  Expr slopeOf(Expr value, Op derivative, std::optional<Expr> w) {
    if (!isScalar(module_, value.type()) && !isVector(module_, value.type()))
      return generate(module_, value.type(), [&](uint32_t at) { return slopeOf(value[at], derivative, w); });
    if (!value.isFloat() || value.width() != 32)
      return value;
    if (!w)
      return apply(derivative, value.type(), {value});
    const Expr weight = splat(*w, value.count());
    const Expr weightSlope = splat(apply(derivative, w->type(), {*w}), value.count());
    return (apply(derivative, value.type(), {value * weight}) - value * weightSlope) / weight;
  }

  void takeDerivatives(const Function& shader) {
    constexpr Op kDerivatives[] = {Op::OpDPdxFine, Op::OpDPdyFine};
    Inst& start = *shader.entry().firstOrdinary();
    std::optional<Expr> w;
    e_.moveTo(start, start.loc);
    for (const VariableUse& use : uses_.below(shader)) {
      const Slopes slopes = slopes_.lookup(use.variable);
      if (!slopes[0])
        continue;
      module_.addCapability(spv::Capability::DerivativeControl);
      if (perspective_ && !w) {
        const Id type = vectorType(module_, floatType(module_), 4);
        w = load(builtInInput(module_, spv::BuiltIn::FragCoord, type, "position"))[3];
        e_.store(perspective_, vector({slopeOf(*w, kDerivatives[0], {}) / *w, slopeOf(*w, kDerivatives[1], {}) / *w}));
      }
      const Expr value = load(use.variable->id);
      for (uint32_t axis = 0; axis < 2; ++axis) {
        const auto slope = [&](Expr part, std::optional<uint32_t> member) {
          const bool isLinear = has({use.variable, member}, Decoration::NoPerspective);
          return slopeOf(part, kDerivatives[axis], isLinear ? std::nullopt : w);
        };
        e_.store(slopes[axis], module_.def(value.type()).is(Op::OpTypeStruct)
                                   ? generate(module_, value.type(), [&](uint32_t at) { return slope(value[at], at); })
                                   : slope(value, std::nullopt));
      }
    }
  }

  Module& module_;
  const VariableUses uses_;
  Emitter e_;
  bool atSampleRate_;
  llvm::SmallDenseMap<const Inst*, Slopes> slopes_;
  /// A Private variable for the derivatives of FragCoord's w, divided by w.
  Id perspective_ = 0;
};

} // namespace

llvm::Error lowerInterpolateAt(Module& module) {
  InterpolationLowering(module).run();
  return llvm::Error::success();
}

bool hasInterpolateAt(const Features& features) {
  return features.hasGlsl(GLSLstd450InterpolateAtCentroid) || features.hasGlsl(GLSLstd450InterpolateAtSample) ||
         features.hasGlsl(GLSLstd450InterpolateAtOffset);
}

} // namespace weave::passes
