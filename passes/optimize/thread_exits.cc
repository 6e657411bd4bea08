/// Each edge into a merge block is followed through the unchanged function, with the values that the phis have on the
/// way. The edges that reach an exit are then redirected together.
#include "passes/optimize/thread_exits.h"

#include "ir/analysis/cfg.h"
#include "ir/builder.h"
#include "ir/constants.h"
#include "ir/decorations.h"
#include "ir/operands.h"
#include "ir/types.h"
#include "passes/optimize/instructions.h"
#include "passes/optimize/selections.h"
#include "passes/optimize/tidy.h"

#include <llvm/ADT/DenseSet.h>
#include <llvm/ADT/MapVector.h>
#include <llvm/ADT/STLExtras.h>

namespace weave::passes::optimize {
namespace {

using namespace ir;

/// How many instructions a route may skip.
constexpr uint32_t kMaxSteps = 400;
/// How many of one block may be other than phis. Where more is computed, more is decided than a flag.
constexpr uint32_t kMaxOperations = 16;
/// An instruction has at most 65,535 words.
constexpr size_t kMaxEdges = 32'000;

/// A shorter way from the edge between `source` and `join`.
struct Route {
  Block* source = nullptr;
  const Block* join = nullptr;
  /// The merge block of the loop that it leaves. If null, it ends in a copy of `leave`, with `values` for operands.
  Block* exit = nullptr;
  const Inst* leave = nullptr;
  /// The composite that is returned. If there is one, `values` are its operands.
  const Inst* result = nullptr;
  /// For each phi of `exit`.
  llvm::SmallVector<Id, 4> values;
  /// The skipped instructions that are used after the loop, each with the value that it would have had.
  llvm::SmallVector<std::pair<Id, Id>, 2> bypassed;
};

class RouteFinder {
public:
  RouteFinder(Workspace& workspace, const Function& function)
      : workspace_(workspace), module_(workspace.module), function_(function), constructs_(module_, function),
        lastUses_(workspace.scratch), lengths_(function.blocks.size()), distances_(function.blocks.size(), kTooFar) {}

  std::vector<Route> run() {
    for (const Block* block : llvm::reverse(function_.blocks))
      distances_[block->index] = measure(*block);
    std::vector<Route> routes;
    for (Block* block : function_.blocks) {
      const Inst& last = block->terminator();
      const bool isIf = last.is(Op::OpBranchConditional) && block->merge() && last[1] != last[2];
      if ((!isIf && !last.is(Op::OpBranch)) || isLoopHeader(*block) || regionOf(*block).inContinuing)
        continue;
      forEachTargetIndex(module_, last, [&](uint32_t index) {
        const Block& join = module_.block(last[index]);
        const BlockRole& role = constructs_.role(join);
        if ((role.merges || role.continues) && distances_[join.index] != kTooFar)
          if (std::optional<Route> route = follow(*block, join); route && keepsProgress(*block, join))
            routes.push_back(std::move(*route));
      });
    }
    return routes;
  }

private:
  /// The length of a block that does something, and the distance from where no route leads out.
  static constexpr uint32_t kTooFar = kMaxSteps + 1;

  struct Known {
    /// 0 if it is not at hand where the route starts.
    Id value = 0;
    /// It follows from the first edge. A decision that does not is the same for other edges into the join, and taking
    /// it for one alone could make a uniform exit look divergent.
    bool isOwn = false;
  };

  const Region& regionOf(const Block& block) const { return constructs_.regions()[constructs_.role(block).region]; }

  /// `loop { if lock() { unlock(); done = true } if done { break } }` is written so because lockstep hardware may run
  /// an arm that ends in `break` only when all have left the loop. So where invocations may wait, an arm leaves early
  /// only if it does nothing else, and the other arm still goes on.
  bool keepsProgress(const Block& source, const Block& join) {
    const llvm::ArrayRef<Region> regions = constructs_.regions();
    const uint32_t loop = regionOf(source).loop;
    if (loop == 0 || constructs_.role(join).merges == loop || !workspace_.mayWait())
      return true;
    const std::optional<Decision> arm = armOf(constructs_, source, join);
    if (!arm)
      return false;
    const uint32_t selection = constructs_.role(join).merges;
    const Block& header = *regions[selection].head;
    const bool isIdle =
        &source == &header || (header.terminator()[arm->holds ? 1 : 2] == source.id && lengthOf(source) != kTooFar);
    return isIdle && regions[selection + (arm->holds ? 2 : 1)].reachesMerge && halfThreaded_.insert(selection).second;
  }

  uint32_t lengthOf(const Block& block) {
    uint32_t& length = lengths_[block.index];
    if (length != 0)
      return length;
    if (isLoopHeader(block))
      return length = kTooFar;
    uint32_t operations = 0;
    for (const Inst& inst : block) {
      operations += inst.is(Op::OpPhi) ? 0 : 1;
      const bool isSilent = inst.is(Op::OpPhi) || isPure(module_, inst) || isMerge(inst.op) || &inst == block.last() ||
                            (inst.is(Op::OpLoad) && !hasSideEffects(module_, inst));
      if (!isSilent || ++length > kMaxSteps || operations > kMaxOperations)
        return length = kTooFar;
    }
    return length;
  }

  /// The fewest instructions on a path from the start of `block` that leaves a loop or the function and does nothing.
  uint32_t measure(const Block& block) {
    const Inst& last = block.terminator();
    uint32_t rest = last.is(Op::OpReturn) || last.is(Op::OpReturnValue) ? 0 : kTooFar;
    forEachTargetIndex(module_, last, [&](uint32_t index) {
      const Block& target = module_.block(last[index]);
      const bool endsLoop = constructs_.regions()[constructs_.role(target).merges].kind == Region::Kind::Loop;
      rest = std::min(rest, endsLoop ? 0 : distances_[target.index]);
    });
    return rest == kTooFar ? kTooFar : std::min(rest + lengthOf(block), kTooFar);
  }

  Known lookup(Id value) const {
    const auto found = known_.find(value);
    return found != known_.end() ? found->second : Known{value};
  }

  void learn(Decision decision, bool isOwn) {
    known_[decision.condition] = {boolConstant(module_, decision.holds), isOwn};
    if (const Inst& negation = module_.def(decision.condition); negation.is(Op::OpLogicalNot))
      known_[negation[0]] = {boolConstant(module_, !decision.holds), isOwn};
  }

  /// A phi with many operands is searched only once.
  Id incoming(const Inst& phi, const Block& source) {
    constexpr uint32_t kShort = 16;
    if (phi.size() <= kShort)
      return incomingValue(phi, source.id);
    if (!incoming_.count({phi.id, source.id}))
      for (uint32_t index = 0; index + 1 < phi.size(); index += 2)
        incoming_[{phi.id, phi[index + 1]}] = phi[index];
    return incoming_.lookup({phi.id, source.id});
  }

  Known evaluate(const Inst& inst) {
    if (!isBetween(inst.op, Op::OpConvertFToU, Op::OpBitCount) || inst.size() > 3)
      return {};
    llvm::SmallVector<Id, 3> operands;
    bool isOwn = false;
    for (const Id operand : inst.operands()) {
      const Known known = lookup(operand);
      operands.push_back(known.value);
      isOwn |= known.isOwn;
    }
    if (inst.is(Op::OpSelect)) {
      const std::optional<uint64_t> condition = constantValue(module_, operands[0]);
      return condition ? Known{operands[*condition ? 1 : 2], isOwn} : Known();
    }
    if (inst.is(Op::OpLogicalAnd) || inst.is(Op::OpLogicalOr))
      for (const uint32_t index : {0, 1})
        if (const std::optional<uint64_t> bit = constantValue(module_, operands[index]))
          return {operands[(*bit != 0) == inst.is(Op::OpLogicalOr) ? index : 1 - index], isOwn};
    return {foldConstants(module_, inst.op, inst.type, operands), isOwn};
  }

  void skip(const Block& block, const Block& source, bool ownsPhis) {
    for (const Inst* inst = block.first(); inst->id; inst = inst->next()) {
      Known known = inst->is(Op::OpPhi) ? lookup(incoming(*inst, source)) : evaluate(*inst);
      known.isOwn |= ownsPhis && inst->is(Op::OpPhi);
      known_[inst->id] = known;
      skipped_.push_back(inst->id);
    }
  }

  /// The target of a conditional branch or a switch, if its operand is known.
  Known decide(const Inst& branch) const {
    const Known known = lookup(branch[0]);
    const std::optional<uint64_t> bits = constantValue(module_, known.value);
    if (!bits || branch.size() > kMaxSteps || caseWords(module_, branch) != 1)
      return {};
    if (branch.is(Op::OpBranchConditional))
      return {branch[*bits ? 1 : 2], known.isOwn};
    if (bitWidth(module_, module_.typeOf(branch[0])) != 32)
      return {};
    for (uint32_t index = 2; index + 1 < branch.size(); index += 2)
      if (branch[index] == *bits)
        return {branch[index + 1], known.isOwn};
    return {branch[1], known.isOwn};
  }

  /// spirv-opt's merge-return pass puts a function's body in a switch with only a default, and breaks from that.
  bool endsWrapper(const Block& merge) const {
    const Region& region = constructs_.regions()[constructs_.role(merge).merges];
    return region.kind == Region::Kind::Switch && region.head->terminator().size() == 2;
  }

  /// Whether `source` is the test that opens its loop, or an arm of that. Its `break` is to be the condition of a
  /// `while`.
  bool failsFirstTest(const Block& source) const {
    const llvm::ArrayRef<Region> regions = constructs_.regions();
    const Region& region = regionOf(source);
    const Inst& start = regions[region.loop].head->terminator();
    const bool isArm = region.kind == Region::Kind::Arm && region.blocks == 1 && !source.merge();
    return start.is(Op::OpBranch) && start[0] == (isArm ? regions[region.parent].head->id : source.id);
  }

  std::optional<Route> follow(Block& source, const Block& join) {
    const Region& region = regionOf(source);
    const bool mayBreak = region.loop != 0 && region.breakable == region.loop;
    const Id exit = mayBreak ? (*constructs_.regions()[region.loop].head->merge())[0] : 0;
    known_.clear();
    skipped_.clear();
    if (const Inst& branch = source.terminator(); branch.is(Op::OpBranchConditional))
      learn({branch[0], branch[1] == join.id}, true);

    std::optional<Route> toExit;
    // Whether the last decision since the start, or since the loop's end, followed from the first edge.
    bool gains = endsWrapper(join);
    const Block* from = &source;
    uint32_t steps = 0;
    for (Block* at = &module_.block(join.id);;) {
      const bool ownsPhis = at == &join || gains;
      if (at->id == exit && std::exchange(gains, false))
        toExit = routeToExit({&source, &join, at}, *from);
      if ((at->id == exit && failsFirstTest(source)) || steps + distances_[at->index] > kMaxSteps)
        return toExit;
      steps += lengthOf(*at);
      if (const std::optional<Decision> arm = armOf(constructs_, *from, *at))
        learn(*arm, at == &join);
      skip(*at, *from, ownsPhis);

      const Inst& last = at->terminator();
      Known next{last[0], gains};
      if (last.is(Op::OpBranchConditional) || last.is(Op::OpSwitch)) {
        next = decide(last);
      } else if (last.is(Op::OpReturn) || last.is(Op::OpReturnValue)) {
        const std::optional<Route> toReturn = gains ? routeToReturn({&source, &join, nullptr, &last}) : std::nullopt;
        return toReturn ? toReturn : toExit;
      } else if (!last.is(Op::OpBranch)) {
        return toExit;
      }
      if (!next.value)
        return toExit;
      gains = next.isOwn;
      from = std::exchange(at, &module_.block(next.value));
    }
  }

  std::optional<Route> routeToReturn(Route route) const {
    constexpr uint32_t kMaxMembers = 4;
    const Inst& result = module_.def((*route.leave)[0]);
    if (result.is(Op::OpCompositeConstruct) && result.size() <= kMaxMembers && !lookup(result.id).value)
      route.result = &result;
    for (const Id operand : (route.result ? result : *route.leave).operands())
      route.values.push_back(lookup(operand).value);
    return llvm::is_contained(route.values, 0U) ? std::nullopt : std::optional(route);
  }

  /// For each value, the index of the last block that uses it. A phi uses its operand where that edge starts.
  void findLastUses() {
    lastUses_.clear();
    const auto use = [&](Id id, const Block& block) { lastUses_[id] = std::max(lastUses_.lookup(id), block.index); };
    function_.forEachInst([&](const Inst& inst) {
      if (!inst.is(Op::OpPhi))
        return forEachId(module_, inst, [&](Id id) { use(id, *inst.block()); });
      for (uint32_t index = 0; index + 1 < inst.size(); index += 2)
        use(inst[index], module_.block(inst[index + 1]));
    });
  }

  std::optional<Route> routeToExit(Route route, const Block& from) {
    if (!std::exchange(hasLastUses_, true))
      findLastUses();
    for (const Inst* phi = route.exit->first(); phi->is(Op::OpPhi); phi = phi->next()) {
      route.values.push_back(lookup(incoming(*phi, from)).value);
      if (!route.values.back() || route.values.size() > kMaxSteps)
        return std::nullopt;
    }
    for (const Id id : skipped_) {
      if (lastUses_.lookup(id) < route.exit->index)
        continue;
      if (!lookup(id).value || !countScalars(module_, module_.typeOf(id), kMaxSteps))
        return std::nullopt;
      route.bypassed.emplace_back(id, lookup(id).value);
    }
    return route;
  }

  Workspace& workspace_;
  Module& module_;
  const Function& function_;
  const Constructs constructs_;
  IdTable<uint32_t>& lastUses_;
  bool hasLastUses_ = false;
  /// By block, how many instructions it has, or 0 if that was not asked yet.
  llvm::SmallVector<uint32_t, 64> lengths_;
  llvm::SmallVector<uint32_t, 64> distances_;
  llvm::DenseMap<std::pair<Id, Id>, Id> incoming_;
  llvm::SmallDenseSet<uint32_t, 8> halfThreaded_;
  // Of the route that is being followed.
  llvm::SmallDenseMap<Id, Known, 32> known_;
  llvm::SmallVector<Id, 32> skipped_;
};

class Rerouter {
public:
  Rerouter(Workspace& workspace, Function& function)
      : workspace_(workspace), module_(workspace.module), function_(function), cfg_(module_, function) {}

  void run(std::vector<Route>& routes) {
    llvm::MapVector<Block*, std::vector<const Route*>> byExit;
    for (Route& route : routes) {
      if (route.exit && cfg_.predecessors(*route.exit).size() + byExit[route.exit].size() >= kMaxEdges)
        continue;
      redirect(route);
      if (route.exit)
        byExit[route.exit].push_back(&route);
    }
    for (const auto& [exit, arriving] : byExit)
      addEdges(*exit, arriving);

    insertBlocks(function_, added_);
    if (!exitValues_.empty())
      function_.forEachInst([&](Inst& inst) { useExitValues(inst); });
    removeDeadBlocks(workspace_, function_);
  }

private:
  /// Afterwards, `route.source` is the block that leaves.
  void redirect(Route& route) {
    Inst* branch = &route.source->terminator();
    if (!branch->is(Op::OpBranch)) {
      Block& edge = module_.createBlock(function_);
      edge.index = route.source->index;
      added_.push_back(&edge);
      branch->set((*branch)[1] == route.join->id ? 1 : 2, edge.id);
      branch = &module_.create(Op::OpBranch, 0, {route.join->id}, branch->loc);
      edge.append(*branch);
      route.source = &edge;
    }
    if (route.result) {
      Builder builder(module_, *route.source, branch, route.result->loc);
      route.values = {builder.construct(route.result->type, route.values)};
    }
    if (route.exit)
      branch->set(0, route.exit->id);
    else
      module_.rewrite(*branch, route.leave->op, route.values);
  }

  void addEdges(Block& exit, llvm::ArrayRef<const Route*> routes) {
    llvm::SmallVector<uint32_t, 16> operands;
    size_t position = 0;
    forEachPhi(exit, [&](Inst& phi) {
      operands.clear();
      for (const Route* route : routes)
        operands.append({route->values[position], route->source->id});
      module_.addOperands(phi, operands);
      ++position;
    });

    // A value that is used after the loop dominates its end, so a route that does not skip it has passed it.
    const size_t oldEdges = cfg_.predecessors(exit).size();
    for (size_t index = 0; index < routes.size(); ++index) {
      for (const auto& [skipped, value] : routes[index]->bypassed) {
        Inst*& phi = exitValues_[skipped];
        if (!phi)
          phi = &addExitPhi(exit, module_.def(skipped), routes);
        phi->set(2 * (oldEdges + index), value);
      }
    }
  }

  Inst& addExitPhi(Block& exit, const Inst& value, llvm::ArrayRef<const Route*> routes) {
    llvm::SmallVector<uint32_t, 16> operands;
    for (const Block* source : cfg_.predecessors(exit))
      operands.append({value.id, source->id});
    for (const Route* route : routes)
      operands.append({value.id, route->source->id});
    Inst& phi = module_.create(Op::OpPhi, value.type, operands, value.loc);
    exit.insert(exit.first(), phi);
    if (const std::string_view name = nameOf(module_, value.id); !name.empty())
      workspace_.suggestName(phi.id, name);
    return phi;
  }

  void useExitValues(Inst& inst) {
    forEachIdIndex(module_, inst, [&](uint32_t index) {
      const Inst* phi = exitValues_.lookup(inst[index]);
      if (phi && (inst.is(Op::OpPhi) ? module_.block(inst[index + 1]) : *inst.block()).index >= phi->block()->index)
        inst.set(index, phi->id);
    });
  }

  Workspace& workspace_;
  Module& module_;
  Function& function_;
  const Cfg cfg_;
  /// Each has the index of the block that it is to follow.
  std::vector<Block*> added_;
  /// For a skipped value, the phi that stands for it after its loop.
  llvm::DenseMap<Id, Inst*> exitValues_;
};

} // namespace

bool threadExits(Workspace& workspace, Function& function) {
  std::vector<Route> routes = RouteFinder(workspace, function).run();
  if (routes.empty())
    return false;
  Rerouter(workspace, function).run(routes);
  return true;
}

} // namespace weave::passes::optimize
