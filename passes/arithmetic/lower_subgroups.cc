#include "passes/arithmetic/lower_subgroups.h"

#include "ir/analysis/entry_points.h"
#include "ir/constants.h"
#include "ir/decorations.h"
#include "ir/types.h"
#include "passes/checks/check_number_types.h"
#include "passes/support/emitter.h"

#include <llvm/ADT/DenseSet.h>
#include <llvm/ADT/STLExtras.h>
#include <llvm/Support/MathExtras.h>

#include <limits>

namespace weave::passes {
namespace {

using namespace ir;
using namespace target;
using spv::GroupOperation;

constexpr uint64_t kLargestSubgroup = 128;
constexpr uint64_t kQuad = 4;

/// SPV_KHR_shader_ballot and SPV_KHR_subgroup_vote, which differ from these only by having no scope.
constexpr std::pair<Op, Op> kPredecessors[] = {
    {Op::OpSubgroupBallotKHR, Op::OpGroupNonUniformBallot},
    {Op::OpSubgroupFirstInvocationKHR, Op::OpGroupNonUniformBroadcastFirst},
    {Op::OpSubgroupAllKHR, Op::OpGroupNonUniformAll},
    {Op::OpSubgroupAnyKHR, Op::OpGroupNonUniformAny},
    {Op::OpSubgroupAllEqualKHR, Op::OpGroupNonUniformAllEqual},
    {Op::OpSubgroupReadInvocationKHR, Op::OpGroupNonUniformShuffle},
};

enum class Identity : uint8_t { Zero, One, AllOnes, Largest, Smallest };

struct Fold {
  Op op;
  /// Names the helper.
  std::string_view name;
  Identity identity;
  Expr (*combine)(Expr, Expr);
};

constexpr auto kAdd = [](Expr a, Expr b) { return a + b; };
constexpr auto kMultiply = [](Expr a, Expr b) { return a * b; };
constexpr auto kMin = [](Expr a, Expr b) { return a.isFloat() ? glsl(GLSLstd450NMin, {a, b}) : min(a, b); };
constexpr auto kMax = [](Expr a, Expr b) { return a.isFloat() ? glsl(GLSLstd450NMax, {a, b}) : max(a, b); };

/// In the order of the opcodes.
constexpr Fold kFolds[] = {
    {Op::OpGroupNonUniformIAdd, "add", Identity::Zero, kAdd},
    {Op::OpGroupNonUniformFAdd, "add", Identity::Zero, kAdd},
    {Op::OpGroupNonUniformIMul, "mul", Identity::One, kMultiply},
    {Op::OpGroupNonUniformFMul, "mul", Identity::One, kMultiply},
    {Op::OpGroupNonUniformSMin, "min", Identity::Largest, kMin},
    {Op::OpGroupNonUniformUMin, "min", Identity::Largest, kMin},
    {Op::OpGroupNonUniformFMin, "min", Identity::Largest, kMin},
    {Op::OpGroupNonUniformSMax, "max", Identity::Smallest, kMax},
    {Op::OpGroupNonUniformUMax, "max", Identity::Smallest, kMax},
    {Op::OpGroupNonUniformFMax, "max", Identity::Smallest, kMax},
    {Op::OpGroupNonUniformBitwiseAnd, "and", Identity::AllOnes, [](Expr a, Expr b) { return a & b; }},
    {Op::OpGroupNonUniformBitwiseOr, "or", Identity::Zero, [](Expr a, Expr b) { return a | b; }},
    {Op::OpGroupNonUniformBitwiseXor, "xor", Identity::Zero, [](Expr a, Expr b) { return a ^ b; }},
};

bool isPartitioned(GroupOperation operation) {
  return operation >= GroupOperation::PartitionedReduceNV && operation <= GroupOperation::PartitionedExclusiveScanNV;
}

/// The reduction or scan that a partitioned operation does in each partition.
GroupOperation withinPartition(GroupOperation operation) {
  return static_cast<GroupOperation>(word(operation) - word(GroupOperation::PartitionedReduceNV));
}

bool isFold(Op op) { return isBetween(op, Op::OpGroupNonUniformIAdd, Op::OpGroupNonUniformLogicalXor); }

/// A logical operation is the bitwise one on 0 and 1.
const Fold& foldOf(Op op) {
  const bool isLogical = isBetween(op, Op::OpGroupNonUniformLogicalAnd, Op::OpGroupNonUniformLogicalXor);
  return kFolds[word(op) - word(Op::OpGroupNonUniformIAdd) - (isLogical ? 3 : 0)];
}

Expr identityOf(const Fold& fold, Expr like) {
  constexpr double kInfinity = std::numeric_limits<double>::infinity();
  switch (fold.identity) {
  case Identity::Zero: return like.withValue(0);
  case Identity::One: return like.withValue(1);
  case Identity::AllOnes: break;
  case Identity::Largest:
    if (like.isFloat())
      return like.withValue(kInfinity);
    return like.withBits(like.isSigned() ? llvm::maxIntN(like.width()) : UINT64_MAX);
  case Identity::Smallest:
    return like.isFloat() ? like.withValue(-kInfinity)
                          : like.withBits(like.isSigned() ? llvm::minIntN(like.width()) : 0);
  }
  return like.withBits(UINT64_MAX);
}

bool hasFold(const Module& module, const Inst& inst, Target target) {
  const auto operation = inst.as<GroupOperation>(1);
  if (inst.is(Op::OpGroupNonUniformIMul) && bitWidth(module, inst.type) == 64 && !target.has(Capability::Int64))
    return false;
  return operation == GroupOperation::Reduce ||
         ((operation == GroupOperation::InclusiveScan || operation == GroupOperation::ExclusiveScan) &&
          isBetween(inst.op, Op::OpGroupNonUniformIAdd, Op::OpGroupNonUniformFMul));
}

bool isSubgroupOperation(Op op) {
  return isBetween(op, Op::OpGroupNonUniformElect, Op::OpGroupNonUniformQuadSwap) ||
         isBetween(op, Op::OpSubgroupBallotKHR, Op::OpSubgroupFirstInvocationKHR) ||
         isBetween(op, Op::OpSubgroupAllKHR, Op::OpSubgroupReadInvocationKHR);
}

/// The module's one variable for a built-in u32 input.
class BuiltInInput {
public:
  BuiltInInput(Module& module, spv::BuiltIn builtIn, std::string_view name)
      : module_(module), builtIn_(builtIn), name_(name) {}

  Expr load(Emitter& e) {
    if (!variable_)
      variable_ = findOrAdd(e);
    const Id type = pointee(module_, module_.typeOf(variable_));
    return apply(Op::OpLoad, type, {e.value(variable_)}).asUnsigned();
  }

  /// After the replacements, which may have listed the variable twice in an interface.
  void finish() {
    for (Inst& entry : module_.entryPoints) {
      bool listed = false;
      for (size_t at = EntryPoint{entry}.firstInterfaceIndex(); variable_ && at < entry.size(); ++at)
        if (entry[at] == variable_ && std::exchange(listed, true))
          entry.removeOperands(at--, 1);
    }
  }

private:
  /// An entry point may have a built-in only once, so if each has a variable of its own they must share one.
  Id findOrAdd(Emitter& e) {
    Id found = 0;
    for (Inst& inst : module_.globals) {
      if (!inst.is(Op::OpVariable) || decorationValue(module_, inst.id, spv::Decoration::BuiltIn) != word(builtIn_))
        continue;
      if (!found)
        found = inst.id;
      else if (inst.type == module_.typeOf(found))
        e.replaceGlobal(inst, found);
    }
    if (!found) {
      found = addGlobalVariable(module_, spv::StorageClass::Input, intType(module_)).id;
      decorate(module_, found, spv::Decoration::BuiltIn, {word(builtIn_)});
      setName(module_, found, name_);
    }
    if (llvm::any_of(module_.entryPoints,
                     [](Inst& entry) { return EntryPoint{entry}.model() == spv::ExecutionModel::Fragment; }))
      decorate(module_, found, spv::Decoration::Flat);
    return found;
  }

  Module& module_;
  spv::BuiltIn builtIn_;
  std::string_view name_;
  Id variable_ = 0;
};

class Lowering {
public:
  Lowering(Module& module, Target target) : module_(module), target_(target), e_(module) {}

  void run() {
    e_.forEachInst([&](Inst& inst) {
      if (!needsSubgroupLowering(module_, inst, target_))
        return;
      modernize(inst);
      if (needsSubgroupLowering(module_, inst, target_))
        lower(inst);
    });
    e_.finish();
    lane_.finish();
    size_.finish();
    completeInterfaces(module_);
  }

private:
  void require(spv::Capability capability) {
    module_.version = std::max(module_.version, version(1, 3));
    module_.addCapability(capability);
  }

  void modernize(Inst& inst) {
    const auto* row = llvm::find_if(kPredecessors, [&](const auto& pair) { return inst.is(pair.first); });
    if (row == std::end(kPredecessors))
      return;
    llvm::SmallVector<Id, 3> operands{u32Constant(module_, word(spv::Scope::Subgroup))};
    llvm::append_range(operands, inst.operands());
    module_.rewrite(inst, row->second, operands);
    requireFor(inst.op);
  }

  void requireFor(Op op) {
    if (isBetween(op, Op::OpGroupNonUniformAll, Op::OpGroupNonUniformAllEqual))
      require(spv::Capability::GroupNonUniformVote);
    else if (isBetween(op, Op::OpGroupNonUniformBroadcast, Op::OpGroupNonUniformBallot))
      require(spv::Capability::GroupNonUniformBallot);
    else if (op == Op::OpGroupNonUniformShuffle)
      require(spv::Capability::GroupNonUniformShuffle);
  }

  Expr group(Op op, Id type, llvm::ArrayRef<Expr> operands) {
    requireFor(op);
    Exprs all{e_.u32(word(spv::Scope::Subgroup))};
    llvm::append_range(all, operands);
    return apply(op, type, all);
  }

  Expr lane() { return lane_.load(e_); }
  Expr size() { return size_.load(e_); }
  Expr index(const Inst& inst, uint32_t at) { return e_.operand(inst, at).asUnsigned().resized(32); }
  Expr shuffle(Expr value, Expr from) { return group(Op::OpGroupNonUniformShuffle, value.type(), {value, from}); }

  /// WGSL moves and combines numbers only.
  static Expr throughNumbers(Expr value, llvm::function_ref<Expr(Expr)> operation) {
    if (!value.isBool())
      return operation(value);
    return notEqual(operation(fromBool(value, intsLike(value, 32))), 0);
  }

  void lower(Inst& inst) { e_.replace(inst, isFold(inst.op) ? lowerFold(inst) : lowerOther(inst)); }

  Expr lowerOther(const Inst& inst) {
    switch (inst.op) {
    case Op::OpGroupNonUniformAllEqual: return allEqual(e_.operand(inst, 1));
    case Op::OpGroupNonUniformInverseBallot: return hasBit(e_.operand(inst, 1).asUnsigned(), lane());
    case Op::OpGroupNonUniformBallotBitExtract: return hasBit(e_.operand(inst, 1).asUnsigned(), index(inst, 2));
    case Op::OpGroupNonUniformBallotBitCount:
      return convert(countBits(e_.operand(inst, 2).asUnsigned(), scanEnd(inst.as<GroupOperation>(1))), inst.type);
    case Op::OpGroupNonUniformBallotFindLSB:
    case Op::OpGroupNonUniformBallotFindMSB: return convert(findBit(inst), inst.type);
    default: return throughNumbers(e_.operand(inst, 1), [&](Expr value) { return move(inst, value); });
    }
  }

  Expr allEqual(Expr value) {
    const Expr first = throughNumbers(
        value, [&](Expr number) { return group(Op::OpGroupNonUniformBroadcastFirst, number.type(), {number}); });
    return group(Op::OpGroupNonUniformAll, boolType(module_), {all(equal(value, first))});
  }

  /// A broadcast, a shuffle or a rotation.
  Expr move(const Inst& inst, Expr value) {
    if (inst.is(Op::OpGroupNonUniformBroadcastFirst))
      return group(inst.op, value.type(), {value});
    const Expr operand = index(inst, 2);
    if (inst.is(Op::OpGroupNonUniformRotateKHR)) {
      const Expr own = lane();
      const Expr within = (inst.size() > 3 ? index(inst, 3) : size()) - 1;
      return shuffle(value, ((own + operand) & within) | (own & ~within));
    }
    const uint64_t bound = inst.is(Op::OpGroupNonUniformQuadBroadcast) ? kQuad : kLargestSubgroup;
    if (operand.constant().value_or(bound) < bound || inst.is(Op::OpGroupNonUniformQuadSwap))
      return group(inst.op, value.type(), {value, operand});
    switch (inst.op) {
    case Op::OpGroupNonUniformShuffleXor: return shuffle(value, lane() ^ operand);
    case Op::OpGroupNonUniformShuffleUp: return shuffle(value, lane() - operand);
    case Op::OpGroupNonUniformShuffleDown: return shuffle(value, lane() + operand);
    case Op::OpGroupNonUniformQuadBroadcast: return shuffle(value, (lane() & ~(kQuad - 1)) + operand);
    default: return shuffle(value, operand);
    }
  }

  Expr hasBit(Expr ballot, Expr position) {
    const Expr chunk = apply(Op::OpVectorExtractDynamic, position.type(), {ballot, position >> 5});
    return notEqual((chunk >> (position & 31)) & 1, 0);
  }

  /// The first invocation that a reduction or a scan leaves out.
  Expr scanEnd(GroupOperation operation) {
    if (operation == GroupOperation::InclusiveScan)
      return lane() + 1;
    return operation == GroupOperation::ExclusiveScan ? lane() : size();
  }

  /// The words of `ballot` without the bits from `end` on.
  Expr bitsBelow(Expr ballot, Expr end) {
    return e_.call("ballot_below", {ballot, end}, [&](auto x) {
      return generate(module_, x[0].type(), [&](uint32_t at) {
        const Expr kept = at == 0 ? min(x[1], 32) : min(max(x[1], 32 * at) - 32 * at, 32);
        return apply(Op::OpBitFieldUExtract, x[1].type(), {x[0][at], e_.u32(0), kept});
      });
    });
  }

  Expr countBits(Expr ballot, Expr end) {
    const Expr counts = apply(Op::OpBitCount, ballot.type(), {bitsBelow(ballot, end)});
    return counts[0] + counts[1] + counts[2] + counts[3];
  }

  /// A word without a bit gives -1, which stays so when the word's position is added with `|`. That is the largest
  /// unsigned number, and less than any position as a signed one.
  Expr findBit(const Inst& inst) {
    const bool lowest = inst.is(Op::OpGroupNonUniformBallotFindLSB);
    const Expr ballot = bitsBelow(e_.operand(inst, 1).asUnsigned(), size());
    const Expr found = glsl(lowest ? GLSLstd450FindILsb : GLSLstd450FindUMsb, {ballot}, intsLike(ballot, 32, !lowest));
    Expr best = found[0];
    for (uint32_t at = 1; at < ballot.count(); ++at)
      best = lowest ? min(best, found[at] | 32 * at) : max(best, found[at] | 32 * at);
    return best;
  }

  Expr lowerFold(const Inst& inst) {
    const Fold& fold = foldOf(inst.op);
    const auto operation = inst.as<GroupOperation>(1);
    return throughNumbers(e_.operand(inst, 2), [&](Expr value) {
      if (hasFold(module_, inst, target_))
        return group(fold.op, value.type(), {e_.literal(word(operation)), value});
      Expr typed = value;
      if (inst.is(Op::OpGroupNonUniformSMin) || inst.is(Op::OpGroupNonUniformSMax))
        typed = value.asSigned();
      else if (inst.is(Op::OpGroupNonUniformUMin) || inst.is(Op::OpGroupNonUniformUMax))
        typed = value.asUnsigned();
      if (isPartitioned(operation)) {
        const Expr end = scanEnd(withinPartition(operation));
        return bitcast(foldPartition(fold, typed, e_.operand(inst, 3).asUnsigned(), end), value.type());
      }
      if (operation != GroupOperation::ClusteredReduce)
        return bitcast(foldRange(fold, typed, e_.u32(0), size(), scanEnd(operation)), value.type());
      const Expr cluster = min(index(inst, 3), size());
      const Expr first = lane() & ~(cluster - 1);
      return bitcast(foldRange(fold, typed, first, cluster, first + cluster), value.type());
    });
  }

  /// Combines the values of the active invocations from `first` up to `end`. All of them take the same `steps`, since
  /// an invocation that had left the loop could not be read.
  Expr foldRange(const Fold& fold, Expr value, Expr first, Expr steps, Expr end) {
    return e_.call("subgroup_range_" + std::string(fold.name), {value, first, steps, end},
                   [&](auto x) { return foldMembers(fold, x[0], activeInvocations(), x[1], x[2], x[3]); });
  }

  /// Combines the values of the active invocations below `end` whose bits are set in `partition`.
  Expr foldPartition(const Fold& fold, Expr value, Expr partition, Expr end) {
    return e_.call("subgroup_partition_" + std::string(fold.name), {value, partition, size(), end},
                   [&](auto x) { return foldMembers(fold, x[0], activeInvocations() & x[1], e_.u32(0), x[2], x[3]); });
  }

  Expr activeInvocations() {
    return group(Op::OpGroupNonUniformBallot, vectorType(module_, intType(module_), 4),
                 {e_.constant(boolType(module_), 1)});
  }

  Expr foldMembers(const Fold& fold, Expr value, Expr members, Expr first, Expr steps, Expr end) {
    e_.emit(members);
    return e_.loop(steps, {identityOf(fold, value)}, [&](Expr step, auto state) {
      const Expr from = first + step;
      return Exprs{
          select(hasBit(members, from) & (from < end), fold.combine(state[0], shuffle(value, from)), state[0])};
    })[0];
  }

  Module& module_;
  Target target_;
  Emitter e_;
  BuiltInInput lane_{module_, spv::BuiltIn::SubgroupLocalInvocationId, "subgroup_invocation_id"};
  BuiltInInput size_{module_, spv::BuiltIn::SubgroupSize, "subgroup_size"};
};

llvm::Error checkOperation(const Module& module, const Inst& inst, bool inVertexShader) {
  if (inVertexShader)
    return error(inst, "WGSL has no subgroup operations in vertex shaders").help("do this in a compute shader");
  if (llvm::any_of(kPredecessors, [&](const auto& pair) { return inst.is(pair.first); }))
    return llvm::Error::success();
  if (constantValue(module, inst[0]) != word(spv::Scope::Subgroup))
    return error(inst, "WGSL has group operations only for the Subgroup scope")
        .help("combine the subgroups' results through workgroup memory");
  const bool hasOperation = isFold(inst.op) || inst.is(Op::OpGroupNonUniformBallotBitCount);
  const auto last =
      isFold(inst.op) && inst.size() == 4 ? GroupOperation::ClusteredReduce : GroupOperation::ExclusiveScan;
  if (hasOperation && inst[1] > word(last) && !(isFold(inst.op) && isPartitioned(inst.as<GroupOperation>(1))))
    return error(inst, "WGSL has no group operation " + enumName("GroupOperation", inst[1]) + " of this form")
        .help("use a reduction, a scan, or a clustered reduction with a cluster size");
  return llvm::Error::success();
}

llvm::Error check(const Module& module) {
  llvm::SmallVector<Function*> vertexShaders;
  for (Inst& inst : module.entryPoints)
    if (const EntryPoint entry{inst}; entry.model() == spv::ExecutionModel::Vertex)
      vertexShaders.push_back(&module.function(entry.function()));
  llvm::DenseSet<const Function*> inVertexShader;
  if (!vertexShaders.empty())
    for (const Function* function : CallGraph(module).reachable(vertexShaders))
      inVertexShader.insert(function);

  llvm::Error failure = llvm::Error::success();
  module.forEachBodyInst([&](const Inst& inst) {
    if (isSubgroupOperation(inst.op))
      failure =
          llvm::joinErrors(std::move(failure), checkOperation(module, inst, inVertexShader.contains(inst.function())));
  });
  return failure;
}

} // namespace

bool needsSubgroupLowering(const Module& module, const Inst& inst, Target target) {
  if (!isSubgroupOperation(inst.op) || !hasOrdinaryTypes(module, inst))
    return false;
  if (isFold(inst.op))
    return isBool(module, inst.type) || !hasFold(module, inst, target);
  const auto picksBelow = [&](uint64_t bound) { return constantValue(module, inst[2]).value_or(bound) < bound; };
  const bool movesNumber =
      !isBool(module, inst.type) && (inst.size() < 3 || bitWidth(module, module.typeOf(inst[2])) == 32);
  switch (inst.op) {
  case Op::OpGroupNonUniformElect:
  case Op::OpGroupNonUniformAll:
  case Op::OpGroupNonUniformAny:
  case Op::OpGroupNonUniformBallot: return false;
  case Op::OpGroupNonUniformBroadcastFirst:
  case Op::OpGroupNonUniformShuffle:
  case Op::OpGroupNonUniformQuadSwap: return !movesNumber;
  // WGSL wants a constant to broadcast from, and a distance that is the same in all invocations.
  case Op::OpGroupNonUniformBroadcast:
  case Op::OpGroupNonUniformShuffleXor:
  case Op::OpGroupNonUniformShuffleUp:
  case Op::OpGroupNonUniformShuffleDown: return !movesNumber || !picksBelow(kLargestSubgroup);
  case Op::OpGroupNonUniformQuadBroadcast: return !movesNumber || !picksBelow(kQuad);
  default: return true;
  }
}

bool hasSubgroupOperations(const Features& features) {
  return features.hasBetween(Op::OpGroupNonUniformElect, Op::OpGroupNonUniformQuadSwap) ||
         features.hasBetween(Op::OpSubgroupBallotKHR, Op::OpSubgroupFirstInvocationKHR) ||
         features.hasBetween(Op::OpSubgroupAllKHR, Op::OpSubgroupReadInvocationKHR);
}

llvm::Error lowerSubgroups(Module& module, Target target) {
  if (llvm::Error failure = check(module))
    return failure;
  Lowering(module, target).run();
  return llvm::Error::success();
}

} // namespace weave::passes
