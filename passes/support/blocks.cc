#include "passes/support/blocks.h"

#include "ir/analysis/cfg.h"
#include "ir/builder.h"
#include "ir/decorations.h"
#include "ir/operands.h"

#include <spirv/unified1/NonSemanticShaderDebugInfo100.h>

namespace weave::passes {

using namespace ir;

namespace {

Block& split(Module& module, Inst& first) {
  Block& tail = splitBlock(module, first);
  tail.function()->blocks.push_back(&tail);
  return tail;
}

/// Leaves a loop header its phis and its OpLoopMerge, and moves the rest to a block of its own.
void emptyLoopHeader(Module& module, Block& header) {
  Inst& merge = *header.merge();
  Inst& branch = header.terminator();
  Block& body = split(module, *header.firstOrdinary());
  header.append(merge);
  Builder(module, header, nullptr, branch.loc).emit(Op::OpBranch, {body.id});

  bool isBackEdge = false;
  bool leaves = false;
  forEachTargetIndex(module, branch, [&](uint32_t index) {
    isBackEdge |= branch[index] == header.id;
    leaves |= branch[index] == merge[0] || branch[index] == merge[1];
  });
  if (isBackEdge && merge[1] == header.id) {
    merge.set(1, split(module, branch).id);
    Builder(module, body, nullptr, branch.loc).emit(Op::OpBranch, {merge[1]});
  } else if (branch.is(Op::OpBranchConditional) && !leaves && branch[1] != branch[2]) {
    Block& end = appendBlock(module, *header.function());
    Builder(module, end, nullptr, branch.loc).emit(Op::OpUnreachable, {});
    Builder(module, branch).emit(Op::OpSelectionMerge, {end.id, 0});
  }
}

} // namespace

Block& appendBlock(Module& module, Function& function) {
  return *function.blocks.emplace_back(&module.createBlock(function));
}

Block& cutBefore(Module& module, Inst& inst) {
  if (const Inst* merge = inst.block()->merge(); merge && merge->is(Op::OpLoopMerge))
    emptyLoopHeader(module, *inst.block());
  Block& head = *inst.block();
  const Block& tail = split(module, inst);
  if (&head == &head.function()->entry())
    for (Inst* at = tail.first(); at;)
      if (Inst& moved = *std::exchange(at, at->next()); isFunctionDefinitionRecord(module, moved))
        head.append(moved);
  return head;
}

void finishCutting(Module& module, Function& function) {
  sortBlocks(module, function);
  function.forEachInst([&](Inst& user) {
    const Inst& combined = module.def(user[0]);
    if (combined.is(Op::OpSampledImage) && combined.block() != user.block() && shapeOf(user.op).firstId == 0 &&
        !user.is(Op::OpPhi)) {
      const Id copy =
          Builder(module, *user.block(), &user, combined.loc).emit(combined.op, combined.type, combined.operands());
      copyAttached(module, combined.id, copy);
      user.set(0, copy);
    }
  });
}

llvm::Error copyBody(Module& module, const Function& from, Function& into, IdMap& ids, Budget& budget) {
  for (const Block* block : from.blocks) {
    ids[block->id] = module.newId();
    for (const Inst& inst : *block) {
      if (inst.is(Op::OpExtInst) && module.extSet(inst) == ExtSet::Unknown)
        return error(inst, "cannot copy a function that uses an unknown extended instruction set");
      if (inst.id)
        ids[inst.id] = module.newId();
      budget.spend(1 + inst.size() / 8);
    }
  }
  if (llvm::Error failure = budget.check(from.def()))
    return failure;
  const auto renamed = [&](Id id) { return ids.lookup(id) ? ids.lookup(id) : id; };
  for (const Block* block : from.blocks) {
    Block& copy = *into.blocks.emplace_back(&module.createBlock(into, ids[block->id]));
    for (const Inst& inst : *block) {
      copy.append(module.createWithId(inst.op, inst.type, renamed(inst.id), inst.operands(), inst.loc));
      remapIds(module, *copy.last(), renamed);
      if (inst.id)
        copyAttached(module, inst.id, copy.last()->id);
    }
  }
  return llvm::Error::success();
}

bool isFunctionDefinitionRecord(const Module& module, const Inst& inst) {
  return module.isDebugRecord(inst) && inst[1] == NonSemanticShaderDebugInfo100DebugFunctionDefinition;
}

} // namespace weave::passes
