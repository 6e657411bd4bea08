#include "passes/support/decoration_groups.h"

#include "ir/extension_ops.h"
#include "passes/support/budget.h"

#include <llvm/ADT/STLExtras.h>

#include <set>

namespace weave::passes {
namespace {

using namespace ir;

bool isDecoration(Op op) { return op == Op::OpDecorate || op == Op::OpDecorateId || op == Op::OpDecorateString; }

/// The form of the decoration `op` that has a member as its target.
Op onMember(Op op) {
  if (op == Op::OpDecorateId)
    return kOpMemberDecorateId;
  return op == Op::OpDecorate ? Op::OpMemberDecorate : Op::OpMemberDecorateString;
}

/// Copies a group's decorations to each target of the OpGroupDecorate or OpGroupMemberDecorate `use`.
llvm::Error applyGroup(Module& module, const Inst& use, Budget& budget) {
  llvm::SmallVector<const Inst*, 8> newestFirst;
  module.forEachAttached(use[0], [&](const Inst& inst) {
    if (isDecoration(inst.op))
      newestFirst.push_back(&inst);
  });
  const bool onMembers = use.is(Op::OpGroupMemberDecorate);
  const uint32_t step = onMembers ? 2 : 1;
  for (const Inst* decoration : llvm::reverse(newestFirst)) {
    budget.spend(use.size());
    if (llvm::Error failure = budget.check(use))
      return failure;
    for (uint32_t at = 1; at + step <= use.size(); at += step) {
      llvm::SmallVector<uint32_t, 8> operands;
      llvm::append_range(operands, use.operands(at).take_front(step));
      llvm::append_range(operands, decoration->operands(1));
      module.attach(module.create(onMembers ? onMember(decoration->op) : decoration->op, 0, operands));
    }
  }
  return llvm::Error::success();
}

/// A decoration may reach a target both directly and through groups, but may be written on it only once.
void removeRepeatedDecorations(Module& module) {
  std::set<std::pair<bool, std::vector<uint32_t>>> seen;
  for (Inst& inst : module.annotations)
    if (!seen.emplace(isDecoration(inst.op), inst.operands().vec()).second)
      module.erase(inst);
}

} // namespace

llvm::Error flattenDecorationGroups(Module& module) {
  llvm::SmallVector<Inst*> groups;
  Budget budget("expanding decoration groups");
  for (Inst& inst : module.annotations) {
    if (inst.is(Op::OpDecorationGroup)) {
      groups.push_back(&inst);
    } else if (inst.is(Op::OpGroupDecorate) || inst.is(Op::OpGroupMemberDecorate)) {
      if (llvm::Error failure = applyGroup(module, inst, budget))
        return failure;
      module.erase(inst);
    }
  }
  for (Inst* group : groups)
    module.erase(*group);
  if (!groups.empty())
    removeRepeatedDecorations(module);
  return llvm::Error::success();
}

} // namespace weave::passes
