/// Makes a function valid SSA again after its edges have changed.
///
/// The original blocks still run in the order that they did, but new blocks lie between them, and the graph has paths
/// that no execution takes. No phi is added: what the new graph cannot express goes through a Function variable.
#include "ir/analysis/cfg.h"
#include "ir/builder.h"
#include "ir/constants.h"
#include "ir/decorations.h"
#include "ir/limits.h"
#include "ir/operands.h"
#include "ir/types.h"
#include "passes/control/tree/tree.h"

#include <llvm/ADT/DenseMap.h>
#include <llvm/ADT/STLExtras.h>

#include <algorithm>

namespace weave::passes::control {
namespace {

using namespace ir;

template <class Visit>
void forEachPhi(const Block& block, Visit&& visit) {
  for (Inst* phi = block.first(); phi->is(Op::OpPhi); phi = phi->next())
    visit(*phi);
}

class Repair {
public:
  Repair(Module& module, Function& function)
      : module_(module), cfg_(module, function), dominators_(cfg_), origins_(function.blocks.size()),
        incoming_(function.blocks.size()) {}

  void run(llvm::ArrayRef<Block*> code) {
    findOrigins(code);
    for (const Block* block : code)
      if (block->first()->is(Op::OpPhi)) {
        if (hasSameEdges(*block))
          continue;
        if (canKeepPhis(*block))
          forEachPhi(*block, [&](Inst& phi) { renameEdges(phi); });
        else
          forEachPhi(*block, [&](Inst& phi) { demote(phi); });
      }

    for (const Block* block : cfg_.reversePostOrder())
      for (Inst& inst : *block)
        if (!inst.is(Op::OpPhi) && usesStray(inst, *block))
          repairOperands(inst);
    for (const Block* block : code)
      forEachPhi(*block, [&](Inst& phi) { repairPhi(phi); });
  }

private:
  /// A value that some use is no longer dominated by.
  struct Stray {
    Id variable = 0;
    /// The latest load or copy of it.
    Inst* substitute = nullptr;
  };

  struct Incoming {
    const Inst* phi = nullptr;
    Id value = 0;
  };

  /// The origin of a block is the original block that has run last at its end, if that is the same on all paths.
  void findOrigins(llvm::ArrayRef<Block*> code) {
    for (Block* block : code)
      origins_[block->index] = block;
    for (const Block* block : cfg_.reversePostOrder()) {
      const auto sources = cfg_.predecessors(*block);
      if (origins_[block->index] || sources.empty())
        continue;
      const Block* origin = origins_[sources.front()->index];
      if (llvm::all_of(sources, [&](const Block* source) { return origins_[source->index] == origin; }))
        origins_[block->index] = origin;
    }
  }

  void indexIncoming(const Inst& phi) {
    for (uint32_t index = 0; index + 1 < phi.size(); index += 2)
      if (const Block* source = module_.def(phi[index + 1]).block())
        incoming_[source->index] = {&phi, phi[index]};
  }

  /// The common case, which needs no work: the merge block of an `if` that is as it was.
  bool hasSameEdges(const Block& block) const {
    const Inst& phi = *block.first();
    const auto sources = cfg_.predecessors(block);
    return phi.size() == 4 && sources.size() == 2 &&
           std::minmax({phi[1], phi[3]}) == std::minmax({sources[0]->id, sources[1]->id});
  }

  bool canKeepPhis(const Block& block) {
    // An instruction has at most 65,535 words.
    constexpr size_t kMaxEdges = 32'000;
    if (cfg_.predecessors(block).size() > kMaxEdges)
      return false;
    indexIncoming(*block.first());
    return llvm::all_of(cfg_.predecessors(block), [&](const Block* source) {
      const Block* origin = origins_[source->index];
      return !cfg_.isReachable(*source) || (origin && incoming_[origin->index].phi == block.first());
    });
  }

  void renameEdges(Inst& phi) {
    indexIncoming(phi);
    llvm::SmallVector<uint32_t, 8> operands;
    for (const Block* source : cfg_.predecessors(*phi.block())) {
      const bool isTaken = cfg_.isReachable(*source);
      operands.push_back(isTaken ? incoming_[origins_[source->index]->index].value : undef(module_, phi.type));
      operands.push_back(source->id);
    }
    module_.setOperands(phi, operands);
  }

  // A predecessor stores whichever way it then branches: only the block of the phi loads, and only right after one.
  void demote(Inst& phi) {
    const Id variable = variableFor(phi);
    for (uint32_t index = 0; index + 1 < phi.size(); index += 2)
      if (Block* source = module_.def(phi[index + 1]).block(); source && !module_.def(phi[index]).is(Op::OpUndef))
        Builder::atEnd(module_, *source, locationOf(phi, phi[index])).store(variable, phi[index]);
    module_.rewrite(phi, Op::OpLoad, {variable});
  }

  Loc locationOf(const Inst& phi, Id value) const { return phi.loc != Loc::None ? phi.loc : module_.def(value).loc; }

  Id variableFor(Inst& value) {
    const Id variable = Builder(module_, value).variable(value.type);
    if (const std::string_view name = nameOf(module_, value.id); !name.empty())
      setName(module_, variable, name);
    return variable;
  }

  bool isAvailable(const Inst& def, const Block& block) const {
    if (def.list() == &block || def.list() == &module_.globals)
      return true;
    const Block* home = def.block();
    if (!home || def.is(Op::OpLabel))
      return true;
    return dominators_.dominates(*home, block) && !def.is(Op::OpSampledImage);
  }

  bool usesStray(const Inst& inst, const Block& block) const {
    bool found = false;
    if (!inst.is(Op::OpBranch) && !isMerge(inst.op))
      forEachId(module_, inst, [&](Id id) { found |= !isAvailable(module_.def(id), block); });
    return found;
  }

  /// Pointers and handles cannot be stored, so they are computed again.
  bool isRecomputed(const Inst& def) const {
    const Op type = module_.def(def.type).op;
    const bool isHandle =
        isBetween(type, Op::OpTypeImage, Op::OpTypeSampledImage) || type == Op::OpTypeAccelerationStructureKHR;
    if ((!isHandle && type != Op::OpTypePointer) || copies_ >= limits::kAddedInstructions)
      return false;
    if (def.is(Op::OpLoad))
      return storageClass(module_, module_.typeOf(def[0])) == spv::StorageClass::UniformConstant;
    return isAccessChain(def.op) || def.is(Op::OpPtrAccessChain) || def.is(Op::OpCopyObject) ||
           def.is(Op::OpSampledImage) || def.is(Op::OpImage) || def.is(Op::OpImageTexelPointer);
  }

  /// A loop's header dominates the whole loop, so its values are missed only after it. A store there, and not in each
  /// iteration, leaves the loop its test at the top, which lets it be a `for`.
  Builder placeForStore(Inst& def) const {
    if (const Inst* merge = def.block()->merge(); merge && merge->is(Op::OpLoopMerge)) {
      Block& after = module_.block((*merge)[0]);
      if (cfg_.isReachable(after))
        return {module_, after, after.firstOrdinary(), def.loc};
    }
    return def.is(Op::OpPhi) ? Builder::atEnd(module_, *def.block(), def.loc) : Builder::after(module_, def);
  }

  /// A value equal to `def` at `builder`. If it is a new copy, its operands are still those of `def`.
  Inst& substitute(Inst& def, Builder builder) {
    Stray& stray = strays_[def.id];
    if (stray.substitute && isAvailable(*stray.substitute, builder.block()))
      return *stray.substitute;
    if (isRecomputed(def)) {
      ++copies_;
      builder.loc = def.loc;
      stray.substitute = &builder.insert(def.op, def.type, def.operands());
      copyAttached(module_, def.id, stray.substitute->id);
      unfinished_.push_back(stray.substitute);
      return *stray.substitute;
    }
    if (!stray.variable) {
      stray.variable = variableFor(def);
      placeForStore(def).store(stray.variable, def.id);
    }
    return *(stray.substitute = &builder.insert(Op::OpLoad, def.type, {stray.variable}));
  }

  void repairOperands(Inst& inst) {
    if (module_.isDebugRecord(inst))
      return module_.erase(inst);
    unfinished_.push_back(&inst);
    finishCopies();
  }

  /// Finishes each copy before going on with its user, so that every substitute precedes all that shares it.
  void finishCopies() {
    while (!unfinished_.empty()) {
      Inst& user = *unfinished_.back();
      Block& block = *user.block();
      forEachIdIndex(module_, user, [&](uint32_t index) {
        Inst& def = module_.def(user[index]);
        if (unfinished_.back() == &user && !isAvailable(def, block))
          user.set(index, substitute(def, Builder(module_, user)).id);
      });
      if (unfinished_.back() == &user)
        unfinished_.pop_back();
    }
  }

  void repairPhi(Inst& phi) {
    for (uint32_t index = 0; index + 1 < phi.size(); index += 2) {
      Block& source = module_.block(phi[index + 1]);
      if (Inst& def = module_.def(phi[index]); !isAvailable(def, source)) {
        phi.set(index, substitute(def, Builder::atEnd(module_, source, def.loc)).id);
        finishCopies();
      }
    }
  }

  Module& module_;
  const Cfg cfg_;
  const Dominators dominators_;
  std::vector<const Block*> origins_;
  /// By block, what the phi that was last indexed gives when coming from there.
  std::vector<Incoming> incoming_;
  llvm::DenseMap<Id, Stray> strays_;
  llvm::SmallVector<Inst*, 8> unfinished_;
  uint32_t copies_ = 0;
};

} // namespace

void repairSsa(Module& module, Function& function, llvm::ArrayRef<Block*> code) { Repair(module, function).run(code); }

} // namespace weave::passes::control
