#include "passes/control/limit_nesting.h"

#include "ir/analysis/constructs.h"
#include "passes/control/thread_merges.h"
#include "passes/control/tree/tree.h"

#include <algorithm>
#include <utility>

namespace weave::passes {
namespace {

using namespace control;
using Kind = Statement::Kind;

/// What a sequence pays for having statements lifted into it: a guard, and a switch to break out of.
constexpr uint32_t kLiftingDepth = 3;
/// A loop with no more room than this below it takes over the loops inside it.
constexpr uint32_t kLastLoopRoom = 12;

/// Works from the outside in. Whatever is too tall for its place has its contents lifted into the sequence around it.
class Flattener {
public:
  Flattener(Tree& tree, uint32_t limit) : tree_(tree), limit_(limit) {}

  void run() {
    heights_ = tree_.heights();
    work_.push_back({&tree_.body(), 0, false});
    while (!work_.empty())
      flatten(work_.pop_back_val());
  }

private:
  struct Work {
    Statement* sequence;
    uint32_t depth;
    bool liftsLoops;
  };

  uint32_t height(const Statement& statement) const { return heights_[statement.facts.position]; }

  void flatten(Work work) {
    const uint32_t depth = work.depth + kLiftingDepth;
    const uint32_t room = limit_ - depth;
    // Once an `if` is lifted, one that ended its arm costs nothing more to lift.
    const Statement* chained = nullptr;
    for (Statement& statement : work.sequence->children) {
      const uint32_t fits = &statement == chained ? 2 : room;
      if (height(statement) <= fits)
        continue;
      if (!statement.is(Kind::Loop))
        chained = liftArms(*work.sequence, statement, fits, room);
      else if (work.liftsLoops)
        liftLoop(*work.sequence, statement);
      else if (room > kLastLoopRoom)
        work_.push_back({&statement.children.front(), depth + 2, false});
      else
        work_.push_back({&makeReentrant(statement), depth + 1, true});
    }
  }

  /// Returns the `if` that the tallest arm ended with, or null.
  const Statement* liftArms(Statement& sequence, Statement& construct, uint32_t fits, uint32_t room) {
    Statement& tallest =
        *std::max_element(construct.children.begin(), construct.children.end(),
                          [&](const Statement& left, const Statement& right) { return height(left) < height(right); });
    const uint32_t braces = height(construct) - height(tallest);
    llvm::SmallVector<Statement*, 2> arms;
    for (Statement& arm : construct.children)
      if (height(arm) + braces > (&arm == &tallest ? fits : room))
        arms.push_back(&arm);
    const Statement& last = tallest.children.back();
    tree_.liftArms(sequence, construct, arms, false);
    return last.is(Kind::If) ? &last : nullptr;
  }

  /// Turns `loop` into a label, its body, and a jump back.
  void liftLoop(Statement& sequence, Statement& loop) {
    const auto next = loop.after();
    if (next != sequence.children.end() && next->is(Kind::Label))
      next->isGuarded = true;
    Statement& body = loop.children.front();
    loop.children.clear();
    loop.kind = Kind::Label;
    loop.isGuarded = loop.target->isGuarded = true;
    for (Statement& statement : body.children)
      statement.isGuarded |= std::exchange(statement.isContinueTarget, false);
    sequence.children.splice(next, body.children);
    sequence.children.insert(next, tree_.jump(loop, loop.loc));
  }

  /// Makes `loop` a reentrant loop around what it was, and returns the new body.
  Statement& makeReentrant(Statement& loop) {
    Statement& inner = tree_.loop(loop.loc);
    loop.children.swap(inner.children);
    std::swap(loop.target, inner.target);
    inner.facts = loop.facts;
    loop.isReentrant = true;
    loop.inst = nullptr;
    loop.children.front().children.push_front(inner);
    return loop.children.front();
  }

  Tree& tree_;
  uint32_t limit_;
  /// For each statement, by its position, how many braces nest in it.
  std::vector<uint32_t> heights_;
  llvm::SmallVector<Work, 8> work_;
};

} // namespace

llvm::Error limitNestingIn(ir::Module& module, ir::Function& function, uint32_t limit) {
  const ir::Constructs constructs(module, function);
  if (constructs.structuredness() > ir::Structuredness::Valid)
    return notStructured(function);
  if (!constructs.nestsDeeperThan(limit))
    return llvm::Error::success();
  threadMerges(module, function, constructs);
  Tree tree(module, function);
  if (llvm::Error failure = tree.build(constructs.structuredness()))
    return failure;
  Flattener(tree, limit).run();
  tree.finish();
  return llvm::Error::success();
}

llvm::Error limitNesting(ir::Module& module, uint32_t limit) {
  for (ir::Function* function : module.functions)
    if (llvm::Error failure = limitNestingIn(module, *function, limit))
      return failure;
  return llvm::Error::success();
}

bool nestsTooDeeply(const ControlSummary& control) { return control.nestsTooDeeply; }

} // namespace weave::passes
