/// A vector becomes an array with the same indices, so loads, stores, access chains, phis, calls and most composite
/// instructions need nothing but the new types. Everything else is done for each component, by `int64.h`.
#include "passes/arithmetic/split_wide_integers.h"

#include "ir/constants.h"
#include "ir/normalize.h"
#include "ir/operands.h"
#include "ir/types.h"
#include "passes/arithmetic/emulated_types.h"
#include "passes/arithmetic/int64.h"
#include "passes/arithmetic/significant_bits.h"
#include "passes/support/emitter.h"

#include <llvm/ADT/DenseMap.h>
#include <llvm/ADT/STLExtras.h>

namespace weave::passes {
namespace {

using namespace ir;
using Components = llvm::ArrayRef<Expr>;

/// Computes one component of the result from those of the operands. `type` is the result's scalar type.
using Rule = Expr (*)(Components x, Id type);

template <Expr (*Function)(Expr)>
Expr unary(Components x, Id) {
  return Function(x[0]);
}

template <Expr (*Function)(Expr, Expr)>
Expr binary(Components x, Id) {
  return Function(x[0], x[1]);
}

/// The comparisons and choices that follow from `Less`.
template <Expr (*Less)(Expr, Expr)>
struct Order {
  static Expr smaller(Expr left, Expr right) { return select(Less(right, left), right, left); }
  static Expr larger(Expr left, Expr right) { return select(Less(left, right), right, left); }

  static Expr less(Components x, Id) { return Less(x[0], x[1]); }
  static Expr greater(Components x, Id) { return Less(x[1], x[0]); }
  static Expr atMost(Components x, Id) { return ~Less(x[1], x[0]); }
  static Expr atLeast(Components x, Id) { return ~Less(x[0], x[1]); }
  static Expr clamp(Components x, Id) { return smaller(larger(x[0], x[1]), x[2]); }
};
using Unsigned = Order<int64::lessUnsigned>;
using Signed = Order<int64::lessSigned>;

template <bool IsSigned>
Expr resize(Components x, Id type) {
  if (x[0].count() == 2)
    return convert(x[0][0], type);
  return int64::extend(IsSigned ? x[0].asSigned() : x[0].asUnsigned());
}

Rule glslRule(uint32_t instruction) {
  switch (instruction) {
  case GLSLstd450SAbs: return unary<int64::absolute>;
  case GLSLstd450SSign: return unary<int64::sign>;
  case GLSLstd450UMin: return binary<Unsigned::smaller>;
  case GLSLstd450UMax: return binary<Unsigned::larger>;
  case GLSLstd450UClamp: return Unsigned::clamp;
  case GLSLstd450SMin: return binary<Signed::smaller>;
  case GLSLstd450SMax: return binary<Signed::larger>;
  case GLSLstd450SClamp: return Signed::clamp;
  default: return nullptr;
  }
}

Rule ruleFor(const Module& module, const Inst& inst) {
  switch (inst.op) {
  case Op::OpSNegate: return unary<int64::negate>;
  case Op::OpIAdd: return binary<int64::add>;
  case Op::OpISub: return binary<int64::subtract>;
  case Op::OpIMul: return binary<int64::multiply>;
  case Op::OpUDiv: return binary<int64::divideUnsigned>;
  case Op::OpSDiv: return binary<int64::divideSigned>;
  case Op::OpUMod: return binary<int64::remainderUnsigned>;
  case Op::OpSRem: return binary<int64::remainderSigned>;

  case Op::OpNot: return [](Components x, Id) { return ~x[0]; };
  case Op::OpBitwiseAnd: return [](Components x, Id) { return x[0] & x[1]; };
  case Op::OpBitwiseOr: return [](Components x, Id) { return x[0] | x[1]; };
  case Op::OpBitwiseXor: return [](Components x, Id) { return x[0] ^ x[1]; };
  case Op::OpShiftLeftLogical: return binary<int64::shiftLeft>;
  case Op::OpShiftRightLogical: return binary<int64::shiftRightLogical>;
  case Op::OpShiftRightArithmetic: return binary<int64::shiftRightArithmetic>;

  case Op::OpIEqual: return binary<int64::equals>;
  case Op::OpINotEqual: return [](Components x, Id) { return ~int64::equals(x[0], x[1]); };
  case Op::OpULessThan: return Unsigned::less;
  case Op::OpULessThanEqual: return Unsigned::atMost;
  case Op::OpUGreaterThan: return Unsigned::greater;
  case Op::OpUGreaterThanEqual: return Unsigned::atLeast;
  case Op::OpSLessThan: return Signed::less;
  case Op::OpSLessThanEqual: return Signed::atMost;
  case Op::OpSGreaterThan: return Signed::greater;
  case Op::OpSGreaterThanEqual: return Signed::atLeast;
  case Op::OpSelect: return [](Components x, Id) { return select(x[0], x[1], x[2]); };

  case Op::OpUConvert: return resize<false>;
  case Op::OpSConvert: return resize<true>;
  case Op::OpConvertUToF: return [](Components x, Id type) { return int64::unsignedToFloat(x[0], type); };
  case Op::OpConvertSToF: return [](Components x, Id type) { return int64::signedToFloat(x[0], type); };
  case Op::OpConvertFToU: return unary<int64::floatToUnsigned>;
  case Op::OpConvertFToS: return unary<int64::floatToSigned>;
  case Op::OpBitcast: return [](Components x, Id type) { return bitcast(x[0], type); };

  case Op::OpExtInst: return module.extSet(inst) == ExtSet::Glsl ? glslRule(inst[1]) : nullptr;
  default: return nullptr;
  }
}

/// The operation on the low words that gives the result of `op`, where all its operands fit a word. OpNop if there is
/// none.
Op forWords(Op op) {
  switch (op) {
  case Op::OpSDiv: return Op::OpUDiv;
  case Op::OpSRem: return Op::OpUMod;
  case Op::OpSLessThan: return Op::OpULessThan;
  case Op::OpSLessThanEqual: return Op::OpULessThanEqual;
  case Op::OpSGreaterThan: return Op::OpUGreaterThan;
  case Op::OpSGreaterThanEqual: return Op::OpUGreaterThanEqual;
  case Op::OpConvertSToF: return Op::OpConvertUToF;
  case Op::OpUDiv:
  case Op::OpUMod:
  case Op::OpIEqual:
  case Op::OpINotEqual:
  case Op::OpULessThan:
  case Op::OpULessThanEqual:
  case Op::OpUGreaterThan:
  case Op::OpUGreaterThanEqual:
  case Op::OpConvertUToF: return op;
  default: return Op::OpNop;
  }
}

/// Whether the low word of the result depends on the low words of the operands alone.
bool keepsToLowWord(Op op) {
  return op == Op::OpIAdd || op == Op::OpIMul || isBetween(op, Op::OpBitwiseOr, Op::OpBitwiseAnd);
}

bool onlyMoves(Op op) {
  switch (op) {
  case Op::OpUndef:
  case Op::OpVariable:
  case Op::OpLoad:
  case Op::OpStore:
  case Op::OpPhi:
  case Op::OpCopyObject:
  case Op::OpCompositeExtract:
  case Op::OpCompositeInsert:
  case Op::OpFunctionCall:
  case Op::OpReturnValue: return true;
  default: return false;
  }
}

/// The subgroup operation `inst` on one pair.
class GroupOperation {
public:
  GroupOperation(Emitter& e, const Inst& inst) : e_(e), inst_(inst) {}

  uint32_t valueIndex() const {
    return isBetween(inst_.op, Op::OpGroupNonUniformIAdd, Op::OpGroupNonUniformLogicalXor) ? 2 : 1;
  }

  Expr on(Expr pair) const {
    switch (inst_.op) {
    case Op::OpGroupNonUniformIAdd: return sum(pair);
    case Op::OpGroupNonUniformUMin:
    case Op::OpGroupNonUniformSMin: return extreme(pair, Op::OpGroupNonUniformUMin, UINT32_MAX);
    case Op::OpGroupNonUniformUMax:
    case Op::OpGroupNonUniformSMax: return extreme(pair, Op::OpGroupNonUniformUMax, 0);
    default: return as(inst_.op, pair);
    }
  }

private:
  Expr as(Op op, Expr value) const {
    Exprs operands;
    for (uint32_t index = 0; index < inst_.size(); ++index)
      operands.push_back(index == valueIndex() ? value : e_.literal(inst_[index]));
    return apply(op, value.type(), operands);
  }

  /// The low word is added in halves, whose sums over at most 128 invocations cannot overflow.
  Expr sum(Expr pair) const {
    const Expr sums = as(inst_.op, vector({pair[0] & 0xffff, pair[0] >> 16, pair[1]}));
    const Expr middle = sums[1] + (sums[0] >> 16);
    return int64::make((sums[0] & 0xffff) | middle << 16, sums[2] + (middle >> 16));
  }

  /// The low word comes from those invocations whose high word won.
  Expr extreme(Expr pair, Op forLowWord, uint32_t identity) const {
    const Expr high = as(inst_.op, pair[1]);
    return int64::make(as(forLowWord, select(equal(pair[1], high), pair[0], e_.u32(identity))), high);
  }

  Emitter& e_;
  const Inst& inst_;
};

class Splitting {
public:
  Splitting(Module& module, const EmulatedTypes& wide)
      : module_(module), wide_(wide), uses_(module), bits_(module, uses_), e_(module) {}

  llvm::Error run() {
    e_.forEachInst([&](Inst& inst) {
      if (!onlyMoves(inst.op) && wide_.touches(inst))
        rewrite(inst);
    });
    rewriteGlobals();
    e_.finish();
    mergeDuplicateTypes(module_);
    module_.removeCapability(spv::Capability::Int64);
    module_.removeCapability(spv::Capability::Int64Atomics);
    return std::move(failure_);
  }

private:
  Id split(Id type) {
    if (!wide_.has(type))
      return type;
    const Id pair = vectorType(module_, intType(module_), 2);
    return isVector(module_, type) ? arrayType(module_, pair, componentCount(module_, type)) : pair;
  }

  Expr whole(Id id) {
    const Id type = module_.typeOf(id);
    if (const std::optional<uint64_t> bits = constantValue(module_, id); bits && wide_.has(type))
      return int64::constant(e_, *bits);
    const Expr value = e_.view(id, split(type));
    return bits_.fitsWord(id) ? int64::extend(value[0]) : value;
  }

  uint32_t count(Id id) const { return componentCount(module_, module_.typeOf(id)); }

  /// A scalar stands for each component.
  Expr component(Id id, uint32_t index) { return count(id) > 1 ? whole(id)[index] : whole(id); }

  Exprs components(Words ids) {
    Exprs all;
    for (const Id id : ids)
      for (uint32_t index = 0; index < count(id); ++index)
        all.push_back(component(id, index));
    return all;
  }

  /// For an index or a coordinate, which is out of range if it needs more than its low word.
  Expr truncated(Id id) {
    const Id type = module_.typeOf(id);
    if (!wide_.has(type))
      return whole(id);
    Exprs words;
    for (const Expr pair : components({id}))
      words.push_back(bitcast(pair[0], intType(module_, 32, isSigned(module_, type))));
    return vector(words);
  }

  void replaceComponents(Inst& inst, llvm::function_ref<Expr(uint32_t index)> compute) {
    const Id type = split(inst.type);
    e_.replace(inst, isVector(module_, inst.type) ? generate(module_, type, compute) : compute(0));
  }

  void rewrite(Inst& inst) {
    const bool converts = inst.is(Op::OpBitcast) || inst.is(Op::OpUConvert) || inst.is(Op::OpSConvert);
    if (converts && split(inst.type) == split(module_.typeOf(inst[0])))
      return e_.replace(inst, whole(inst[0]));
    if (rewriteOnWords(inst) || rewriteMultiplyAdd(inst))
      return;
    if (const Rule rule = ruleFor(module_, inst))
      return rewriteByRule(inst, rule);
    if (isBetween(inst.op, Op::OpGroupNonUniformBroadcast, Op::OpGroupNonUniformQuadSwap)) {
      const GroupOperation operation(e_, inst);
      return replaceComponents(inst,
                               [&](uint32_t at) { return operation.on(component(inst[operation.valueIndex()], at)); });
    }
    if (!rewriteVectorOperation(inst))
      rewriteOther(inst);
  }

  bool rewriteOnWords(Inst& inst) {
    const auto fitsWord = [&](Id id) { return bits_.fitsWord(id); };
    const Op op = keepsToLowWord(inst.op) ? inst.op : forWords(inst.op);
    if (op == Op::OpNop || !(keepsToLowWord(op) ? fitsWord(inst.id) : llvm::all_of(inst.operands(), fitsWord)))
      return false;
    Exprs words;
    for (const Id id : inst.operands())
      words.push_back(whole(id)[0]);
    e_.replace(inst,
               wide_.has(inst.type) ? int64::extend(apply(op, intType(module_), words)) : apply(op, inst.type, words));
    return true;
  }

  /// Leaves a product that only a sum in its block needs, and computes both when that sum comes.
  bool rewriteMultiplyAdd(Inst& inst) {
    if (inst.is(Op::OpIMul) && count(inst.id) == 1 && uses_.of(inst.id).size() == 1) {
      const Inst& sum = *uses_.of(inst.id).front();
      return sum.is(Op::OpIAdd) && sum.block() == inst.block() && sum[0] != sum[1] && !bits_.fitsWord(sum.id) &&
             products_.try_emplace(sum.id, &inst).second;
    }
    Inst* product = products_.lookup(inst.id);
    if (!product)
      return false;
    const Exprs x = components({(*product)[0], (*product)[1], inst[inst[0] == product->id ? 1 : 0]});
    e_.replace(inst, int64::multiplyAdd(x[0], x[1], x[2]));
    module_.erase(*product);
    return true;
  }

  void rewriteByRule(Inst& inst, Rule rule) {
    const Id scalar = split(scalarOf(module_, inst.type).id);
    replaceComponents(inst, [&](uint32_t index) {
      Exprs operands;
      for (const Id id : inst.operands(inst.is(Op::OpExtInst) ? 2 : 0))
        operands.push_back(component(id, index));
      return rule(operands, scalar);
    });
  }

  bool rewriteVectorOperation(Inst& inst) {
    if (!wide_.has(inst.type))
      return inst.is(Op::OpCompositeConstruct);
    switch (inst.op) {
    case Op::OpCompositeConstruct: e_.replace(inst, construct(split(inst.type), components(inst.operands()))); break;
    case Op::OpVectorShuffle: {
      const Exprs both = components({inst[0], inst[1]});
      // An index past the end leaves the component undefined.
      replaceComponents(inst,
                        [&](uint32_t index) { return both[inst[2 + index] < both.size() ? inst[2 + index] : 0]; });
      break;
    }
    case Op::OpVectorExtractDynamic: {
      const Expr wanted = truncated(inst[1]);
      Expr chosen = component(inst[0], 0);
      for (uint32_t index = 1; index < count(inst[0]); ++index)
        chosen = select(equal(wanted, index), component(inst[0], index), chosen);
      e_.replace(inst, chosen);
      break;
    }
    case Op::OpVectorInsertDynamic: {
      const Expr wanted = truncated(inst[2]);
      replaceComponents(inst, [&](uint32_t index) {
        return select(equal(wanted, index), whole(inst[1]), component(inst[0], index));
      });
      break;
    }
    default: return false;
    }
    return true;
  }

  /// Access chains, images and the like take integers of any width, and have no use for more than 32 bits.
  void rewriteOther(Inst& inst) {
    if (inst.is(Op::OpExtInst) && module_.extSet(inst) != ExtSet::Glsl && !wide_.has(inst.type))
      return;
    const bool isQuery = isBetween(inst.op, Op::OpImageQuerySizeLod, Op::OpImageQuerySamples);
    const bool takesIndices = isBetween(inst.op, Op::OpImageTexelPointer, Op::OpInBoundsPtrAccessChain) ||
                              isBetween(inst.op, Op::OpVectorExtractDynamic, Op::OpVectorInsertDynamic) ||
                              isBetween(inst.op, Op::OpImageSampleImplicitLod, Op::OpImageQuerySamples);
    if (!takesIndices || (wide_.has(inst.type) && !isQuery)) {
      failure_ = llvm::joinErrors(std::move(failure_),
                                  error(inst, "cannot emulate the 64-bit integers of " + std::string(opName(inst.op)))
                                      .help("use 32-bit integers here"));
      return;
    }
    forEachIdIndex(module_, inst, [&](uint32_t index) {
      if (wide_.has(module_.typeOf(inst[index])))
        inst.set(index, e_.emit(truncated(inst[index])));
    });
    if (!wide_.has(inst.type))
      return;
    Exprs operands;
    for (const Id id : inst.operands())
      operands.push_back(e_.literal(id));
    const Expr sizes = apply(inst.op, vectorType(module_, intType(module_), count(inst.id)), operands);
    replaceComponents(inst, [&](uint32_t index) { return int64::extend(sizes[index]); });
  }

  void rewriteGlobals() {
    // First, while the lengths are still numbers.
    for (Inst& inst : module_.globals) {
      if (!inst.is(Op::OpTypeArray) || !wide_.has(module_.typeOf(inst[1])))
        continue;
      inst.set(1, u32Constant(module_, elementCount(module_, inst.id).value_or(1)));
    }
    for (Inst& inst : module_.globals) {
      if (wide_.has(inst.id))
        e_.replaceGlobal(inst, split(inst.id));
      else if (inst.is(Op::OpConstant) && wide_.has(inst.type))
        module_.rewrite(inst, Op::OpConstantComposite, {u32Constant(module_, inst[0]), u32Constant(module_, inst[1])});
    }
  }

  Module& module_;
  const EmulatedTypes& wide_;
  const Uses uses_;
  const SignificantBits bits_;
  /// For a sum, the product that is computed as part of it.
  llvm::DenseMap<Id, Inst*> products_;
  Emitter e_;
  llvm::Error failure_ = llvm::Error::success();
};

} // namespace

llvm::Error splitWideIntegers(Module& module) {
  // A bitcast to a pair is told by its type's id.
  mergeDuplicateTypes(module);
  const EmulatedTypes wide(module, 64);
  if (llvm::Error failure = wide.check())
    return failure;
  return Splitting(module, wide).run();
}

bool hasWideIntegers(const ir::Features& features) { return features.hasInt(64); }

} // namespace weave::passes
