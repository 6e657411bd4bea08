/// Lowers forward jumps to `break` and `continue`, and removes the labels.
///
/// A jump that has to leave several loops and switches stores a code and leaves the innermost; one test after each of
/// them passes it on. Codes grow outward.
///
///   loop {                            loop {
///     switch x {                        exit_to = 0
///       case 0: goto done     ->        switch x { case 0: exit_to = 1; break }
///     }                                 if exit_to > 0 { break }
///   } done:                           }
#include "ir/types.h"
#include "passes/control/tree/tree.h"

#include <llvm/ADT/STLExtras.h>

#include <deque>

namespace weave::passes::control {
namespace {

using namespace ir;
using Kind = Statement::Kind;

class Routes {
public:
  explicit Routes(Tree& tree) : tree_(tree) {}

  void run() {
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

void lowerToBreaks(Tree& tree) { Routes(tree).run(); }

} // namespace weave::passes::control
