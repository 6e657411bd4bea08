/// Lowers forward jumps to `break` and `continue`, and removes the labels.
///
/// A label that no loop or switch ends at gets a switch with only a default, unless an `else` will do. A jump that has
/// to leave several constructs stores a code and leaves the innermost; one test after each passes it on. Codes grow
/// outward.
///
///   loop {                            loop {
///     switch x {                        exit_to = 0
///       case 0: goto done     ->        switch x { case 0: exit_to = 1; break }
///     }                                 if exit_to > 0 { break }
///   } done:                           }
#include "ir/types.h"
#include "passes/control/tree/tree.h"

#include <llvm/ADT/STLExtras.h>

#include <utility>

namespace weave::passes::control {
namespace {

using namespace ir;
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

/// Moves the statements after a loop's continue target to a sequence of their own, unless a jump enters or leaves them
/// in a way that a continue construct forbids. `reach` is, by position, the last label that a statement jumps to.
void splitContinuing(Tree& tree, Statement& loop, llvm::ArrayRef<uint32_t> reach) {
  Statement::List& body = loop.children.front().children;
  const auto start = llvm::find_if(body, [](const Statement& statement) { return statement.isContinueTarget; });
  if (start == body.end())
    return;
  auto last = std::prev(body.end());
  while (last != start && (last->is(Kind::Label) || (last->is(Kind::Jump) && last->facts.completes)))
    --last;
  const Statement* exit = soleJump(*last);
  if (exit && exit->target->facts.follow != loop.facts.follow)
    return;
  for (const Statement& statement : llvm::make_range(std::next(start), body.end())) {
    const bool isLeft = reach[statement.facts.position] > loop.facts.end && !(exit && &statement == &*last);
    if (isLeft || statement.facts.firstJump < start->facts.position)
      return;
  }

  if (exit) {
    loop.value = last->value;
    loop.exitsOnTrue = !last->children.front().children.empty();
    body.erase(last);
  }
  Statement& continuing = tree.make(Kind::Sequence, exit ? exit->loc : loop.loc);
  continuing.children.splice(continuing.children.end(), body, std::next(start), body.end());
  loop.children.push_back(continuing);
  loop.target = &*start;
}

void splitContinuings(Tree& tree) {
  tree.survey();
  std::vector<uint32_t> reach(tree.body().facts.end + 1);
  walk(
      tree.root, [](Statement&, Statement&) {},
      [&](Statement& statement, const Statement& parent) {
        uint32_t& last = reach[statement.facts.position];
        if (statement.is(Kind::Jump))
          last = statement.target->facts.position;
        else if (statement.is(Kind::Leave))
          last = UINT32_MAX;
        else if (statement.is(Kind::Loop))
          splitContinuing(tree, statement, reach);
        reach[parent.facts.position] = std::max(reach[parent.facts.position], last);
      });
}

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
  constexpr uint32_t kMostJumps = 2;
  if (jumps > kMostJumps)
    return false;
  llvm::SmallVector<std::pair<Statement*, Statement*>, kMostJumps> exits;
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
void addScopes(Tree& tree, Statement& sequence) {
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

class Routes {
public:
  explicit Routes(Tree& tree) : tree_(tree) {}

  void run() {
    tree_.survey();
    levelAt_.resize(tree_.body().facts.end + 1);
    walk(
        tree_.root, [&](Statement& statement, Statement& parent) { enter(statement, parent); },
        [&](Statement& statement, Statement&) { leave(statement); });
    if (routed_.empty())
      return;
    variable_ = tree_.variable(intType(tree_.module), "exit_to", routed_.front().jump->loc);
    for (const auto& [jump, parent, code] : routed_)
      tree_.assign(*parent, jump->at(), variable_, *code, jump->loc);
    for (const Level& level : levels_)
      addTests(level);
  }

private:
  /// A loop or a switch.
  struct Level {
    Statement* construct = nullptr;
    Statement* sequence = nullptr;
    Level* outer = nullptr;
    /// The innermost loop, which may be this one.
    const Statement* loop = nullptr;
    uint32_t depth = 0;
    /// The depth of the outermost level that a jump from inside this one has to break out of.
    uint32_t leftUpTo = 0;
    /// A jump from inside continues the next level out.
    bool continuesOuter = false;
    /// 1 while the level is open, if a jump needs the code.
    uint32_t breakCode = 0;
    uint32_t continueCode = 0;
    /// The highest code of this level, of those inside it, and of those before it.
    uint32_t lastCode = 0;
  };

  struct Routed {
    Statement* jump;
    Statement* parent;
    const uint32_t* code;
  };

  void enter(Statement& statement, Statement& parent) {
    if (statement.isBreakable()) {
      Level* outer = open_.empty() ? nullptr : open_.back();
      const Statement* loop = outer ? outer->loop : nullptr;
      const uint32_t depth = open_.size();
      open_.push_back(&levels_.emplace_back(
          Level{&statement, &parent, outer, statement.is(Kind::Loop) ? &statement : loop, depth, depth}));
      levelAt_[statement.facts.position] = depth;
    } else if (statement.is(Kind::Jump) && !statement.facts.completes) {
      lowerJump(statement, parent);
    }
  }

  void lowerJump(Statement& jump, Statement& parent) {
    Level& inner = *open_.back();
    Level& exit = *open_[levelAt_[jump.facts.exit->facts.position]];
    const bool isContinue = exit.construct->facts.follow != jump.target->facts.follow;
    jump.kind = isContinue && inner.loop == exit.construct ? Kind::Continue : Kind::Break;
    if (jump.is(Kind::Continue) || &inner == &exit)
      return;
    uint32_t& code = isContinue ? exit.continueCode : exit.breakCode;
    code = 1;
    routed_.push_back({&jump, &parent, &code});
    inner.leftUpTo = std::min(inner.leftUpTo, isContinue ? exit.depth + 1 : exit.depth);
    open_[exit.depth + 1]->continuesOuter |= isContinue;
  }

  void leave(Statement& statement) {
    if (statement.is(Kind::Sequence)) {
      for (Statement& child : llvm::make_early_inc_range(statement.children))
        if (child.is(Kind::Label) || child.is(Kind::Jump))
          statement.children.remove(child);
    } else if (statement.isBreakable()) {
      Level& level = *open_.pop_back_val();
      for (uint32_t* code : {&level.continueCode, &level.breakCode})
        if (*code)
          *code = ++lastCode_;
      level.lastCode = lastCode_;
      if (level.outer)
        level.outer->leftUpTo = std::min(level.outer->leftUpTo, level.leftUpTo);
    }
  }

  void addTests(const Level& level) {
    const bool breaksOuter = level.leftUpTo < level.depth;
    if (!breaksOuter && !level.continuesOuter)
      return;
    Statement& sequence = *level.sequence;
    const Loc loc = level.construct->loc;
    if (level.outer->loop)
      tree_.assign(sequence, level.construct->at(), variable_, 0, loc);

    const auto next = level.construct->after();
    const auto addTest = [&](Kind kind, Op op, uint32_t code, bool isLast) {
      if (isLast && !level.construct->facts.completes) {
        sequence.children.insert(next, tree_.make(kind, loc));
        return;
      }
      Statement& test = tree_.selection(tree_.compare(sequence, next, op, variable_, code, loc).id, loc);
      test.children.front().children.push_back(tree_.make(kind, loc));
      sequence.children.insert(next, test);
    };
    if (level.continuesOuter)
      addTest(Kind::Continue, Op::OpIEqual, level.outer->continueCode, !breaksOuter);
    if (breaksOuter)
      addTest(Kind::Break, Op::OpUGreaterThan, level.lastCode, true);
  }

  Tree& tree_;
  std::deque<Level> levels_;
  llvm::SmallVector<Level*, 16> open_;
  /// The depth of each construct, by its position.
  std::vector<uint32_t> levelAt_;
  std::vector<Routed> routed_;
  uint32_t lastCode_ = 0;
  Id variable_ = 0;
};

} // namespace

void lowerToBreaks(Tree& tree) {
  splitContinuings(tree);
  tree.survey();
  walk(
      tree.root, [](Statement&, Statement&) {},
      [&](Statement& statement, Statement&) {
        if (statement.is(Kind::Sequence))
          addScopes(tree, statement);
      });
  Routes(tree).run();
}

} // namespace weave::passes::control
