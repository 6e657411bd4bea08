#include "passes/extensions/lower_long_vectors.h"

#include "ir/constants.h"
#include "ir/decorations.h"
#include "ir/operands.h"
#include "ir/types.h"
#include "passes/support/budget.h"
#include "passes/support/emitter.h"

#include <llvm/ADT/STLExtras.h>

namespace weave::passes {
namespace {

using namespace ir;

constexpr uint32_t kLongestVector = 4;

bool isLong(const Inst& type) { return type.is(Op::OpTypeVector) && type[1] > kLongestVector; }

/// The length of the longest vector that `inst` takes or gives, or 0 if none is long.
uint32_t longestIn(const Module& module, const Inst& inst) {
  uint32_t count = componentCount(module, inst.type);
  forEachId(module, inst, [&](Id id) { count = std::max(count, componentCount(module, module.typeOf(id))); });
  return count > kLongestVector ? count : 0;
}

/// Whether `inst` means the same for an array. An extension's instruction is left for the support check.
bool takesArrays(const Module& module, const Inst& inst) {
  switch (inst.op) {
  case Op::OpCompositeConstruct: return !isVector(module, inst.type);
  case Op::OpSelect: return isScalar(module, module.typeOf(inst[0]));
  case Op::OpExtInst: return module.extSet(inst) != ExtSet::Glsl;
  case Op::OpCompositeExtract:
  case Op::OpCompositeInsert:
  case Op::OpCopyObject:
  case Op::OpPhi:
  case Op::OpReturnValue: return true;
  default: return inst.op < Op::OpVectorExtractDynamic || opName(inst.op).starts_with("OpCooperative");
  }
}

bool isComponentwise(Op op) {
  return op == Op::OpExtInst || isBetween(op, Op::OpConvertFToU, Op::OpFwidthCoarse) ||
         isBetween(op, Op::OpGroupNonUniformBroadcast, Op::OpGroupNonUniformQuadSwap) ||
         op == Op::OpGroupNonUniformRotateKHR || op == Op::OpExpectKHR ||
         isBetween(op, Op::OpUCountLeadingZerosINTEL, Op::OpUMul32x16INTEL);
}

/// Spells out one instruction, with nothing but extractions from long vectors and constructions of them.
class Scalarizer {
public:
  Scalarizer(Emitter& e, const Inst& inst, uint32_t count) : e_(e), module_(e.module), inst_(inst), count_(count) {}

  std::optional<Expr> run() {
    switch (inst_.op) {
    case Op::OpCompositeConstruct: return construct(inst_.type, componentsOf(inst_.operands()));
    case Op::OpVectorShuffle: return shuffle();
    case Op::OpVectorExtractDynamic:
      return fold(x(0)[0], [&](Expr found, uint32_t at) { return select(isIndex(x(1), at), x(0)[at], found); });
    case Op::OpVectorInsertDynamic: return each([&](uint32_t at) { return select(isIndex(x(2), at), x(1), x(0)[at]); });
    case Op::OpVectorTimesScalar: return each([&](uint32_t at) { return x(0)[at] * x(1); });
    case Op::OpDot: return dot(x(0), x(1));
    case Op::OpAny: return fold(x(0)[0], [&](Expr any, uint32_t at) { return any | x(0)[at]; });
    case Op::OpAll: return fold(x(0)[0], [&](Expr every, uint32_t at) { return every & x(0)[at]; });
    case Op::OpGroupNonUniformAllEqual:
      return fold(part(0, inst_.type), [&](Expr same, uint32_t at) { return same & part(at, inst_.type); });
    case Op::OpBitcast: return reinterpret();
    case Op::OpExtInst: return extended();
    default:
      if (isBetween(inst_.op, Op::OpSDot, Op::OpSUDotAccSat))
        return integerDot();
      return isComponentwise(inst_.op) ? std::optional(componentwise()) : std::nullopt;
    }
  }

private:
  Expr x(uint32_t index) const { return e_.operand(inst_, index + (inst_.is(Op::OpExtInst) ? 2 : 0)); }
  Expr each(llvm::function_ref<Expr(uint32_t)> component) const { return generate(module_, inst_.type, component); }
  /// Emits `expr` now, so that a long chain is not emitted by recursion.
  Expr settle(Expr expr) const { return e_.view(e_.emit(expr), expr.type()); }
  static Expr isIndex(Expr index, uint32_t at) { return equal(index.asUnsigned().resized(32), at); }

  /// Starts from `first`, which stands for component 0.
  Expr fold(Expr first, llvm::function_ref<Expr(Expr, uint32_t)> step) const {
    for (uint32_t at = 1; at < count_; ++at)
      first = settle(step(first, at));
    return first;
  }

  Expr dot(Expr a, Expr b) const {
    return fold(a[0] * b[0], [&](Expr sum, uint32_t at) { return sum + a[at] * b[at]; });
  }

  Exprs componentsOf(Words values) const {
    Exprs components;
    for (const Id id : values)
      for (uint32_t at = 0; at < e_.value(id).count(); ++at)
        components.push_back(e_.value(id)[at]);
    return components;
  }

  Expr shuffle() const {
    const Exprs components = componentsOf(inst_.operands().take_front(2));
    return each([&](uint32_t at) { return components[inst_[2 + at] == UINT32_MAX ? 0 : inst_[2 + at]]; });
  }

  /// The instruction, for one component of each long operand.
  Expr part(uint32_t at, Id type) const {
    Exprs operands;
    for (const uint32_t operand : inst_.operands())
      operands.push_back(e_.literal(operand));
    forEachIdIndex(module_, inst_, [&](uint32_t index) {
      const Expr value = e_.operand(inst_, index);
      operands[index] = value.count() == count_ ? value[at] : value;
    });
    return apply(inst_.op, type, operands);
  }

  /// Two vectors, from a pair of scalars for each component.
  std::array<Expr, 2> unzip(Words types, llvm::function_ref<Expr(uint32_t at, Id pair)> pairAt) const {
    const Id pair = structType(module_, {elementType(module_, types[0]), elementType(module_, types[1])});
    Exprs pairs;
    for (uint32_t at = 0; at < count_; ++at)
      pairs.push_back(pairAt(at, pair));
    const auto member = [&](uint32_t index) {
      return generate(module_, types[index], [&](uint32_t at) { return pairs[at][index]; });
    };
    return {member(0), member(1)};
  }

  Expr componentwise() const {
    if (const Inst& type = module_.def(inst_.type); type.is(Op::OpTypeStruct))
      return construct(inst_.type, unzip(type.operands(), [&](uint32_t at, Id pair) { return part(at, pair); }));
    return each([&](uint32_t at) { return part(at, elementType(module_, inst_.type)); });
  }

  Expr reinterpret() const {
    const Expr from = x(0);
    const Id scalar = scalarOf(module_, inst_.type).id;
    const uint32_t width = bitWidth(module_, scalar);
    const auto bitsAt = [&](uint32_t bit) {
      const Expr source = from[bit / from.width()];
      return (bitcast(source, intsLike(source, from.width())) >> bit % from.width()).resized(width);
    };
    return each([&](uint32_t at) {
      Expr bits = bitsAt(at * width);
      for (uint32_t bit = from.width(); bit < width; bit += from.width())
        bits = bits | bitsAt(at * width + bit) << bit;
      return bitcast(bits, scalar);
    });
  }

  /// Only the last addition saturates, and a short dot product with 1 does that.
  Expr integerDot() const {
    const bool leftIsSigned = !inst_.is(Op::OpUDot) && !inst_.is(Op::OpUDotAccSat);
    const bool rightIsSigned = inst_.is(Op::OpSDot) || inst_.is(Op::OpSDotAccSat);
    const auto factor = [&](Expr value, bool isSigned) {
      return convert(isSigned ? value.asSigned() : value.asUnsigned(), inst_.type);
    };
    const auto term = [&](uint32_t at) { return factor(x(0)[at], leftIsSigned) * factor(x(1)[at], rightIsSigned); };
    const Expr sum = fold(term(0), [&](Expr before, uint32_t at) { return before + term(at); });
    if (inst_.op < Op::OpSDotAccSat)
      return sum;
    const Expr zero = sum.withBits(0);
    return apply(leftIsSigned ? Op::OpSDotAccSat : Op::OpUDotAccSat, inst_.type,
                 {vector({sum, zero}), vector({sum.withBits(1), zero}), x(2)});
  }

  Expr length(Expr value) const { return glsl(GLSLstd450Sqrt, {dot(value, value)}); }

  Expr refract() const {
    const Id scalar = elementType(module_, inst_.type);
    const Expr ratio = x(2).width() == x(0).width() ? x(2) : apply(Op::OpFConvert, scalar, {x(2)});
    const Expr cosine = dot(x(1), x(0));
    const Expr one = cosine.withValue(1);
    const Expr k = one - ratio * ratio * (one - cosine * cosine);
    const Expr along = ratio * cosine + glsl(GLSLstd450Sqrt, {max(k, 0)});
    const Expr reflects = k < 0;
    return each([&](uint32_t at) { return select(reflects, k.withValue(0), ratio * x(0)[at] - along * x(1)[at]); });
  }

  /// Modf and Frexp, which store their second result.
  Expr splitThroughPointer(GLSLstd450 structForm) const {
    const auto [result, stored] = unzip({inst_.type, pointee(module_, x(1).type())},
                                        [&](uint32_t at, Id pair) { return glsl(structForm, {x(0)[at]}, pair); });
    e_.store(inst_[3], stored);
    return result;
  }

  Expr extended() const {
    switch (inst_[1]) {
    case GLSLstd450Length: return length(x(0));
    case GLSLstd450Distance:
      return length(generate(module_, x(0).type(), [&](uint32_t at) { return x(0)[at] - x(1)[at]; }));
    case GLSLstd450Normalize: return each([&, size = length(x(0))](uint32_t at) { return x(0)[at] / size; });
    case GLSLstd450FaceForward:
      return each([&, faces = dot(x(2), x(1)) < 0](uint32_t at) { return select(faces, x(0)[at], -x(0)[at]); });
    case GLSLstd450Reflect:
      return each([&, twice = dot(x(1), x(0)) * 2](uint32_t at) { return x(0)[at] - twice * x(1)[at]; });
    case GLSLstd450Refract: return refract();
    case GLSLstd450Modf: return splitThroughPointer(GLSLstd450ModfStruct);
    case GLSLstd450Frexp: return splitThroughPointer(GLSLstd450FrexpStruct);
    default: return componentwise();
    }
  }

  Emitter& e_;
  Module& module_;
  const Inst& inst_;
  uint32_t count_;
};

llvm::Error refuse(const Inst& inst, Op op) {
  return error(inst, llvm::Twine(opName(op)) + " is unsupported in WGSL on a vector of more than four components")
      .help("use shorter vectors here");
}

llvm::Error scalarize(Module& module) {
  // About as many instructions as a component costs.
  constexpr size_t kCost = 4;
  Emitter e(module);
  Budget budget("taking long vectors apart");
  for (const Function* function : module.functions) {
    for (const Block* block : function->blocks) {
      for (Inst& inst : *block) {
        const uint32_t count = longestIn(module, inst);
        if (!count || takesArrays(module, inst))
          continue;
        budget.spend(kCost * count);
        if (llvm::Error failure = budget.check(inst))
          return failure;
        e.moveTo(inst, inst.loc);
        const std::optional<Expr> result = Scalarizer(e, inst, count).run();
        if (!result)
          return refuse(inst, inst.op);
        e.replace(inst, *result);
      }
    }
  }
  e.finish();
  return llvm::Error::success();
}

} // namespace

llvm::Error lowerLongVectors(Module& module) {
  for (const Inst& inst : module.globals)
    if (const Op op = inst.as<Op>(0); inst.is(Op::OpSpecConstantOp) && longestIn(module, inst) &&
                                      op != Op::OpCompositeExtract && op != Op::OpCompositeInsert)
      return refuse(inst, inst.op);
  if (llvm::Error failure = scalarize(module))
    return failure;
  for (Inst& type : module.globals) {
    if (!isLong(type))
      continue;
    if (!isBool(module, type.id))
      decorate(module, type.id, spv::Decoration::ArrayStride, {bitWidth(module, type.id) / 8});
    module.rewrite(type, Op::OpTypeArray, {type[0], u32Constant(module, type[1])});
  }
  return llvm::Error::success();
}

bool hasLongVectors(const Module& module) { return llvm::any_of(module.globals, isLong); }

} // namespace weave::passes
