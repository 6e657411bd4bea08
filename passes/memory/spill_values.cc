// A linear scan over the blocks in structured order, where each loop is one range.
#include "passes/memory/spill_values.h"

#include "ir/analysis/cfg.h"
#include "ir/builder.h"
#include "ir/decorations.h"
#include "ir/operands.h"
#include "ir/types.h"
#include "passes/support/pointer_types.h"

#include <llvm/ADT/MapVector.h>
#include <llvm/ADT/STLExtras.h>

#include <map>

namespace weave::passes {
namespace {

using namespace ir;

constexpr uint32_t kNoLoop = UINT32_MAX;

/// The positions of the first and the last block in which a variable is taken.
struct Lifetime {
  Id type = 0;
  uint32_t first = 0;
  uint32_t last = 0;
  Id variable = 0;
  /// A variable that several values share has the location of the first.
  Loc loc = Loc::None;
};

struct Loop {
  uint32_t header;
  uint32_t latch;
  uint32_t parent;
};

class Spiller {
public:
  Spiller(Module& module, Function& function)
      : module_(module), function_(function), cfg_(module, function, Cfg::Edges::Structured),
        positions_(function.blocks.size()) {}

  void run() {
    findLoops();
    findLifetimes();
    assignVariables();
    for (Block* block : cfg_.reversePostOrder())
      storePhiInputs(*block);
    for (Block* block : cfg_.reversePostOrder())
      rewrite(*block);
    for (Inst* phi : forwardPhis_)
      module_.erase(*phi);
  }

private:
  uint32_t positionOf(const Block& block) const { return positions_[block.index]; }

  void findLoops() {
    for (uint32_t position = 0; const auto* block : cfg_.reversePostOrder())
      positions_[block->index] = position++;
    uint32_t current = kNoLoop;
    for (const Block* block : cfg_.reversePostOrder()) {
      const uint32_t position = positionOf(*block);
      while (current != kNoLoop && loops_[current].latch < position)
        current = loops_[current].parent;
      if (block->merge() && block->merge()->is(Op::OpLoopMerge)) {
        loops_.push_back({position, lastPredecessor(*block), current});
        current = loops_.size() - 1;
      }
      innermostLoops_.push_back(current);
    }
  }

  uint32_t lastPredecessor(const Block& block) const {
    uint32_t last = positionOf(block);
    for (const Block* predecessor : cfg_.predecessors(block))
      last = std::max(last, positionOf(*predecessor));
    return last;
  }

  bool isLoopPhi(const Inst& phi) const { return phi.block()->merge() && phi.block()->merge()->is(Op::OpLoopMerge); }

  bool canSpill(const Inst& value) const {
    return value.block() && value.type && !isReference(module_, value.type) &&
           !module_.def(value.type).is(Op::OpTypeVoid);
  }

  void noteUse(Id id, const Block& user) {
    const Inst& value = module_.def(id);
    if (!canSpill(value) || value.block() == &user || !cfg_.isReachable(user))
      return;
    const uint32_t defined = positionOf(*value.block());
    uint32_t last = positionOf(user);
    // Each iteration of a loop that starts after the definition needs the value again.
    for (uint32_t loop = innermostLoops_[last]; loop != kNoLoop && loops_[loop].header > defined;
         loop = loops_[loop].parent)
      last = std::max(last, loops_[loop].latch);
    Lifetime& lifetime = values_.insert({id, {value.type, defined, last}}).first->second;
    lifetime.last = std::max(lifetime.last, last);
  }

  void notePhi(const Inst& phi) {
    const uint32_t position = positionOf(*phi.block());
    Lifetime inputs{phi.type, position, position};
    for (size_t at = 0; at < phi.size(); at += 2) {
      const Block& predecessor = module_.block(phi[at + 1]);
      if (!cfg_.isReachable(predecessor))
        continue;
      noteUse(phi[at], predecessor);
      inputs.first = std::min(inputs.first, positionOf(predecessor));
      inputs.last = std::max(inputs.last, positionOf(predecessor));
    }
    // A loop's next value is stored while the present one may still be needed, so the two get a variable each.
    Lifetime& lifetime = (isLoopPhi(phi) ? loopInputs_ : values_).insert({phi.id, inputs}).first->second;
    lifetime.first = inputs.first;
  }

  void findLifetimes() {
    for (const Block* block : cfg_.reversePostOrder()) {
      for (const Inst& inst : *block) {
        if (inst.is(Op::OpPhi))
          notePhi(inst);
        else if (!module_.isDebugRecord(inst))
          forEachId(module_, inst, [&](Id id) { noteUse(id, *block); });
      }
    }
  }

  Id addVariable(Id type, std::string_view name, Loc loc) {
    const Id variable = Builder(module_, function_.entry(), function_.entry().first(), loc).variable(type);
    setName(module_, variable, name);
    return variable;
  }

  void assignVariables() {
    std::vector<Lifetime*> lifetimes;
    for (auto& [id, lifetime] : llvm::concat<std::pair<Id, Lifetime>>(values_, loopInputs_)) {
      lifetime.loc = module_.def(id).loc;
      lifetimes.push_back(&lifetime);
    }
    llvm::stable_sort(lifetimes, [](const Lifetime* a, const Lifetime* b) { return a->first < b->first; });
    // For each type, its variables by the last block in which they are taken.
    std::map<Id, std::multimap<uint32_t, Id>> taken;
    for (Lifetime* lifetime : lifetimes) {
      std::multimap<uint32_t, Id>& variables = taken[lifetime->type];
      if (!variables.empty() && variables.begin()->first < lifetime->first)
        lifetime->variable = variables.extract(variables.begin()).mapped();
      else
        lifetime->variable = addVariable(lifetime->type, "slot", lifetime->loc);
      variables.emplace(lifetime->last, lifetime->variable);
    }
  }

  void storePhiInputs(Block& block) {
    for (Inst& phi : block) {
      if (!phi.is(Op::OpPhi))
        continue;
      const Id variable = (isLoopPhi(phi) ? loopInputs_ : values_)[phi.id].variable;
      for (size_t at = 0; at < phi.size(); at += 2)
        if (Block& predecessor = module_.block(phi[at + 1]); cfg_.isReachable(predecessor))
          Builder::atEnd(module_, predecessor, phi.loc).store(variable, phi[at]);
      if (isLoopPhi(phi))
        module_.rewrite(phi, Op::OpLoad, {variable});
      else
        forwardPhis_.push_back(&phi);
    }
  }

  void rewrite(Block& block) {
    scratchValues_.clear();
    std::vector<Inst*> instructions;
    for (Inst& inst : block)
      if (!inst.is(Op::OpPhi) && !module_.isDebugRecord(inst))
        instructions.push_back(&inst);
    for (Inst* inst : instructions) {
      forEachIdIndex(module_, *inst, [&](uint32_t index) {
        const Inst& value = module_.def((*inst)[index]);
        const auto found = values_.find(value.id);
        if (found != values_.end() && (value.block() != &block || value.is(Op::OpPhi)))
          inst->set(index, Builder(module_, *inst).load(found->second.variable));
      });
      if (inst->is(Op::OpCompositeInsert) || inst->is(Op::OpVectorInsertDynamic))
        insertInScratch(*inst);
      // A load between two barriers is a `workgroupUniformLoad` only while nothing else is.
      if (const auto found = values_.find(inst->id); found != values_.end())
        (inst->next()->is(Op::OpControlBarrier) ? Builder::atEnd(module_, block, inst->loc)
                                                : Builder::after(module_, *inst))
            .store(found->second.variable, inst->id);
    }
  }

  void insertInScratch(Inst& inst) {
    Id& scratch = scratch_[inst.type];
    if (!scratch)
      scratch = addVariable(inst.type, "scratch", inst.loc);
    const bool isDynamic = inst.is(Op::OpVectorInsertDynamic);
    Builder b(module_, inst);
    if (const Id source = inst[isDynamic ? 0 : 1]; std::exchange(scratchValues_[inst.type], inst.id) != source)
      b.store(scratch, source);
    llvm::SmallVector<Id, 4> indices;
    for (const uint32_t index : inst.operands(2))
      indices.push_back(isDynamic ? index : b.u32(index));
    b.store(b.accessChain(scratch, indices), inst[isDynamic ? 1 : 0]);
    module_.rewrite(inst, Op::OpLoad, {scratch});
  }

  Module& module_;
  Function& function_;
  Cfg cfg_;
  /// By `Block::index`.
  std::vector<uint32_t> positions_;
  std::vector<Loop> loops_;
  /// By position.
  std::vector<uint32_t> innermostLoops_;
  llvm::MapVector<Id, Lifetime> values_;
  llvm::MapVector<Id, Lifetime> loopInputs_;
  std::vector<Inst*> forwardPhis_;
  /// By type: the variable in which insertions are made, and the value that it holds in this block.
  llvm::DenseMap<Id, Id> scratch_;
  llvm::DenseMap<Id, Id> scratchValues_;
};

} // namespace

void spillValues(Module& module, llvm::ArrayRef<Function*> functions) {
  for (Function* function : functions)
    if (!function->blocks.empty())
      Spiller(module, *function).run();
}

} // namespace weave::passes
