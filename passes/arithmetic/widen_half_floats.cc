#include "passes/arithmetic/widen_half_floats.h"

#include "ir/analysis/entry_points.h"
#include "ir/normalize.h"
#include "ir/operands.h"
#include "ir/types.h"
#include "passes/support/emitter.h"
#include "target/layout.h"

#include <llvm/ADT/APFloat.h>
#include <llvm/ADT/DenseSet.h>
#include <llvm/ADT/STLExtras.h>

#include <bit>

namespace weave::passes {
namespace {

using namespace ir;
using namespace target;

bool isHalf(const Module& module, Id type) {
  const Inst& scalar = scalarOf(module, type);
  return scalar.is(Op::OpTypeFloat) && scalar[0] == 16 && scalar.size() == 1;
}

/// The types that are an f16, hold one or point to one.
llvm::DenseSet<Id> typesWithHalves(const Module& module) {
  llvm::DenseSet<Id> types;
  for (const Inst& inst : module.globals) {
    if (!isTypeDeclaration(inst.op))
      continue;
    bool holds = isHalf(module, inst.id);
    forEachId(module, inst, [&](Id part) { holds |= types.contains(part); });
    if (holds)
      types.insert(inst.id);
  }
  return types;
}

bool onlyRearranges(Op op) {
  return isBetween(op, Op::OpVectorExtractDynamic, Op::OpTranspose) || op == Op::OpSelect || op == Op::OpCopyLogical;
}

bool onlyMovesOrConverts(Op op) {
  constexpr Op kMoves[] = {Op::OpLoad,         Op::OpStore,       Op::OpPhi,    Op::OpUndef,
                           Op::OpFunctionCall, Op::OpReturnValue, Op::OpBitcast};
  return onlyRearranges(op) || isBetween(op, Op::OpConvertFToU, Op::OpFConvert) || llvm::is_contained(kMoves, op);
}

bool computesWithHalves(const Module& module) {
  bool found = false;
  module.forEachBodyInst([&](const Inst& inst) {
    if (found || onlyMovesOrConverts(inst.op) || module.isDebugRecord(inst))
      return;
    found = isHalf(module, inst.type);
    forEachId(module, inst, [&](Id id) { found |= isHalf(module, module.typeOf(id)); });
  });
  return found;
}

/// An override has the type that the application was told. A value that passes between two stages needs one type in
/// both, and the other stage may compute with it.
bool sharesHalves(const Module& module) {
  const llvm::DenseSet<Id> types = typesWithHalves(module);
  const auto isOverride = [&](const Inst& inst) { return isSpecConstant(inst.op) && types.contains(inst.type); };
  const auto passesHalves = [&](Inst& inst) {
    const EntryPoint entry{inst};
    const auto between =
        entry.model() == spv::ExecutionModel::Vertex ? spv::StorageClass::Output : spv::StorageClass::Input;
    return llvm::any_of(entry.interface(), [&](Id id) {
      return types.contains(module.typeOf(id)) && module.def(id).as<spv::StorageClass>(0) == between;
    });
  };
  return llvm::any_of(module.globals, isOverride) || llvm::any_of(module.entryPoints, passesHalves);
}

const Inst* bufferWithHalves(const Module& module) {
  const llvm::DenseSet<Id> types = typesWithHalves(module);
  for (const Inst& inst : module.globals)
    if (inst.is(Op::OpVariable) && types.contains(inst.type) && isBufferStorage(inst.as<spv::StorageClass>(0)))
      return &inst;
  return nullptr;
}

uint32_t widenedBits(uint32_t half) {
  return std::bit_cast<uint32_t>(
      llvm::APFloat(llvm::APFloat::IEEEhalf(), llvm::APInt(16, half & 0xffff)).convertToFloat());
}

/// To nearest even, with subnormals and infinities. WGSL's `quantizeToF16` promises none of the three.
Expr roundToHalf(llvm::ArrayRef<Expr> x) {
  constexpr uint32_t kDropped = 13;
  constexpr uint32_t kSmallestNormal = 0x3880'0000;
  constexpr uint32_t kLargest = 0x477f'e000;
  constexpr uint32_t kInfinity = 0x7f80'0000;
  constexpr int kSubnormalSteps = 1 << 24;
  const Expr bits = x[0].asUnsigned() & INT32_MAX;
  const Expr normal = (bits + ((1U << (kDropped - 1)) - 1) + ((bits >> kDropped) & 1)) & (~0U << kDropped);
  const Expr steps = glsl(GLSLstd450RoundEven, {bitcast(min(bits, kSmallestNormal), x[0].type()) * kSubnormalSteps});
  const Expr subnormal = (steps * steps.withValue(1.0 / kSubnormalSteps)).asUnsigned();
  const Expr finite =
      select(bits < kSmallestNormal, subnormal, select(normal > kLargest, bits.withBits(kInfinity), normal));
  return bitcast((x[0].asUnsigned() ^ bits) | select(bits > kInfinity, bits, finite), x[0].type());
}

class Widening {
public:
  explicit Widening(Module& module) : module_(module), e_(module), computes_(computesWithHalves(module)) {}

  void run() {
    e_.forEachInst([&](Inst& inst) { rewrite(inst); });
    for (Inst& inst : module_.globals) {
      if ((inst.is(Op::OpConstant) || inst.is(Op::OpSpecConstant)) && isHalf(module_, inst.type))
        inst.set(0, widenedBits(inst[0]));
      else if (inst.is(Op::OpTypeFloat) && isHalf(module_, inst.id))
        e_.replaceGlobal(inst, floatType(module_));
    }
    e_.finish();
    mergeDuplicateTypes(module_);
    module_.removeCapability(spv::Capability::Float16);
  }

private:
  Id singles(Id type) { return vectorType(module_, floatType(module_), componentCount(module_, type)); }
  Expr rounded(Expr value) { return e_.call("round_to_f16", {value}, roundToHalf); }

  /// Whether an f16 can hold the value, whatever its type.
  bool isExact(Id id) const {
    const bool isHalfValue = isHalf(module_, module_.typeOf(id));
    return exact_.contains(id) || (isHalfValue && (!computes_ || isConstant(module_.def(id).op)));
  }

  void rewrite(Inst& inst) {
    bool exact = inst.is(Op::OpExtInst) && module_.extSet(inst) == ExtSet::Glsl && inst[1] == GLSLstd450UnpackHalf2x16;
    if (onlyRearranges(inst.op)) {
      exact = true;
      forEachId(module_, inst, [&](Id id) { exact &= isExact(id); });
    } else if (inst.is(Op::OpFConvert) && (isHalf(module_, inst.type) || isHalf(module_, module_.typeOf(inst[0])))) {
      exact = true;
      convertFloat(inst);
    } else if (isBetween(inst.op, Op::OpConvertSToF, Op::OpConvertUToF) && isHalf(module_, inst.type)) {
      exact = true;
      e_.replace(inst, rounded(apply(inst.op, singles(inst.type), {e_.operand(inst, 0)})));
    }
    if (exact)
      exact_.insert(inst.id);
  }

  void convertFloat(Inst& inst) {
    const Id middle = singles(inst.type);
    Expr value = bitWidth(module_, module_.typeOf(inst[0])) > 32 ? apply(Op::OpFConvert, middle, {e_.operand(inst, 0)})
                                                                 : e_.view(inst[0], middle);
    if (!isExact(inst[0]))
      value = rounded(value);
    e_.replace(inst, bitWidth(module_, inst.type) > 32 ? apply(Op::OpFConvert, inst.type, {value}) : value);
  }

  Module& module_;
  Emitter e_;
  const bool computes_;
  llvm::DenseSet<Id> exact_;
};

} // namespace

bool holdsHalvesInF32(const Module& module, const WgslOptions& options) {
  if (options.halfFloats == HalfFloats::Native ||
      llvm::none_of(module.globals, [&](const Inst& inst) { return inst.is(Op::OpTypeFloat) && inst[0] == 16; }))
    return false;
  return options.halfFloats == HalfFloats::F32 || (!sharesHalves(module) && !computesWithHalves(module));
}

llvm::Error widenHalfFloats(Module& module, const WgslOptions& options) {
  if (!holdsHalvesInF32(module, options))
    return llvm::Error::success();
  const Inst* buffer = bufferWithHalves(module);
  if (buffer && options.halfFloats == HalfFloats::F32)
    return error(*buffer, "cannot hold the f16 of a buffer in f32, since the application sees its bytes")
        .help("make it a buffer of 32-bit words first, as WGSL output does");
  // Buffers keep their f16 if there was arithmetic when their layouts were chosen, even if that has since gone.
  if (!buffer)
    Widening(module).run();
  return llvm::Error::success();
}

bool hasHalfFloats(const Features& features) { return features.hasFloat(16); }

} // namespace weave::passes
