#include "passes/control/demote_loop_phis.h"

#include "ir/analysis/cfg.h"
#include "ir/builder.h"
#include "ir/decorations.h"
#include "ir/operands.h"
#include "ir/types.h"

#include <llvm/ADT/BitVector.h>
#include <llvm/ADT/DenseMap.h>
#include <llvm/ADT/DenseSet.h>
#include <llvm/ADT/STLExtras.h>

namespace weave::passes::control {
namespace {

using namespace ir;

/// Each phi takes a walk over the function, so only this many of one function are tried.
constexpr uint32_t kMaxPhis = 256;

class Demotion {
public:
  Demotion(Module& module, const Function& function, const Constructs& constructs)
      : module_(module), constructs_(constructs), cfg_(module, function), dominators_(cfg_),
        blockCount_(function.blocks.size()) {}

  void run(const Function& function, llvm::ArrayRef<const Block*> headers) {
    std::vector<Inst*> phis;
    for (const Block* header : headers)
      for (Inst* phi = header->first(); phi->is(Op::OpPhi) && phis.size() < kMaxPhis; phi = phi->next())
        if (cfg_.isReachable(*header) && !isPointer(module_, phi->type))
          uses_[phis.emplace_back(phi)->id];
    function.forEachInst([&](Inst& inst) { addUses(inst); });
    for (Inst* phi : phis)
      demote(*phi);
    // Each stays for the debug records that name it, and may only now leave the phis of its block.
    for (const auto& [phi, variable] : demoted_) {
      Block& header = *phi->block();
      Inst* const first = header.firstOrdinary();
      module_.rewrite(*phi, Op::OpLoad, {variable});
      header.insert(first, *phi);
    }
  }

private:
  struct Use {
    Inst* user;
    uint32_t index;
  };

  void addUses(Inst& inst) {
    if (!module_.isDebugRecord(inst))
      forEachIdIndex(module_, inst, [&](uint32_t index) {
        if (const auto found = uses_.find(inst[index]); found != uses_.end())
          found->second.push_back({&inst, index});
      });
  }

  /// A phi reads its operand at the end of the predecessor.
  Inst& siteOf(const Use& use) const {
    return use.user->is(Op::OpPhi) ? module_.block((*use.user)[use.index + 1]).terminator() : *use.user;
  }

  /// The blocks after which `phi` may be read before its own block comes again.
  llvm::BitVector liveAfter(const Inst& phi, llvm::ArrayRef<Use> uses) const {
    llvm::BitVector live(blockCount_);
    llvm::BitVector seen(blockCount_);
    seen.set(phi.block()->index);
    llvm::SmallVector<const Block*, 16> work;
    for (const Use& use : uses) {
      const Inst& site = siteOf(use);
      work.push_back(site.block());
      // Nothing can come after a branch.
      if (isTerminator(site.op))
        live.set(site.block()->index);
    }
    while (!work.empty()) {
      const Block& block = *work.pop_back_val();
      if (seen[block.index])
        continue;
      seen.set(block.index);
      for (const Block* source : cfg_.predecessors(block)) {
        live.set(source->index);
        work.push_back(source);
      }
    }
    return live;
  }

  bool isDirectlyIn(const Block& block, const Block& header) const {
    const BlockRole& role = constructs_.role(block);
    return constructs_.regions()[role.heads ? role.heads : role.region].loop == constructs_.role(header).heads;
  }

  /// The first instruction that every iteration comes to once `next` is known and `phi` is dead, or null.
  Inst* placeForStore(const Inst& phi, const Inst& next, Block& latch, llvm::ArrayRef<Use> uses) const {
    const llvm::BitVector live = liveAfter(phi, uses);
    Block* earliest = nullptr;
    for (Block* block = &latch; !live[block->index]; block = dominators_.immediate(*block)) {
      if (isDirectlyIn(*block, *phi.block()))
        earliest = block;
      if (block == next.block() || block == phi.block())
        break;
    }
    if (!earliest)
      return nullptr;
    llvm::SmallDenseSet<const Inst*, 8> awaited{&next};
    for (const Use& use : uses)
      awaited.insert(&siteOf(use));
    Inst* place = earliest->firstOrdinary();
    for (Inst* inst = place; inst; inst = inst->next())
      if (awaited.contains(inst))
        place = inst->next();
    return place;
  }

  void demote(Inst& phi) {
    const Block& header = *phi.block();
    const auto isBackEdge = [&](uint32_t index) {
      return dominators_.dominates(header, module_.block(phi[index + 1]));
    };
    uint32_t back = 0;
    while (back < phi.size() && !isBackEdge(back))
      back += 2;
    if (back == phi.size())
      return;
    const std::vector<Use> uses = uses_[phi.id];
    Inst* const place = placeForStore(phi, module_.def(phi[back]), module_.block(phi[back + 1]), uses);
    if (!place)
      return;

    const Id variable = Builder(module_, phi).variable(phi.type);
    if (const std::string_view name = nameOf(module_, phi.id); !name.empty())
      setName(module_, variable, name);
    // The phi no longer reads its operands. The stores do.
    for (uint32_t index = 0; index + 1 < phi.size(); index += 2)
      if (const auto found = uses_.find(phi[index]); found != uses_.end())
        std::erase_if(found->second, [&](const Use& use) { return use.user == &phi; });
    for (uint32_t index = 0; index + 1 < phi.size(); index += 2) {
      const Inst& value = module_.def(phi[index]);
      Builder b(module_, index == back ? *place : module_.block(phi[index + 1]).terminator());
      if (const Loc loc = value.function() && value.loc != Loc::None ? value.loc : phi.loc; loc != Loc::None)
        b.loc = loc;
      if (!value.is(Op::OpUndef))
        addUses(b.insert(Op::OpStore, 0, {variable, value.id}));
    }
    demoted_.emplace_back(&phi, variable);
    for (const Use& use : uses)
      use.user->set(use.index, Builder(module_, siteOf(use)).load(variable));
  }

  Module& module_;
  const Constructs& constructs_;
  const Cfg cfg_;
  const Dominators dominators_;
  const uint32_t blockCount_;
  llvm::DenseMap<Id, std::vector<Use>> uses_;
  std::vector<std::pair<Inst*, Id>> demoted_;
};

} // namespace

void demoteLoopPhis(Module& module, const Function& function, const Constructs& constructs,
                    llvm::ArrayRef<const Block*> headers) {
  if (!headers.empty())
    Demotion(module, function, constructs).run(function, headers);
}

} // namespace weave::passes::control
