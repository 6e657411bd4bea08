#include "passes/debug/inline_calls.h"

#include "ir/builder.h"
#include "ir/cfg.h"
#include "ir/decorations.h"
#include "ir/limits.h"
#include "ir/operands.h"

#include <llvm/ADT/DenseMap.h>
#include <llvm/ADT/STLExtras.h>

namespace weave::passes {

using namespace ir;

llvm::Error Inliner::inlineCalls(Function& caller, llvm::function_ref<bool(Id)> chosen) {
  const size_t before = copied_;
  // From the last instruction to the first, so that splitting a block moves no instruction twice.
  std::vector<Block*> waiting = caller.blocks;
  std::vector<Block*> done;
  while (!waiting.empty()) {
    Inst* call = waiting.back()->last();
    while (call && !(call->is(Op::OpFunctionCall) && chosen((*call)[0])))
      call = call->previous();
    if (!call) {
      done.push_back(waiting.back());
      waiting.pop_back();
    } else if (copied_ > limits::kAddedInstructions) {
      waiting.insert(waiting.end(), done.rbegin(), done.rend());
      caller.blocks = std::move(waiting);
      return error(*call, "inlining the functions that may panic would add more than the limit of " +
                              llvm::Twine(limits::kAddedInstructions) + " instructions")
          .help("pass --lower-abort=unreachable, which inlines nothing");
    } else {
      llvm::append_range(waiting, inlineCall(*call));
    }
  }
  caller.blocks.assign(done.rbegin(), done.rend());
  if (copied_ != before)
    for (const Block* block : caller.blocks)
      if (Inst* merge = block->merge())
        module_.erase(*merge);
  return llvm::Error::success();
}

std::vector<Block*> Inliner::inlineCall(Inst& call) {
  Block& head = *call.block();
  std::vector<Block*> blocks = copyBody(module_.function(call[0]), call);
  Block& rest = splitBlock(module_, call);
  Builder(module_, head, nullptr, call.loc).emit(Op::OpBranch, {blocks.front()->id});
  hoistVariables(*blocks.front(), call.function()->entry());

  std::vector<uint32_t> incoming;
  for (const Block* block : blocks) {
    Inst& exit = block->terminator();
    if (exit.is(Op::OpReturnValue))
      incoming.insert(incoming.end(), {exit[0], block->id});
    if (exit.is(Op::OpReturn) || exit.is(Op::OpReturnValue))
      module_.rewrite(exit, Op::OpBranch, {rest.id});
  }
  if (module_.def(call.type).is(Op::OpTypeVoid))
    module_.erase(call);
  else if (incoming.size() == 2)
    module_.rewrite(call, Op::OpCopyObject, {incoming.front()});
  else
    module_.rewrite(call, incoming.empty() ? Op::OpUndef : Op::OpPhi, incoming);
  blocks.push_back(&rest);
  return blocks;
}

std::vector<Block*> Inliner::copyBody(const Function& callee, const Inst& call) {
  llvm::DenseMap<Id, Id> ids;
  uint32_t operand = 1;
  for (const Inst& parameter : callee.parameters())
    ids[parameter.id] = call[operand++];

  // A call of which nothing is known still needs a handle, or the callee would have no frame.
  const Loc site = call.loc != Loc::None ? call.loc : module_.locations.intern({.discriminator = 1});
  const std::string_view name = frames_.functionName(callee.id());
  std::vector<Block*> blocks;
  for (const Block* original : callee.blocks) {
    Block& block = *blocks.emplace_back(&module_.createBlock(*call.function()));
    ids[original->id] = block.id;
    for (const Inst& inst : *original) {
      Inst& copy = module_.create(inst.op, inst.type, inst.operands(), module_.locations.inlined(inst.loc, name, site));
      block.append(copy);
      if (inst.id) {
        ids[inst.id] = copy.id;
        copyAttached(module_, inst.id, copy.id);
      }
      ++copied_;
    }
  }
  for (const Block* block : blocks)
    for (Inst& inst : *block)
      remapIds(module_, inst, [&](Id id) { return id < module_.bound() && ids.count(id) ? ids[id] : id; });
  return blocks;
}

/// An initializer takes effect at each call, so it becomes a store.
void Inliner::hoistVariables(Block& from, Block& entry) {
  for (Inst* next = from.first(); next;) {
    Inst& inst = *std::exchange(next, next->next());
    if (!inst.is(Op::OpVariable))
      continue;
    if (inst.size() > 1) {
      Builder(module_, inst).store(inst.id, inst[1]);
      inst.removeOperands(1, 1);
    }
    entry.insert(entry.first(), inst);
  }
}

} // namespace weave::passes
