#include "passes/memory/variable_lifetimes.h"

#include "ir/analysis/cfg.h"
#include "ir/operands.h"

#include <llvm/ADT/STLExtras.h>

namespace weave::passes {
namespace {

using namespace ir;

void insert(VariableSet& set, llvm::ArrayRef<uint32_t> positions) {
  for (const uint32_t position : positions)
    set.set(position);
}

/// What one instruction does with the variables, by their positions.
struct Access {
  llvm::SmallVector<uint32_t, 2> read;
  llvm::SmallVector<uint32_t, 2> written;
  /// Whether it writes them as a whole.
  bool replaces = false;

  /// Turns what is live after the instruction into what is live before it.
  void stepBack(VariableSet& live) const {
    if (replaces)
      for (const uint32_t position : written)
        live.reset(position);
    insert(live, read);
  }
};

struct BlockFacts {
  std::vector<Access> accesses;
  /// At its start: what some path has written, and what some path will read.
  VariableSet written;
  VariableSet live;
};

class Lifetimes {
public:
  Lifetimes(const Module& module, const Function& function, llvm::ArrayRef<Inst*> variables, const PointerPaths& paths)
      : module_(module), paths_(paths), cfg_(module, function), blocks_(function.blocks.size()),
        conflicts_(variables.size()) {
    for (size_t index = 0; index < variables.size(); ++index)
      positions_[variables[index]->id] = index;
    for (const Block* block : cfg_.reversePostOrder())
      for (const Inst& inst : *block)
        if (Access access = accessOf(inst); !access.read.empty() || !access.written.empty())
          blocks_[block->index].accesses.push_back(std::move(access));
  }

  std::vector<VariableSet> run() {
    while (spreadWritten()) {
    }
    while (spreadLive()) {
    }
    for (const Block* block : cfg_.reversePostOrder())
      addConflicts(*block);
    for (size_t a = 0; a < conflicts_.size(); ++a)
      for (size_t b = 0; b < conflicts_.size(); ++b)
        if (conflicts_[a][b])
          conflicts_[b][a] = true;
    return std::move(conflicts_);
  }

private:
  Access accessOf(const Inst& inst) {
    Access access;
    if (paths_.find(inst.id) || module_.isDebugRecord(inst))
      return access;
    forEachId(module_, inst, [&](Id id) {
      const PointerPath* path = paths_.find(id);
      const auto found = path ? positions_.find(path->variable) : positions_.end();
      if (found == positions_.end())
        return;
      if (!inst.is(Op::OpStore))
        access.read.push_back(found->second);
      if (!inst.is(Op::OpLoad))
        access.written.push_back(found->second);
      access.replaces = inst.is(Op::OpStore) && path->indices.empty() && id != inst[1];
      // Where the pointer goes on to another instruction, the later accesses cannot be seen.
      if (!inst.is(Op::OpLoad) && !inst.is(Op::OpCopyMemory) && !inst.is(Op::OpFunctionCall) &&
          !inst.is(Op::OpExtInst) && (!inst.is(Op::OpStore) || id == inst[1]))
        conflicts_[found->second].set();
    });
    return access;
  }

  VariableSet liveAfter(const Block& block) const {
    VariableSet live;
    for (const Block* successor : cfg_.successors(block))
      live |= blocks_[successor->index].live;
    return live;
  }

  bool spreadWritten() {
    bool changed = false;
    for (const Block* block : cfg_.reversePostOrder()) {
      VariableSet written = blocks_[block->index].written;
      for (const Access& access : blocks_[block->index].accesses)
        insert(written, access.written);
      for (const Block* successor : cfg_.successors(*block)) {
        changed |= (written & ~blocks_[successor->index].written).any();
        blocks_[successor->index].written |= written;
      }
    }
    return changed;
  }

  bool spreadLive() {
    bool changed = false;
    for (const Block* block : llvm::reverse(cfg_.reversePostOrder())) {
      VariableSet live = liveAfter(*block);
      for (const Access& access : llvm::reverse(blocks_[block->index].accesses))
        access.stepBack(live);
      changed |= live != blocks_[block->index].live;
      blocks_[block->index].live = live;
    }
    return changed;
  }

  void addConflicts(const Block& block) {
    const std::vector<Access>& accesses = blocks_[block.index].accesses;
    std::vector<VariableSet> live(accesses.size() + 1, liveAfter(block));
    for (size_t at = accesses.size(); at-- > 0;)
      accesses[at].stepBack(live[at] = live[at + 1]);
    VariableSet written = blocks_[block.index].written;
    for (size_t at = 0; at < accesses.size(); ++at) {
      insert(written, accesses[at].written);
      for (const uint32_t position : accesses[at].written) {
        conflicts_[position] |= live[at + 1] & written;
        // A callee may write one argument before it reads another.
        insert(conflicts_[position], accesses[at].read);
      }
    }
  }

  const Module& module_;
  const PointerPaths& paths_;
  Cfg cfg_;
  llvm::DenseMap<Id, uint32_t> positions_;
  std::vector<BlockFacts> blocks_;
  std::vector<VariableSet> conflicts_;
};

} // namespace

std::vector<VariableSet> findConflicts(const Module& module, const Function& function, llvm::ArrayRef<Inst*> variables,
                                       const PointerPaths& paths) {
  return Lifetimes(module, function, variables, paths).run();
}

} // namespace weave::passes
