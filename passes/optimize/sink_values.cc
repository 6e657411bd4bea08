#include "passes/optimize/sink_values.h"

#include "ir/analysis/constructs.h"
#include "ir/builder.h"
#include "ir/decorations.h"
#include "ir/operands.h"
#include "ir/types.h"
#include "passes/optimize/instructions.h"

#include <llvm/ADT/DenseSet.h>
#include <llvm/ADT/STLExtras.h>

namespace weave::passes::optimize {
namespace {

using namespace ir;

/// How many instructions a value may pass although that keeps more alive than its result.
constexpr uint32_t kNear = 32;

/// Walks backwards, so that a user has found its place before its operands follow it.
class Sinker {
public:
  Sinker(Workspace& workspace, const Function& function)
      : workspace_(workspace), module_(workspace.module), function_(function), constructs_(module_, function),
        uses_(workspace.scratch), starts_(function.blocks.size()) {}

  void run() {
    uses_.clear();
    // A loop's phis use values that are defined after them.
    for (const Block* block : function_.blocks)
      forEachPhi(*block, [&](Inst& phi) {
        for (uint32_t index = 0; index + 1 < phi.size(); index += 2) {
          const Block& source = module_.block(phi[index + 1]);
          if (source.index >= block->index && source.terminator().is(Op::OpBranch) && !source.merge())
            repeatIncrement(phi, index, source);
          if (const std::string_view name = nameOf(module_, phi.id);
              !name.empty() && name == nameOf(module_, phi[index]))
            namedAlike_.insert(phi[index]);
          use(phi[index], source.merge() ? *source.merge() : source.terminator());
        }
      });
    for (const Block* block : llvm::reverse(function_.blocks)) {
      const uint32_t barriers = passed_.barriers;
      for (Inst* inst = block->last(); inst && !inst->is(Op::OpPhi);)
        visit(*std::exchange(inst, inst->previous()));
      starts_[block->index] = {passed_.instructions, barriers};
    }
  }

private:
  static constexpr uint32_t kStays = UINT32_MAX;

  struct Counts {
    uint32_t instructions = 0;
    uint32_t barriers = 0;
  };

  void use(Id value, Inst& user) {
    uint32_t& slot = uses_[value];
    slot = slot != 0 ? kStays : users_.size();
    if (slot != kStays)
      users_.push_back(&user);
  }

  /// Gives the back edge an increment of its own, which a `for` can show even if the body uses that sum too.
  void repeatIncrement(Inst& phi, uint32_t index, const Block& latch) {
    const Inst& sum = module_.def(phi[index]);
    if (!isBetween(sum.op, Op::OpIAdd, Op::OpFSub) || sum.block() == &latch || sum[0] != phi.id ||
        isDecorated(module_, sum))
      return;
    if (const Block* home = module_.def(sum[1]).block(); !home || home->index < phi.block()->index) {
      Builder builder(module_, latch.terminator());
      builder.loc = sum.loc;
      phi.set(index, builder.emit(sum.op, sum.type, sum.operands()));
    }
  }

  /// The loop that the instructions of `block` are in.
  uint32_t loopOf(const Block& block) const {
    const BlockRole& role = constructs_.role(block);
    return isLoopHeader(block) ? role.heads : constructs_.regions()[role.region].loop;
  }

  void visit(Inst& inst) {
    if (isMerge(inst.op) || inst.is(Op::OpBranch))
      return;
    ++passed_.instructions;
    if (inst.is(Op::OpControlBarrier) || inst.is(Op::OpMemoryBarrier) ||
        (inst.is(Op::OpFunctionCall) && workspace_.mayWait()))
      ++passed_.barriers;
    const bool isMovable = inst.id && (isPure(module_, inst) || constantSource(module_, inst));
    const uint32_t slot = inst.id ? uses_.lookup(inst.id) : 0;
    if (isMovable && slot == 0)
      return workspace_.drop(inst);
    if (slot != kStays && namedAlike_.contains(inst.id))
      removeName(inst.id);
    if (isMovable && slot != kStays)
      sink(inst, *users_[slot]);
    // An operation across invocations reads its operand in neighbours too, which may not have taken the same branch.
    const bool isLocal = isMovable || isTerminator(inst.op) || inst.is(Op::OpLoad) || inst.is(Op::OpStore) ||
                         isAtomic(inst.op) || inst.is(Op::OpImageWrite);
    Inst& place = isTerminator(inst.op) && inst.block()->merge() ? *inst.block()->merge() : inst;
    forEachId(module_, inst, [&](Id id) {
      if (isLocal)
        use(id, place);
      else
        uses_[id] = kStays;
    });
  }

  void removeName(Id value) {
    module_.forEachAttached(value, [&](Inst& attached) {
      if (attached.is(Op::OpName))
        module_.erase(attached);
    });
  }

  /// Whether the operands take no more room than the result.
  bool isLight(const Inst& inst) const {
    uint32_t scalars = 0;
    forEachId(module_, inst, [&](Id id) {
      if (const Inst& def = module_.def(id); def.function() && !isPointer(module_, def.type))
        scalars += isScalar(module_, def.type) ? 1 : 2;
    });
    return scalars <= 1;
  }

  void sink(Inst& inst, Inst& user) {
    Block& target = *user.block();
    if (&target == inst.block() || loopOf(target) != loopOf(*inst.block()) || !nameOf(module_, inst.id).empty())
      return;
    // What is alive at a barrier may have to go through a variable.
    const Counts& start = starts_[target.index];
    if (start.barriers == passed_.barriers && (passed_.instructions - start.instructions <= kNear || isLight(inst)))
      target.insert(&user, inst);
  }

  Workspace& workspace_;
  Module& module_;
  const Function& function_;
  const Constructs constructs_;
  /// For a value with one use so far, the index of its user.
  IdTable<uint32_t>& uses_;
  /// What the walk has passed so far; for each block, the instructions at its start and the barriers at its end.
  Counts passed_;
  std::vector<Counts> starts_;
  llvm::SmallVector<Inst*, 128> users_{nullptr};
  /// The values that go to a phi of the same name. Where that is their only use, the phi's name is enough.
  llvm::SmallDenseSet<Id, 16> namedAlike_;
};

} // namespace

bool sinkValues(Workspace& workspace, Function& function) {
  Sinker(workspace, function).run();
  return false;
}

} // namespace weave::passes::optimize
