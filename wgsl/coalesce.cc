/// Each phi is live within intervals of steps, as in linear-scan register allocation. Phis whose intervals do not meet
/// may share a variable, if the scope of one holds the other.
#include "wgsl/coalesce.h"

#include "ir/decorations.h"

#include <llvm/ADT/DenseMap.h>
#include <llvm/ADT/MapVector.h>
#include <llvm/ADT/STLExtras.h>

namespace weave::wgsl {
namespace {

using namespace ir;
using Kind = Step::Kind;

/// Both ends are included.
struct Interval {
  uint32_t first;
  uint32_t last;
};

struct Variable {
  /// The step at which the phi's block starts, and that after its last copy on a forward edge.
  Interval written{0, 0};
  /// For a loop's phi, the last step that leaves the loop.
  uint32_t lastBreak = 0;
  /// It is set before it is known whether control takes the edge.
  bool isSetEarly = false;
  bool mayShare = false;
  bool isShared = false;
  /// The phi whose variable it uses, or 0. A root has the intervals of all that use its variable, and their end.
  Id parent = 0;
  llvm::SmallVector<Interval, 2> live;
  uint32_t end = 0;
};

class Coalescer {
public:
  Coalescer(const Module& module, std::span<const Step> steps, std::span<Plan> plans)
      : module_(module), steps_(steps), plans_(plans), loops_(steps.size()) {}

  void run() {
    scan();
    for (auto& [id, variable] : variables_)
      findIntervals(module_.def(id), variable);
    // A loop's test can be the condition of a `for` only if no copy goes with it.
    for (const Copy& copy : firstExitCopies_)
      initializeWith(copy);
    // A loop's phi has the first choice, since a `for` has room for only one copy on its back edge.
    for (const Copy& copy : backCopies_)
      join(copy.phi->id, copy.value);
    for (const Copy& copy : forwardCopies_)
      join(copy.value, copy.phi->id);
    for (const auto& [id, variable] : variables_) {
      if (const Id root = find(id); root != id) {
        plans_[id].form = Form::Shared;
        plans_[id].root = root;
        plans_[root].lastUse = std::max(plans_[root].lastUse, variable.end);
      }
    }
    for (const Copy& copy : loneCopies_)
      initializeWith(copy);
  }

private:
  static constexpr uint32_t kNoLoop = UINT32_MAX;

  template <class Visit>
  void forEachPhi(Id label, Visit visit) {
    for (const Inst* phi = module_.block(label).first(); phi->is(Op::OpPhi); phi = phi->next())
      visit(variables_[phi->id]);
  }

  void startAt(Id label, uint32_t index) {
    forEachPhi(label, [&](Variable& variable) { variable.written.first = index; });
  }

  void scan() {
    llvm::SmallDenseMap<uint32_t, uint32_t, 4> lastBreaks;
    uint32_t loop = kNoLoop;
    for (uint32_t index = 0; index < steps_.size(); ++index) {
      const Step& step = steps_[index];
      if (step.endsLoop) {
        forEachPhi(step.block->id, [&](Variable& variable) { variable.lastBreak = lastBreaks.lookup(loop); });
        loop = loops_[loop];
      }
      loops_[index] = loop;
      const Inst* merge = step.block ? step.block->merge() : nullptr;
      if (step.kind == Kind::Loop) {
        loop = index;
        startAt(step.block->id, index);
        startAt((*merge)[0], step.end);
      } else if (step.kind == Kind::Continuing) {
        startAt((*merge)[1], index);
      } else if ((step.kind == Kind::If || step.kind == Kind::Switch) && merge && merge->is(Op::OpSelectionMerge)) {
        startAt((*merge)[0], step.end);
      } else if ((step.kind == Kind::Break || step.kind == Kind::BreakIf) && loop != kNoLoop) {
        lastBreaks[loop] = index;
      }
      if (step.kind == Kind::BreakIf)
        forEachPhi((*steps_[loop].block->merge())[0], [](Variable& variable) { variable.isSetEarly = true; });
      for (const Copy& copy : step.copies)
        addCopy(copy, index, loop != kNoLoop && copy.phi->block() == steps_[loop].block);
      if (loop != kNoLoop && !lastBreaks.count(loop) && index + 1 < steps_.size() &&
          steps_[index + 1].kind == Kind::Break)
        llvm::append_range(firstExitCopies_, step.copies);
    }
  }

  void addCopy(const Copy& copy, uint32_t index, bool goesBack) {
    if (!goesBack)
      variables_[copy.phi->id].written.last = index + 1;
    if (module_.def(copy.value).is(Op::OpPhi))
      (goesBack ? backCopies_ : forwardCopies_).push_back(copy);
    else if (const Kind before = steps_[index - (index != 0 ? 1 : 0)].kind;
             before == Kind::If || before == Kind::Else || before == Kind::Case)
      loneCopies_.push_back(copy);
  }

  /// A value that a loop uses and does not define is live in all of it.
  uint32_t extend(uint32_t use, uint32_t definition) const {
    uint32_t last = std::max(use, definition);
    for (uint32_t loop = loops_[last]; loop != kNoLoop && loop > definition; loop = loops_[loop])
      last = steps_[loop].end;
    return last;
  }

  void findIntervals(const Inst& phi, Variable& variable) const {
    const Plan& plan = plans_[phi.id];
    const uint32_t start = variable.written.first;
    // On an edge without a copy, the variable must keep its own value, or at least not get one that is less uniform.
    const auto isNotCopied = [&](Id id) { return id == phi.id || module_.def(id).is(Op::OpUndef); };
    variable.mayShare = start != 0 && !variable.isSetEarly && phi.size() > 2 &&
                        (plan.form == Form::Named || plan.form == Form::Hoisted) &&
                        llvm::none_of(phi.operands(), isNotCopied);
    variable.end = std::max(variable.written.last, extend(plan.lastUse, start));
    const Step& first = steps_[start];
    if (first.kind != Kind::Loop || variable.end <= first.end) {
      variable.live.push_back({start, variable.end});
      return;
    }
    // What is used after a loop is dead from the last way out to the back edge.
    variable.live.push_back({start, std::max(variable.lastBreak, extend(plan.lastUseInLoop, start))});
    variable.live.push_back({first.end, variable.end});
  }

  Id find(Id phi) {
    Id root = phi;
    while (const Id parent = variables_[root].parent)
      root = parent;
    while (phi != root)
      phi = std::exchange(variables_[phi].parent, root);
    return root;
  }

  bool mayShare(Id value) const {
    const auto found = variables_.find(value);
    return found != variables_.end() && found->second.mayShare;
  }

  static bool interfere(const Variable& a, const Variable& b) {
    constexpr size_t kMaxPairs = 256;
    return a.live.size() * b.live.size() > kMaxPairs || llvm::any_of(a.live, [&](Interval one) {
             return llvm::any_of(b.live,
                                 [&](Interval other) { return one.first <= other.last && other.first <= one.last; });
           });
  }

  /// Whether the variable of `root` can be seen wherever that of `other` is needed, and has no misleading name.
  bool canHold(Id root, Id other) {
    const std::string_view name = nameOf(module_, other);
    if (!name.empty() && name != nameOf(module_, root))
      return false;
    const uint32_t declared = plans_[root].declared;
    return plans_[root].form == Form::Hoisted ||
           (declared <= plans_[other].declared && variables_[other].end < steps_[declared].end);
  }

  void join(Id first, Id second) {
    if (!mayShare(first) || !mayShare(second))
      return;
    Id root = find(first);
    Id other = find(second);
    if (interfere(variables_[root], variables_[other]))
      return;
    if (!canHold(root, other))
      std::swap(root, other);
    if (!canHold(root, other))
      return;
    Variable& kept = variables_[root];
    Variable& joined = variables_[other];
    joined.parent = root;
    joined.isShared = kept.isShared = true;
    kept.live.append(joined.live);
    kept.end = std::max(kept.end, joined.end);
  }

  /// Between its declaration and its block, nothing but the edge that is taken sets a merge block's phi.
  void initializeWith(const Copy& copy) {
    Variable& variable = variables_[copy.phi->id];
    Plan& plan = plans_[copy.phi->id];
    const Plan& value = plans_[copy.value];
    const bool isReady = value.form == Form::Constant || (value.form == Form::Named && value.declared < plan.declared &&
                                                          !module_.def(copy.value).is(Op::OpPhi));
    if (!isReady || plan.form != Form::Named || plan.initial || variable.isShared || variable.isSetEarly ||
        steps_[plan.declared].kind != Kind::Declare || steps_[variable.written.first].kind != Kind::End)
      return;
    plan.initial = copy.value;
    variable.mayShare = false;
  }

  const Module& module_;
  std::span<const Step> steps_;
  std::span<Plan> plans_;
  /// For each step, the Loop step around it.
  std::vector<uint32_t> loops_;
  llvm::MapVector<Id, Variable> variables_;
  /// The copies of phis, and the others that are the first thing in an arm.
  llvm::SmallVector<Copy, 8> backCopies_;
  llvm::SmallVector<Copy, 8> forwardCopies_;
  llvm::SmallVector<Copy, 8> loneCopies_;
  llvm::SmallVector<Copy, 8> firstExitCopies_;
};

} // namespace

void coalescePhis(const Module& module, std::span<const Step> steps, std::span<Plan> plans) {
  if (llvm::any_of(steps, [](const Step& step) { return !step.copies.empty(); }))
    Coalescer(module, steps, plans).run();
}

} // namespace weave::wgsl
