#include "passes/extensions/vendor_operations.h"

#include "ir/extension_ops.h"
#include "ir/types.h"
#include "passes/checks/check_number_types.h"
#include "passes/stages/lower_built_ins.h"

#include <llvm/ADT/STLExtras.h>

namespace weave::passes {
namespace {

using namespace ir;

/// The operands of an instruction, and the type of its result.
struct Call {
  Emitter& e;
  Exprs x;
  Id type;

  Expr group(Op op, Id result, llvm::ArrayRef<Expr> operands) const {
    requireGroupOperation(e.module, op);
    Exprs all{e.u32(word(spv::Scope::Subgroup))};
    llvm::append_range(all, operands);
    return apply(op, result, all);
  }
  Expr shuffle(Expr value, Expr from) const { return group(Op::OpGroupNonUniformShuffle, value.type(), {value, from}); }
  Expr ballot(Expr predicate) const { return group(Op::OpGroupNonUniformBallot, ballotType(), {predicate}); }
  Id ballotType() const { return vectorType(e.module, intType(e.module), 4); }

  Expr input(spv::BuiltIn builtIn, std::string_view name) const {
    requireGroupOperation(e.module, Op::OpGroupNonUniformElect);
    const Id variable = builtInInput(e.module, builtIn, intType(e.module), name);
    return apply(Op::OpLoad, pointee(e.module, e.module.typeOf(variable)), {e.value(variable)}).asUnsigned();
  }
  Expr lane() const { return input(spv::BuiltIn::SubgroupLocalInvocationId, "subgroup_invocation_id"); }
  Expr size() const { return input(spv::BuiltIn::SubgroupSize, "subgroup_size"); }
};

template <GLSLstd450 Pick>
Expr ofThree(const Call& c) {
  return glsl(Pick, {glsl(Pick, {c.x[0], c.x[1]}, c.type), c.x[2]});
}

template <GLSLstd450 Min, GLSLstd450 Max>
Expr median(const Call& c) {
  const Expr upper = glsl(Min, {glsl(Max, {c.x[0], c.x[1]}, c.type), c.x[2]});
  return glsl(Max, {glsl(Min, {c.x[0], c.x[1]}, c.type), upper});
}

/// Chooses by the direction's major axis. Ties go to z, and then to y, as in Vulkan's choice of a face.
Expr byAxis(Expr direction, Expr forX, Expr forY, Expr forZ) {
  const Expr size = glsl(GLSLstd450FAbs, {direction});
  return select(size[2] >= max(size[0], size[1]), forZ, select(size[1] >= size[0], forY, forX));
}

Expr cubeFaceIndex(const Call& c) {
  const Expr d = c.x[0];
  const auto face = [&](uint32_t axis) {
    return select(d[axis] < 0, d[0].withValue(2.0 * axis + 1), d[0].withValue(2.0 * axis));
  };
  return byAxis(d, face(0), face(1), face(2));
}

Expr cubeFaceCoordinate(const Call& c) {
  const Expr x = c.x[0][0];
  const Expr y = c.x[0][1];
  const Expr z = c.x[0][2];
  const auto flipped = [](Expr value, Expr by) { return select(by < 0, -value, value); };
  const Expr s = byAxis(c.x[0], flipped(-z, x), x, flipped(x, z));
  const Expr t = byAxis(c.x[0], -y, flipped(z, y), -y);
  const Expr side = glsl(GLSLstd450FAbs, {byAxis(c.x[0], x, y, z)}) * 2;
  return vector({s / side + x.withValue(0.5), t / side + x.withValue(0.5)});
}

/// AMD's swizzles read 0 from an inactive invocation.
Expr swizzle(const Call& c, Expr from) {
  const Id flag = boolType(c.e.module);
  const Expr isActive = c.group(Op::OpGroupNonUniformBallotBitExtract, flag, {c.ballot(c.e.constant(flag, 1)), from});
  return select(isActive, c.shuffle(c.x[0], from), c.x[0].withBits(0));
}

Expr swizzleInQuad(const Call& c) {
  const Expr lane = c.lane();
  return swizzle(c, (lane & ~3U) + apply(Op::OpVectorExtractDynamic, lane.type(), {c.x[1].asUnsigned(), lane & 3}));
}

Expr swizzleMasked(const Call& c) {
  const Expr masks = c.x[1].asUnsigned();
  return swizzle(c, ((c.lane() & (masks[0] | ~31U)) | (masks[1] & 31)) ^ (masks[2] & 31));
}

Expr writeInvocation(const Call& c) { return select(equal(c.lane(), c.x[2].asUnsigned()), c.x[1], c.x[0]); }

Expr countLowerLanes(const Call& c) {
  const Expr mask = c.x[0].asUnsigned();
  const Expr zero = c.e.u32(0);
  const Expr words = vector({mask.resized(32), mask.width() > 32 ? (mask >> 32).resized(32) : zero, zero, zero});
  return c.group(Op::OpGroupNonUniformBallotBitCount, zero.type(),
                 {c.e.literal(word(spv::GroupOperation::ExclusiveScan)), words});
}

/// Reads from two subgroups' worth of values, `low` and then `high`.
Expr shuffleOfTwo(const Call& c, Expr low, Expr high, Expr index) {
  const Expr size = c.size();
  const Expr from = index & (size - 1);
  return select(index < size, c.shuffle(low, from), c.shuffle(high, from));
}

Expr shuffleDown(const Call& c) { return shuffleOfTwo(c, c.x[0], c.x[1], c.lane() + c.x[2].asUnsigned()); }
Expr shuffleUp(const Call& c) { return shuffleOfTwo(c, c.x[0], c.x[1], c.lane() + c.size() - c.x[2].asUnsigned()); }

template <bool All>
Expr quadVote(const Call& c) {
  Expr vote = c.x[0];
  for (const uint32_t direction : {0, 1}) {
    const Expr other = c.group(Op::OpGroupNonUniformQuadSwap, vote.type(), {vote, c.e.u32(direction)});
    vote = All ? vote & other : vote | other;
  }
  return vote;
}

/// Each invocation in turn asks which others have its value. A NaN is in a partition of its own.
Expr partition(const Call& c) {
  return c.e.call("subgroup_partition", {c.x[0], c.lane(), c.size()}, [&](auto x) {
    return c.e.loop(x[2], {c.e.constant(c.ballotType(), 0)}, [&](Expr asker, auto found) {
      const Expr asks = equal(asker, x[1]);
      return Exprs{select(asks, c.ballot(asks | all(equal(x[0], c.shuffle(x[0], asker)))), found[0])};
    })[0];
  });
}

Expr mixedDot(const Call& c) {
  const Id single = floatType(c.e.module);
  const auto widen = [&](Expr value) {
    return value.width() == 32 ? value : apply(Op::OpFConvert, vectorType(c.e.module, single, value.count()), {value});
  };
  const Expr sum = apply(Op::OpDot, single, {widen(c.x[0]), widen(c.x[1])}) + widen(c.x[2]);
  return c.type == single ? sum : apply(Op::OpFConvert, c.type, {sum});
}

struct Rule {
  /// An opcode, or else an instruction of a set.
  Op op;
  std::string_view set;
  uint32_t instruction;
  /// For each operand, its number of components, or `=` for as many as the result has, or `*` for any.
  std::string_view operands;
  Expr (*expand)(const Call&);
};

constexpr std::string_view kMinMax = "SPV_AMD_shader_trinary_minmax";
constexpr std::string_view kGcn = "SPV_AMD_gcn_shader";
constexpr std::string_view kBallot = "SPV_AMD_shader_ballot";

constexpr Rule kRules[] = {
    {Op::OpExtInst, kMinMax, 1, "===", ofThree<GLSLstd450FMin>},
    {Op::OpExtInst, kMinMax, 2, "===", ofThree<GLSLstd450UMin>},
    {Op::OpExtInst, kMinMax, 3, "===", ofThree<GLSLstd450SMin>},
    {Op::OpExtInst, kMinMax, 4, "===", ofThree<GLSLstd450FMax>},
    {Op::OpExtInst, kMinMax, 5, "===", ofThree<GLSLstd450UMax>},
    {Op::OpExtInst, kMinMax, 6, "===", ofThree<GLSLstd450SMax>},
    {Op::OpExtInst, kMinMax, 7, "===", median<GLSLstd450FMin, GLSLstd450FMax>},
    {Op::OpExtInst, kMinMax, 8, "===", median<GLSLstd450UMin, GLSLstd450UMax>},
    {Op::OpExtInst, kMinMax, 9, "===", median<GLSLstd450SMin, GLSLstd450SMax>},
    {Op::OpExtInst, kGcn, 1, "3", cubeFaceIndex},
    {Op::OpExtInst, kGcn, 2, "3", cubeFaceCoordinate},
    {Op::OpExtInst, kBallot, 1, "=4", swizzleInQuad},
    {Op::OpExtInst, kBallot, 2, "=3", swizzleMasked},
    {Op::OpExtInst, kBallot, 3, "==1", writeInvocation},
    {Op::OpExtInst, kBallot, 4, "1", countLowerLanes},

    {Op::OpSubgroupShuffleINTEL, "", 0, "=1", [](const Call& c) { return c.shuffle(c.x[0], c.x[1]); }},
    {Op::OpSubgroupShuffleXorINTEL, "", 0, "=1",
     [](const Call& c) { return c.shuffle(c.x[0], c.lane() ^ c.x[1].asUnsigned()); }},
    {Op::OpSubgroupShuffleDownINTEL, "", 0, "==1", shuffleDown},
    {Op::OpSubgroupShuffleUpINTEL, "", 0, "==1", shuffleUp},
    {kOpGroupNonUniformQuadAll, "", 0, "1", quadVote<true>},
    {kOpGroupNonUniformQuadAny, "", 0, "1", quadVote<false>},
    {Op::OpGroupNonUniformPartitionNV, "", 0, "*", partition},
    {kOpFDot2MixAcc32, "", 0, "221", mixedDot},
    {kOpFDot2MixAcc16, "", 0, "221", mixedDot},
};

const Rule* findRule(const Module& module, const Inst& inst) {
  if (inst.op <= Op::OpPtrDiff && module.extSet(inst) != ExtSet::Vendor)
    return nullptr;
  const auto* found = llvm::find_if(kRules, [&](const Rule& rule) {
    return inst.is(rule.op) &&
           (rule.set.empty() || (rule.instruction == inst[1] && rule.set == module.def(inst[0]).string(0)));
  });
  return found == std::end(kRules) ? nullptr : found;
}

bool isNumbers(const Module& module, Id type) { return isScalar(module, type) || isVector(module, type); }

} // namespace

void lowerVendorOperation(Emitter& e, Inst& inst) {
  const Module& module = e.module;
  const Rule* rule = findRule(module, inst);
  const Words operands = inst.operands(inst.is(Op::OpExtInst) ? 2 : 0);
  if (!rule || operands.size() != rule->operands.size() || !isNumbers(module, inst.type) ||
      !hasOrdinaryTypes(module, inst))
    return;
  Call call{e, {}, inst.type};
  for (const auto [id, shape] : llvm::zip(operands, rule->operands)) {
    const Expr operand = call.x.emplace_back(e.value(id));
    const uint32_t count = shape == '=' ? componentCount(module, inst.type) : shape - '0';
    if (!isNumbers(module, operand.type()) || (shape != '*' && operand.count() != count))
      return;
  }
  const Expr result = rule->expand(call);
  e.replace(inst, isInt(module, inst.type) && isInt(module, result.type()) ? convert(result, inst.type) : result);
}

bool hasVendorOperations(const Features& features) {
  return features.has(ExtSet::Vendor) ||
         llvm::any_of(kRules, [&](const Rule& rule) { return rule.set.empty() && features.has(rule.op); });
}

void requireGroupOperation(Module& module, Op op) {
  using enum spv::Capability;
  // Each capability's last opcode.
  constexpr std::pair<Op, spv::Capability> kRuns[] = {
      {Op::OpGroupNonUniformElect, GroupNonUniform},
      {Op::OpGroupNonUniformAllEqual, GroupNonUniformVote},
      {Op::OpGroupNonUniformBallotFindMSB, GroupNonUniformBallot},
      {Op::OpGroupNonUniformShuffleXor, GroupNonUniformShuffle},
      {Op::OpGroupNonUniformShuffleDown, GroupNonUniformShuffleRelative},
      {Op::OpGroupNonUniformLogicalXor, GroupNonUniformArithmetic},
      {Op::OpGroupNonUniformQuadSwap, GroupNonUniformQuad},
  };
  if (!isBetween(op, Op::OpGroupNonUniformElect, Op::OpGroupNonUniformQuadSwap))
    return;
  module.version = std::max(module.version, version(1, 3));
  module.addCapability(llvm::find_if(kRuns, [&](const auto& run) { return op <= run.first; })->second);
}

} // namespace weave::passes
