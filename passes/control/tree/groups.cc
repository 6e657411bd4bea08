/// Puts each `kGroupSize` early exits of a long row in a switch of their own, and so on for rows of those. See
/// group_exits.h for the reason.
#include "passes/control/limit_nesting.h"
#include "passes/control/tree/tree.h"

#include <llvm/ADT/STLExtras.h>

#include <utility>

namespace weave::passes::control {
namespace {

using Kind = Statement::Kind;

constexpr uint32_t kGroupSize = 16;
/// Groups may add this much to what `limitNesting` leaves.
constexpr uint32_t kDeepest = kNestingLimit + 6;

class Grouper {
public:
  Grouper(Tree& tree, uint32_t groupSize) : tree_(tree), groupSize_(groupSize), heights_(tree.heights()) {}

  void run() {
    uint32_t depth = 0;
    walk(
        tree_.root,
        [&](Statement& statement, const Statement& parent) {
          depth += statement.braces(parent);
          if (statement.is(Kind::Sequence))
            for (uint32_t inner = depth + 2; group(statement, inner);)
              inner += 2;
        },
        [&](const Statement& statement, const Statement& parent) { depth -= statement.braces(parent); });
  }

private:
  /// Makes one level of groups, whose contents will be `depth` deep. Returns whether there were any to make.
  bool group(Statement& sequence, uint32_t depth) {
    auto left = llvm::count_if(sequence.children, [](const Statement& statement) { return statement.mayExit(); });
    if (left <= groupSize_)
      return false;
    bool changed = false;
    auto begin = sequence.children.begin();
    uint32_t exits = 0;
    for (auto next = begin; left > 1;) {
      const Statement& statement = *next++;
      const bool isExit = statement.mayExit();
      left -= isExit ? 1 : 0;
      // No jump may enter a group from outside.
      if (statement.facts.firstJump < begin->facts.position || depth + heights_[statement.facts.position] > kDeepest) {
        begin = next;
        exits = 0;
      } else if (isExit && exits++ == 0) {
        begin = std::prev(next);
      } else if (exits == groupSize_) {
        enclose(sequence, std::exchange(begin, next), next);
        exits = 0;
        changed = true;
      }
    }
    return changed;
  }

  /// The group takes over the position of its first statement, which is an exit.
  void enclose(Statement& sequence, Statement::List::iterator begin, Statement::List::iterator end) {
    uint32_t height = 0;
    for (const Statement& statement : llvm::make_range(begin, end))
      height = std::max(height, heights_[statement.facts.position]);
    const uint32_t leaves = begin->facts.leaves;
    Statement& group = tree_.enclose(sequence, begin, end);
    group.facts.leaves = leaves;
    heights_[group.facts.position] = height;
  }

  Tree& tree_;
  uint32_t groupSize_;
  /// For each statement, by its position, how many braces nest in it.
  std::vector<uint32_t> heights_;
};

} // namespace

void addGroups(Tree& tree, uint32_t exitLimit) { Grouper(tree, std::min(kGroupSize, exitLimit)).run(); }

} // namespace weave::passes::control
