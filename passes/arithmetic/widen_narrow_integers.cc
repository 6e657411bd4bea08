/// Every narrow value is kept extended as its type says: with zeros if it is unsigned, and else with its sign. Most
/// instructions then need nothing but the wider type. The rest extend an operand the other way, or their result anew.
#include "passes/arithmetic/widen_narrow_integers.h"

#include "ir/constants.h"
#include "ir/normalize.h"
#include "ir/operands.h"
#include "ir/types.h"
#include "passes/arithmetic/emulated_types.h"
#include "passes/support/emitter.h"

#include <llvm/Support/MathExtras.h>

namespace weave::passes {
namespace {

using namespace ir;

/// What the bits above the narrow width hold.
enum class Upper : uint8_t {
  Anything,
  Zeros,
  Sign,
  /// What suits the result's type. If that is no integer, the first operand's.
  Alike,
};

struct Rule {
  Upper operands;
  Upper result;
};

std::optional<Rule> glslRule(uint32_t instruction) {
  switch (instruction) {
  case GLSLstd450UMin:
  case GLSLstd450UMax:
  case GLSLstd450UClamp: return Rule{Upper::Zeros, Upper::Zeros};
  case GLSLstd450SMin:
  case GLSLstd450SMax:
  case GLSLstd450SClamp:
  case GLSLstd450SSign: return Rule{Upper::Sign, Upper::Sign};
  case GLSLstd450SAbs: return Rule{Upper::Sign, Upper::Anything};
  default: return std::nullopt;
  }
}

/// How to widen `inst`. None for an instruction that only moves values.
std::optional<Rule> ruleFor(const Module& module, const Inst& inst) {
  switch (inst.op) {
  case Op::OpSNegate:
  case Op::OpNot:
  case Op::OpIAdd:
  case Op::OpISub:
  case Op::OpIMul:
  case Op::OpShiftLeftLogical:
  case Op::OpConvertFToU:
  case Op::OpConvertFToS:
  case Op::OpImageQuerySize:
  case Op::OpImageQuerySizeLod:
  case Op::OpGroupNonUniformIAdd:
  case Op::OpGroupNonUniformIMul: return Rule{Upper::Anything, Upper::Anything};
  case Op::OpBitwiseAnd:
  case Op::OpBitwiseOr:
  case Op::OpBitwiseXor:
  case Op::OpIEqual:
  case Op::OpINotEqual: return Rule{Upper::Alike, Upper::Alike};
  case Op::OpUDiv:
  case Op::OpUMod:
  case Op::OpShiftRightLogical:
  case Op::OpULessThan:
  case Op::OpULessThanEqual:
  case Op::OpUGreaterThan:
  case Op::OpUGreaterThanEqual:
  case Op::OpConvertUToF:
  case Op::OpGroupNonUniformUMin:
  case Op::OpGroupNonUniformUMax: return Rule{Upper::Zeros, Upper::Zeros};
  case Op::OpSRem:
  case Op::OpShiftRightArithmetic:
  case Op::OpSLessThan:
  case Op::OpSLessThanEqual:
  case Op::OpSGreaterThan:
  case Op::OpSGreaterThanEqual:
  case Op::OpConvertSToF:
  case Op::OpGroupNonUniformSMin:
  case Op::OpGroupNonUniformSMax: return Rule{Upper::Sign, Upper::Sign};
  case Op::OpSDiv: return Rule{Upper::Sign, Upper::Anything};
  case Op::OpExtInst: return module.extSet(inst) == ExtSet::Glsl ? glslRule(inst[1]) : std::nullopt;
  case Op::OpLoad:
    // A vertex attribute may be wider than the variable.
    if (storageClass(module, module.typeOf(inst[0])) == spv::StorageClass::Input)
      return Rule{Upper::Anything, Upper::Anything};
    return std::nullopt;
  default: return std::nullopt;
  }
}

class Widening {
public:
  Widening(Module& module, const EmulatedTypes& narrow) : module_(module), narrow_(narrow), e_(module) {}

  void run() {
    e_.forEachInst([&](Inst& inst) { rewrite(inst); });
    for (Inst& inst : module_.globals) {
      if (inst.is(Op::OpConstant) && narrow_.has(inst.type))
        inst.set(0, extendedBits(inst[0], inst.type, natural(inst.type)));
      else if (inst.is(Op::OpTypeInt) && narrow_.has(inst.id))
        e_.replaceGlobal(inst, widened(inst.id));
    }
    e_.finish();
    mergeDuplicateTypes(module_);
    module_.removeCapability(spv::Capability::Int8);
    module_.removeCapability(spv::Capability::Int16);
  }

private:
  Upper natural(Id type) const { return isSigned(module_, type) ? Upper::Sign : Upper::Zeros; }

  Id widened(Id type) {
    if (!narrow_.has(type))
      return type;
    return vectorType(module_, intType(module_, 32, isSigned(module_, type)), componentCount(module_, type));
  }

  uint32_t extendedBits(uint64_t bits, Id type, Upper upper) const {
    const uint32_t width = bitWidth(module_, type);
    return upper == Upper::Sign ? llvm::SignExtend64(bits, width) : bits & llvm::maxUIntN(width);
  }

  /// `value`, whose low bits are those of the narrow `type`, with the upper bits that are `wanted`.
  Expr extend(Expr value, Id type, Upper has, Upper wanted) {
    if (!narrow_.has(type) || wanted == Upper::Anything || has == wanted)
      return value;
    if (const std::optional<uint64_t> bits = value.constant())
      return value.withBits(extendedBits(*bits, type, wanted));
    const uint32_t width = bitWidth(module_, type);
    if (wanted == Upper::Zeros)
      return value & llvm::maxUIntN(width);
    return apply(Op::OpBitFieldSExtract, value.type(), {value, e_.u32(0), e_.u32(width)});
  }

  Expr operand(Id id, Upper wanted) {
    const Id type = module_.typeOf(id);
    const std::optional<uint64_t> bits = narrow_.has(type) ? constantValue(module_, id) : std::nullopt;
    const Expr value =
        bits ? e_.constant(widened(type), extendedBits(*bits, type, natural(type))) : e_.view(id, widened(type));
    return extend(value, type, natural(type), wanted);
  }

  void rewrite(Inst& inst) {
    if (inst.is(Op::OpUConvert) || inst.is(Op::OpSConvert) || inst.is(Op::OpBitcast)) {
      if (narrow_.touches(inst))
        rewriteConversion(inst);
    } else if (inst.is(Op::OpSwitch)) {
      rewriteSwitch(inst);
    } else if (const std::optional<Rule> rule = ruleFor(module_, inst); rule && narrow_.touches(inst)) {
      rewriteOperation(inst, *rule);
    }
  }

  void rewriteOperation(Inst& inst, Rule rule) {
    if (rule.operands == Upper::Alike)
      rule.operands = rule.result = natural(isInt(module_, inst.type) ? inst.type : module_.typeOf(inst[0]));
    // The amount of a shift is below the width, so it reads the same either way.
    const bool isShift = isBetween(inst.op, Op::OpShiftRightLogical, Op::OpShiftLeftLogical);
    Exprs operands;
    for (const uint32_t word : inst.operands())
      operands.push_back(e_.literal(word));
    forEachIdIndex(module_, inst, [&](uint32_t index) {
      if (narrow_.has(module_.typeOf(inst[index])) && !(isShift && index == 1))
        operands[index] = operand(inst[index], rule.operands);
    });
    e_.replace(inst, extend(apply(inst.op, widened(inst.type), operands), inst.type, rule.result, natural(inst.type)));
  }

  void rewriteConversion(Inst& inst) {
    const Id from = module_.typeOf(inst[0]);
    const bool widens = bitWidth(module_, from) < bitWidth(module_, inst.type);
    const Upper reads = inst.is(Op::OpSConvert) ? Upper::Sign : Upper::Zeros;
    Expr value = operand(inst[0], widens ? reads : Upper::Anything);
    if (bitWidth(module_, inst.type) == 64)
      value = reads == Upper::Sign ? value.asSigned() : value.asUnsigned();
    // What was widened with zeros is positive in the new type, whichever its signedness.
    Upper has = Upper::Anything;
    if (widens)
      has = reads == Upper::Zeros ? natural(inst.type) : Upper::Sign;
    e_.replace(inst, extend(convert(value, widened(inst.type)), inst.type, has, natural(inst.type)));
  }

  void rewriteSwitch(Inst& inst) {
    const Id type = module_.typeOf(inst[0]);
    for (uint32_t at = 2; narrow_.has(type) && at < inst.size(); at += 2)
      inst.set(at, extendedBits(inst[at], type, natural(type)));
  }

  Module& module_;
  const EmulatedTypes& narrow_;
  Emitter e_;
};

} // namespace

llvm::Error widenNarrowIntegers(Module& module) {
  const EmulatedTypes narrow(module, 8 | 16);
  if (llvm::Error failure = narrow.check())
    return failure;
  Widening(module, narrow).run();
  return llvm::Error::success();
}

bool hasNarrowIntegers(const ir::Features& features) { return features.hasInt(8) || features.hasInt(16); }

} // namespace weave::passes
