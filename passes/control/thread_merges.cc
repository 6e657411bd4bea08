#include "passes/control/thread_merges.h"

#include "ir/analysis/cfg.h"
#include "ir/operands.h"

#include <llvm/ADT/STLExtras.h>

namespace weave::passes::control {
namespace {

using namespace ir;

llvm::SmallVector<Inst*, 8> phisOf(const Block& block) {
  llvm::SmallVector<Inst*, 8> phis;
  for (Inst* phi = block.first(); phi->is(Op::OpPhi); phi = phi->next())
    phis.push_back(phi);
  return phis;
}

class Threader {
public:
  Threader(Module& module, Function& function, const Constructs& constructs)
      : module_(module), function_(function), constructs_(constructs), cfg_(module, function),
        slots_(function.blocks.size()) {}

  void run() {
    for (Block* block : llvm::reverse(cfg_.reversePostOrder()))
      if (isJoin(*block) && !block->terminator().is(Op::OpUnreachable) && !isLoopHeader(*block))
        threadInto(*block);
  }

private:
  /// A block, and the value that each phi of the final block has when control comes from there.
  struct Source {
    Block* block;
    llvm::SmallVector<Id, 4> values;
  };

  bool isJoin(const Block& block) const {
    return llvm::count_if(cfg_.predecessors(block), [&](const Block* from) { return cfg_.isReachable(*from); }) > 1;
  }
  static bool isLoopHeader(const Block& block) { return block.merge() && block.merge()->is(Op::OpLoopMerge); }

  /// Each edge that is threaded needs a value for every phi of the final block. `width` of them must not be many more
  /// than the edge has now.
  bool handsOn(const Block& block, size_t width) const {
    constexpr size_t kGrowth = 4;
    return constructs_.regions()[constructs_.role(block).merges].kind == Region::Kind::If &&
           block.firstOrdinary()->is(Op::OpBranch) && isJoin(block) && width <= kGrowth * (phisOf(block).size() + 1);
  }

  /// The predecessors of `to`, with the values that they bring.
  std::vector<Source> sourcesOf(const Source& to) {
    std::vector<Source> sources;
    for (Block* block : cfg_.predecessors(*to.block)) {
      slots_[block->index] = sources.size();
      sources.push_back({block, to.values});
    }
    for (size_t index = 0; index < to.values.size(); ++index)
      if (const Inst& phi = module_.def(to.values[index]); phi.block() == to.block)
        for (uint32_t at = 0; at + 1 < phi.size(); at += 2)
          sources[slots_[module_.block(phi[at + 1]).index]].values[index] = phi[at];
    return sources;
  }

  void threadInto(Block& last) {
    const auto phis = phisOf(last);
    if (llvm::none_of(cfg_.predecessors(last), [&](const Block* block) { return handsOn(*block, phis.size()); }))
      return;
    std::vector<Source> work{{&last, {}}};
    for (const Inst* phi : phis)
      work.back().values.push_back(phi->id);
    std::vector<std::vector<uint32_t>> operands(phis.size());

    while (!work.empty()) {
      const Source through = std::move(work.back());
      work.pop_back();
      for (Source& source : sourcesOf(through)) {
        if (handsOn(*source.block, phis.size())) {
          work.push_back(std::move(source));
          continue;
        }
        const Id from = through.block == &last ? source.block->id : redirect(*source.block, *through.block, last);
        for (size_t index = 0; index < phis.size(); ++index)
          operands[index].insert(operands[index].end(), {source.values[index], from});
      }
      if (through.block != &last)
        retire(*through.block);
    }
    for (size_t index = 0; index < phis.size(); ++index)
      module_.setOperands(*phis[index], operands[index]);
  }

  /// Gives the edge a block of its own, because `source` may have another that leads to `to` with other values.
  Id redirect(const Block& source, const Block& from, const Block& to) {
    Inst& branch = source.terminator();
    Block& edge = module_.createBlock(function_);
    edge.append(module_.create(Op::OpBranch, 0, {to.id}, branch.loc));
    function_.blocks.push_back(&edge);
    forEachTargetIndex(module_, branch, [&](uint32_t index) {
      if (branch[index] == from.id)
        branch.set(index, edge.id);
    });
    return edge.id;
  }

  /// Its header still names it.
  void retire(const Block& block) {
    for (Inst* phi : phisOf(block))
      module_.erase(*phi);
    module_.rewrite(block.terminator(), Op::OpUnreachable, {});
  }

  Module& module_;
  Function& function_;
  const Constructs& constructs_;
  const Cfg cfg_;
  /// Scratch for `sourcesOf`.
  std::vector<uint32_t> slots_;
};

} // namespace

void threadMerges(Module& module, Function& function, const Constructs& constructs) {
  Threader(module, function, constructs).run();
}

} // namespace weave::passes::control
