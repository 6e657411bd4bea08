#include "passes/memory/variable_lifetimes.h"

#include "ir/analysis/cfg.h"
#include "ir/operands.h"

#include <llvm/ADT/STLExtras.h>

namespace weave::passes {
namespace {

using namespace ir;

/// What one instruction does with the variables.
struct Access {
  VariableSet read;
  VariableSet written;
  /// Written as a whole.
  VariableSet replaced;

  VariableSet liveBefore(const VariableSet& liveAfter) const { return (liveAfter & ~replaced) | read; }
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
        if (const Access access = accessOf(inst); (access.read | access.written).any())
          blocks_[block->index].accesses.push_back(access);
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
          conflicts_[b].set(a);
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
      access.read[found->second] = !inst.is(Op::OpStore);
      access.written[found->second] = !inst.is(Op::OpLoad);
      access.replaced[found->second] = inst.is(Op::OpStore) && path->indices.empty();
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
        written |= access.written;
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
        live = access.liveBefore(live);
      changed |= live != blocks_[block->index].live;
      blocks_[block->index].live = live;
    }
    return changed;
  }

  void addConflicts(const Block& block) {
    const std::vector<Access>& accesses = blocks_[block.index].accesses;
    std::vector<VariableSet> live(accesses.size() + 1, liveAfter(block));
    for (size_t at = accesses.size(); at-- > 0;)
      live[at] = accesses[at].liveBefore(live[at + 1]);
    VariableSet written = blocks_[block.index].written;
    for (size_t at = 0; at < accesses.size(); ++at) {
      written |= accesses[at].written;
      // A callee may write one argument before it reads another.
      const VariableSet held = (live[at + 1] & written) | accesses[at].read;
      for (size_t index = 0; accesses[at].written.any() && index < conflicts_.size(); ++index)
        if (accesses[at].written[index])
          conflicts_[index] |= held;
    }
  }

  const Module& module_;
  const PointerPaths& paths_;
  Cfg cfg_;
  llvm::DenseMap<Id, size_t> positions_;
  std::vector<BlockFacts> blocks_;
  std::vector<VariableSet> conflicts_;
};

} // namespace

std::vector<VariableSet> findConflicts(const Module& module, const Function& function, llvm::ArrayRef<Inst*> variables,
                                       const PointerPaths& paths) {
  return Lifetimes(module, function, variables, paths).run();
}

} // namespace weave::passes
