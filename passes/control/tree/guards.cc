/// Lowers the jumps to guarded labels, however they cross, at the cost of one level of nesting.
///
/// Guarded labels cut a sequence into segments, and are numbered in the order of the text. A jump stores the number of
/// its label and leaves its own segment; each segment on the way is then skipped by a test. Numbers only grow as
/// control moves forward, so only a loop has to reset the variable.
///
///   if a { goto two }                 if a { resume_at = 2; goto end }
///   A                                 A; end:
///   one: B                    ->      if resume_at <= 1 { B }
///   two: C                            C
#include "passes/control/tree/tree.h"

#include <llvm/ADT/DenseMap.h>
#include <llvm/ADT/STLExtras.h>

#include <algorithm>
#include <deque>

namespace weave::passes::control {
namespace {

using namespace ir;
using Kind = Statement::Kind;

class Guards {
public:
  explicit Guards(Tree& tree) : tree_(tree) {}

  void run() {
    walk(
        tree_.root, [&](Statement& statement, Statement& parent) { findSegments(statement, parent); },
        [&](Statement& statement, Statement&) { closeSegments(statement); });
    walk(
        tree_.root, [&](Statement& statement, Statement& parent) { enter(statement, parent); },
        [&](Statement& statement, Statement&) { leave(statement); });
  }

private:
  struct Segment {
    /// Null for the first.
    Statement* label = nullptr;
    uint32_t number = 0;
    /// The label for jumps out of the segment.
    Statement* end = nullptr;
    bool isSkipped = false;
  };

  /// The segments of one sequence.
  struct Row {
    Statement* sequence = nullptr;
    /// The loop that the sequence is the body of.
    Statement* loop = nullptr;
    std::vector<Segment> segments;
    uint32_t current = 0;
    /// The highest number that a jump has stored so far.
    uint32_t pending = 0;

    bool isReentrant() const { return loop && loop->isReentrant; }
  };

  struct OpenSequence {
    Statement* loop;
    uint32_t firstNumber;
    Row* row;
  };

  void findSegments(Statement& statement, Statement& parent) {
    if (statement.is(Kind::Sequence))
      open_.push_back(
          {parent.is(Kind::Loop) && &statement == &parent.children.front() ? &parent : nullptr, number_, nullptr});
    if (!statement.is(Kind::Label))
      return;
    OpenSequence& open = open_.back();
    // A label with a jump from an earlier segment must not end up inside a guard.
    const Statement* previous = open.row ? open.row->segments.back().label : nullptr;
    if (!statement.isGuarded && !(previous && statement.facts.firstJump < previous->facts.position))
      return;
    if (!open.row) {
      open.row = &rows_.emplace_back(Row{&parent, open.loop, {{.number = open.firstNumber}}});
      rowOf_[&parent] = open.row;
    }
    if (!previous || previous->facts.position + 1 != statement.facts.position)
      ++number_;
    labels_[&statement] = {open.row, number_};
    open.row->segments.push_back({&statement, number_});
    if (statement.isPinned)
      pins_.push_back(statement.facts.position);
  }

  void closeSegments(const Statement& statement) {
    if (statement.is(Kind::Sequence))
      open_.pop_back();
  }

  bool hasPinBetween(uint32_t first, uint32_t last) const {
    const auto pin = std::ranges::upper_bound(pins_, first);
    return pin != pins_.end() && *pin < last;
  }

  void enter(Statement& statement, Statement& parent) {
    if (statement.is(Kind::Jump)) {
      lowerJump(statement, parent);
    } else if (statement.is(Kind::Loop)) {
      testsBeforeLoop_.push_back(tests_);
    } else if (statement.is(Kind::Sequence)) {
      if (hasPinBetween(statement.facts.position, statement.facts.end + 1))
        pinnedRows_.push_back(rowOf_.lookup(&statement));
    } else if (Row* row = statement.is(Kind::Label) ? labels_.lookup(&statement).row : nullptr) {
      Segment& segment = row->segments[++row->current];
      segment.isSkipped = row->pending > segment.number;
    }
  }

  void lowerJump(Statement& jump, Statement& parent) {
    const auto [home, number] = labels_.lookup(jump.target);
    if (!home)
      return;
    const uint32_t from = jump.facts.position;
    const uint32_t to = jump.target->facts.position;
    if (to < from) {
      tree_.assign(parent, jump.at(), tree_.resumeVariable(jump.loc), number, jump.loc);
      jump.target = home->loop->target;
      return;
    }
    // A jump that waits stops at the end of every segment around it, and not only at the one beside its label.
    Row& row = jump.waits && hasPinBetween(from, to) ? *pinnedRows_.back() : *home;
    if (&row != home || number > row.segments[row.current + 1].number) {
      tree_.assign(parent, jump.at(), tree_.resumeVariable(jump.loc), number, jump.loc);
      row.pending = std::max(row.pending, number);
    }
    Statement*& end = row.segments[row.current].end;
    if (!end)
      end = &tree_.make(Kind::Label, jump.loc);
    jump.target = end;
  }

  void leave(Statement& statement) {
    if (statement.is(Kind::Loop) && testsBeforeLoop_.pop_back_val() != tests_ && !statement.isReentrant) {
      // After the header's code, so that it stays the header.
      Statement& body = statement.children.front();
      const auto start = body.children.front().is(Kind::Code) ? body.children.front().after() : body.children.begin();
      tree_.assign(body, start, tree_.resumeVariable(statement.loc), 0, statement.loc);
    }
    Row* row = statement.is(Kind::Sequence) ? rowOf_.lookup(&statement) : nullptr;
    if (!row)
      return;
    for (size_t index = 0; index < row->segments.size(); ++index)
      wrap(*row, index);
    if (!pinnedRows_.empty() && pinnedRows_.back() == row) {
      pinnedRows_.pop_back();
      if (!pinnedRows_.empty() && row->pending > row->segments.back().number)
        pinnedRows_.back()->pending = std::max(pinnedRows_.back()->pending, row->pending);
    }
  }

  void wrap(const Row& row, size_t index) {
    const Segment& segment = row.segments[index];
    Statement& sequence = *row.sequence;
    if (row.loop && segment.label == row.loop->target)
      return;
    const auto last = row.loop ? row.loop->target->at() : sequence.children.end();
    const auto end = index + 1 < row.segments.size() ? row.segments[index + 1].label->at() : last;
    if (segment.end)
      sequence.children.insert(end, *segment.end);
    const auto begin = segment.label ? segment.label->after() : sequence.children.begin();
    const Loc loc = segment.label ? segment.label->loc : row.segments[1].label->loc;
    const auto test = [&](Id result) {
      ++tests_;
      return tree_
          .compare(sequence, begin, Op::OpULessThanEqual, tree_.resumeVariable(loc), segment.number, loc, result)
          .id;
    };

    if (segment.label && segment.label->value)
      test(segment.label->value);
    if ((segment.label && segment.label->isPinned) || !(segment.isSkipped || row.isReentrant()) ||
        std::all_of(begin, end, [](const Statement& statement) { return statement.is(Kind::Label); }))
      return;
    Statement& guard = *sequence.children.insert(begin, tree_.selection(test(0), loc));
    Statement::List& inside = guard.children.front().children;
    inside.splice(inside.end(), sequence.children, begin, end);
  }

  struct Landing {
    Row* row = nullptr;
    uint32_t number = 0;
  };

  Tree& tree_;
  std::deque<Row> rows_;
  llvm::DenseMap<const Statement*, Row*> rowOf_;
  llvm::DenseMap<const Statement*, Landing> labels_;
  /// The positions of the pinned labels.
  std::vector<uint32_t> pins_;
  uint32_t number_ = 0;
  llvm::SmallVector<OpenSequence, 16> open_;

  /// The open sequences that hold a pinned label at any depth.
  llvm::SmallVector<Row*, 8> pinnedRows_;
  uint32_t tests_ = 0;
  llvm::SmallVector<uint32_t, 8> testsBeforeLoop_;
};

} // namespace

void lowerToGuards(Tree& tree) { Guards(tree).run(); }

} // namespace weave::passes::control
