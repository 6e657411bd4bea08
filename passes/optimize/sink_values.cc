#include "passes/optimize/sink_values.h"

#include "ir/analysis/constructs.h"
#include "ir/builder.h"
#include "ir/decorations.h"
#include "ir/operands.h"
#include "passes/optimize/instructions.h"

#include <llvm/ADT/DenseSet.h>
#include <llvm/ADT/STLExtras.h>

namespace weave::passes::optimize {
namespace {

using namespace ir;

/// Walks backwards, so that a user has found its place before its operands follow it.
class Sinker {
public:
  Sinker(Workspace& workspace, const Function& function)
      : module_(workspace.module), function_(function), constructs_(module_, function), uses_(workspace.scratch) {}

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
    for (const Block* block : llvm::reverse(function_.blocks))
      for (Inst* inst = block->last(); inst && !inst->is(Op::OpPhi);)
        visit(*std::exchange(inst, inst->previous()));
  }

private:
  static constexpr uint32_t kStays = UINT32_MAX;

  void use(Id value, Inst& user) {
    uint32_t& slot = uses_[value];
    slot = slot != 0 ? kStays : users_.size();
    if (slot != kStays)
      users_.push_back(&user);
  }

  /// Gives the back edge an increment of its own, which a `for` can show even if the body uses that sum too.
  void repeatIncrement(Inst& phi, uint32_t index, const Block& latch) {
    const Inst& sum = module_.def(phi[index]);
    if ((sum.is(Op::OpIAdd) || sum.is(Op::OpISub)) && sum.block() != &latch && sum[0] == phi.id &&
        isConstant(module_.def(sum[1]).op)) {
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
    const bool isMovable = inst.id && (isPure(module_, inst) || constantSource(module_, inst));
    const uint32_t slot = inst.id ? uses_.lookup(inst.id) : 0;
    if (isMovable && slot == 0)
      return module_.erase(inst);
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

  void sink(Inst& inst, Inst& user) {
    Block& target = *user.block();
    if (&target != inst.block() && loopOf(target) == loopOf(*inst.block()) && nameOf(module_, inst.id).empty())
      target.insert(&user, inst);
  }

  Module& module_;
  const Function& function_;
  const Constructs constructs_;
  /// For a value with one use so far, the index of its user.
  IdTable<uint32_t>& uses_;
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
