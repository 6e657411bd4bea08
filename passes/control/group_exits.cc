#include "passes/control/group_exits.h"

#include "passes/control/constructs.h"
#include "passes/control/limit_nesting.h"
#include "passes/control/tree/tree.h"

#include <llvm/ADT/STLExtras.h>

#include <utility>

namespace weave::passes {
namespace {

using namespace control;
using Kind = Statement::Kind;

constexpr uint32_t kGroupSize = 16;
/// Groups may add this much to what `limitNesting` leaves.
constexpr uint32_t kDeepest = kNestingLimit + 6;

class Grouper {
public:
  explicit Grouper(Tree& tree) : tree_(tree) {}

  void run() {
    tree_.survey();
    heights_ = tree_.heights();
    findExits();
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
  /// A loop's `break` does not count, because drivers keep it as it is.
  void findExits() {
    outermost_.assign(heights_.size(), UINT32_MAX);
    walk(
        tree_.body(), [](Statement&, Statement&) {},
        [&](const Statement& statement, const Statement& parent) {
          uint32_t& own = outermost_[statement.facts.position];
          const Statement* exit = statement.facts.exit;
          if (statement.is(Kind::Leave))
            own = 0;
          else if (statement.is(Kind::Jump) && exit &&
                   (exit->is(Kind::Switch) || exit->facts.follow != statement.target->facts.follow))
            own = exit->facts.position;
          outermost_[parent.facts.position] = std::min(outermost_[parent.facts.position], own);
        });
  }

  bool mayExit(const Statement& statement) const {
    return !statement.children.empty() && outermost_[statement.facts.position] < statement.facts.position;
  }

  /// Makes one level of groups, whose contents will be `depth` deep. Returns whether there were any to make.
  bool group(Statement& sequence, uint32_t depth) {
    auto left = llvm::count_if(sequence.children, [&](const Statement& statement) { return mayExit(statement); });
    if (left <= kGroupSize)
      return false;
    bool changed = false;
    auto begin = sequence.children.begin();
    uint32_t exits = 0;
    for (auto next = begin; left > 1;) {
      const Statement& statement = *next++;
      const bool isExit = mayExit(statement);
      left -= isExit ? 1 : 0;
      // No jump may enter a group from outside.
      if (statement.facts.firstJump < begin->facts.position || depth + heights_[statement.facts.position] > kDeepest) {
        begin = next;
        exits = 0;
      } else if (isExit && exits++ == 0) {
        begin = std::prev(next);
      } else if (exits == kGroupSize) {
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
    heights_[tree_.enclose(sequence, begin, end).facts.position] = height;
  }

  Tree& tree_;
  /// By position: how many braces nest in a statement, and the position of the outermost construct that it may leave.
  std::vector<uint32_t> heights_;
  std::vector<uint32_t> outermost_;
};

} // namespace

llvm::Error groupExits(ir::Module& module, ir::Function& function) {
  const Constructs constructs(module, function);
  if (constructs.shape() > Shape::Valid)
    return notStructured(function);
  if (!constructs.exitsNestDeeperThan(kExitLimit))
    return llvm::Error::success();
  Tree tree(module, function);
  if (llvm::Error failure = tree.build(true))
    return failure;
  Grouper(tree).run();
  tree.finish();
  return llvm::Error::success();
}

llvm::Error groupExits(ir::Module& module) {
  for (ir::Function* function : module.functions)
    if (llvm::Error failure = groupExits(module, *function))
      return failure;
  return llvm::Error::success();
}

} // namespace weave::passes
