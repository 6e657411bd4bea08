/// Gives each label with loose jumps a construct that ends there, so that every jump is a `break` or is not needed.
///
///   if a { goto end } A; end:          ->    if !a { A }
///   ... more such jumps ...; end:      ->    switch 0 { default: ... }
#include "passes/control/tree/tree.h"

#include <llvm/ADT/STLExtras.h>

#include <utility>

namespace weave::passes::control {
namespace {

using Kind = Statement::Kind;

/// The empty arm of an `if` whose other arm ends with a loose jump to one of the labels from `first` to `last`.
Statement* armThatStays(Statement& statement, const Statement& first, const Statement& last) {
  if (!statement.is(Kind::If))
    return nullptr;
  Statement* stays = &statement.children.front();
  Statement* leaves = &statement.children.back();
  if (leaves->children.empty())
    std::swap(stays, leaves);
  if (!stays->children.empty() || leaves->children.empty())
    return nullptr;
  const Statement& jump = leaves->children.back();
  if (!jump.is(Kind::Jump) || jump.facts.exit || jump.facts.completes || leaves->facts.completes)
    return nullptr;
  const uint32_t position = jump.target->facts.position;
  return first.facts.position <= position && position <= last.facts.position ? stays : nullptr;
}

/// Turns `if c { goto end } rest` into `if !c { rest }`, if that takes care of all the `jumps` to the labels from
/// `first` to `last`, and nests no deeper than a switch would.
bool nestRest(Statement& sequence, Statement& begin, Statement& first, const Statement& last, uint32_t jumps) {
  constexpr uint32_t kMaxJumps = 2;
  if (jumps > kMaxJumps)
    return false;
  llvm::SmallVector<std::pair<Statement*, Statement*>, kMaxJumps> exits;
  for (Statement& statement : llvm::make_range(begin.at(), first.at())) {
    if (!exits.empty() && statement.facts.firstJump <= exits.back().first->facts.end)
      return false;
    if (Statement* arm = armThatStays(statement, first, last))
      exits.emplace_back(&statement, arm);
  }
  if (exits.size() != jumps)
    return false;
  for (const auto& [exit, arm] : llvm::reverse(exits))
    arm->children.splice(arm->children.end(), sequence.children, exit->after(), first.at());
  return true;
}

/// Ends a construct at each label of `sequence` that has loose jumps.
void addScopesTo(Tree& tree, Statement& sequence) {
  Statement::List& list = sequence.children;
  for (auto next = list.begin(); next != list.end();) {
    if (!next->is(Kind::Label)) {
      ++next;
      continue;
    }
    const auto end = next;
    uint32_t first = UINT32_MAX;
    uint32_t jumps = 0;
    for (; next != list.end() && next->is(Kind::Label); ++next) {
      first = std::min(first, next->facts.firstLooseJump);
      jumps += next->facts.looseJumps;
    }
    if (jumps == 0)
      continue;
    auto begin = std::prev(end);
    while (begin->facts.position > first)
      --begin;
    if (!nestRest(sequence, *begin, *end, *std::prev(next), jumps))
      tree.enclose(sequence, begin, end);
  }
}

} // namespace

void addScopes(Tree& tree) {
  walk(
      tree.root, [](Statement&, Statement&) {},
      [&](Statement& statement, Statement&) {
        if (statement.is(Kind::Sequence))
          addScopesTo(tree, statement);
      });
}

} // namespace weave::passes::control
