/// Moves the statements after a loop's continue target to a sequence of their own, unless a jump enters or leaves them
/// in a way that a continue construct forbids. Positions stay valid.
#include "passes/control/tree/tree.h"

#include <llvm/ADT/STLExtras.h>

namespace weave::passes::control {
namespace {

using Kind = Statement::Kind;

/// The jump that is all of an `if`, which has no other arm.
Statement* soleJump(Statement& statement) {
  if (!statement.is(Kind::If))
    return nullptr;
  Statement::List& first = statement.children.front().children;
  Statement::List& second = statement.children.back().children;
  Statement::List& arm = first.empty() ? second : first;
  return first.empty() != second.empty() && arm.front().is(Kind::Jump) ? &arm.front() : nullptr;
}

} // namespace

void splitContinuing(Tree& tree, Statement& loop) {
  Statement& body = loop.children.front();
  Statement::List& list = body.children;
  const auto start = llvm::find_if(list, [](const Statement& statement) { return statement.isContinueTarget; });
  if (start == list.end())
    return;
  auto last = std::prev(list.end());
  while (last != start && (last->is(Kind::Label) || (last->is(Kind::Jump) && last->facts.completes)))
    --last;
  const Statement* exit = soleJump(*last);
  if (exit && exit->target->facts.follow != loop.facts.follow)
    return;
  for (const Statement& statement : llvm::make_range(std::next(start), list.end())) {
    const bool isLeft = statement.facts.reach <= loop.facts.depth && !(exit && &statement == &*last);
    if (isLeft || statement.facts.firstJump < start->facts.position || statement.isPinned)
      return;
  }

  if (exit) {
    loop.value = last->value;
    loop.exitsOnTrue = !last->children.front().children.empty();
    list.erase(last);
  }
  Statement& continuing = tree.make(Kind::Sequence, exit ? exit->loc : loop.loc);
  continuing.children.splice(continuing.children.end(), list, std::next(start), list.end());
  loop.children.push_back(continuing);
  loop.target = &*start;
}

} // namespace weave::passes::control
