// Two walks. The first follows the branches with a stack of its own and builds a tree of statements, in which an `if`
// with an arm that leaves has the other arm after it. That keeps the tree shallow, so the second walk may recurse.
#include "wgsl/statement_list.h"

#include <llvm/ADT/DenseMap.h>
#include <llvm/ADT/SmallVector.h>

#include <algorithm>
#include <numeric>

namespace weave::wgsl {
namespace {

using namespace ir;
using Kind = Step::Kind;

/// WGSL's limit on the nesting of braces.
constexpr uint32_t kMaxDepth = 127;

/// A linked list of nodes, which are numbered from 1.
struct Sequence {
  uint32_t first = 0;
  uint32_t last = 0;
  uint32_t depth = 0;
  uint32_t size = 0;
  /// Control runs off its end.
  bool falls = false;
};

struct Node {
  Step step;
  uint32_t next = 0;
  /// The first nodes of the arms, of the body and the continuing statement, or of the cases.
  uint32_t body = 0;
  uint32_t other = 0;
};

/// The blocks that a branch may leave the current sequence for.
struct Exits {
  const Block* fall = nullptr;
  const Block* breakTo = nullptr;
  const Block* continueTo = nullptr;
  uint32_t breakFrame = 0;
  uint32_t loopFrame = 0;
};

struct Arm {
  const Block* target;
  std::span<const uint32_t> selectors;
  bool isDefault = false;
};

/// A construct that is being walked. Its kind is If, Loop, Continuing or Switch, and End for the function.
struct Frame {
  Kind kind;
  const Block* header = nullptr;
  const Block* merge = nullptr;
  Exits exits;
  Sequence current;
  /// The first arm, the loop's body, or the cases so far.
  Sequence finished;
  /// The arm being walked; for a switch, its index in `arms_`.
  uint32_t arm = 0;
  uint32_t firstArm = 0;
  uint32_t leavesBefore = 0;
  bool broken = false;
  bool continued = false;
};

bool hasPhis(const Block& block) { return block.first()->is(Op::OpPhi); }

} // namespace

class Linearizer {
public:
  Linearizer(const Module& module, const Function& function, StatementList& statements)
      : module_(module), function_(function), statements_(statements), steps_(statements.steps),
        marks_(function.blocks.size()) {
    nodes_.reserve(2 * function.blocks.size() + 2);
    nodes_.emplace_back();
  }

  llvm::Error run() {
    collectCopies();
    frames_.push_back({Kind::End});
    for (const Block* at = &function_.entry(); !stuck_ && (at || frames_.size() > 1);)
      at = at ? enter(*at) : finishArm();
    if (stuck_)
      return error(stuck_->terminator(), "this control flow is not structured in a way that WGSL can spell");
    const Sequence& body = top().current;
    if (body.depth >= kMaxDepth)
      return error(function_.def(), "statements nest past WGSL's limit of " + llvm::Twine(kMaxDepth));
    steps_.reserve(nodes_.size() * 3 / 2);
    flattenScope(body.first, Kind::End);
    if (!steps_.empty() && steps_.back().kind == Kind::End)
      steps_.push_back({Kind::NeverReturn});
    return llvm::Error::success();
  }

private:
  struct Marks {
    bool entered = false;
    bool declared = false;
  };

  /// Groups the copies by the block that their edge leaves, and within that by the block that it enters.
  void collectCopies() {
    const auto forEachCopy = [&](auto visit) {
      for (const Block* block : function_.blocks)
        for (const Inst* phi = block->first(); phi->is(Op::OpPhi); phi = phi->next())
          for (uint32_t at = 0; at + 1 < phi->size(); at += 2)
            if ((*phi)[at] != phi->id && !module_.def((*phi)[at]).is(Op::OpUndef))
              visit(module_.block((*phi)[at + 1]).index, Copy{phi, (*phi)[at]});
    };
    for (uint32_t index = 0; index < function_.blocks.size(); ++index)
      function_.blocks[index]->index = index;
    starts_.assign(function_.blocks.size() + 2, 0);
    forEachCopy([&](uint32_t from, Copy) { ++starts_[from + 2]; });
    std::partial_sum(starts_.begin(), starts_.end(), starts_.begin());
    statements_.copies_.resize(starts_.back());
    forEachCopy([&](uint32_t from, Copy copy) { statements_.copies_[starts_[from + 1]++] = copy; });
  }

  std::span<const Copy> copiesOn(const Block& from, const Block& to) const {
    const Copy* all = statements_.copies_.data();
    return std::ranges::equal_range(all + starts_[from.index], all + starts_[from.index + 1], to.index, {},
                                    [](const Copy& copy) { return copy.phi->block()->index; });
  }

  Frame& top() { return frames_.back(); }

  void splice(Sequence& to, const Sequence& from) {
    if (!from.first)
      return;
    (to.first ? nodes_[to.last].next : to.first) = from.first;
    to.last = from.last;
    to.depth = std::max(to.depth, from.depth);
    to.size += from.size;
  }

  void add(const Step& step) {
    nodes_.push_back({step});
    const uint32_t node = nodes_.size() - 1;
    splice(top().current, {node, node, 0, 1});
  }

  void addNesting(Sequence& to, const Step& step, const Sequence& body, const Sequence& other = {}) {
    nodes_.push_back({step, 0, body.first, other.first});
    const uint32_t node = nodes_.size() - 1;
    splice(to, {node, node, std::max(body.depth, other.depth) + 1, body.size + other.size + 1});
  }

  void declare(const Block& block) {
    if (hasPhis(block) && !std::exchange(marks_[block.index].declared, true))
      add({.kind = Kind::Declare, .block = &block});
  }

  void addCopies(const Block& from, const Block& to) {
    if (!hasPhis(to))
      return;
    const std::span<const Copy> copies = copiesOn(from, to);
    if (!marks_[to.index].declared && std::next(to.begin(), copies.size())->is(Op::OpPhi))
      declare(to);
    const bool declares = !std::exchange(marks_[to.index].declared, true);
    if (!copies.empty())
      add({.kind = Kind::Copies, .declares = declares, .block = &from, .copies = copies});
  }

  // Each of the next functions returns the block to go on with, or null if the current sequence has ended.

  const Block* follow(const Block& from, const Block& to) {
    addCopies(from, to);
    return arrive(from, to);
  }

  const Block* arrive(const Block& from, const Block& to) {
    const Exits exits = top().exits;
    if (&to == exits.fall) {
      top().current.falls = true;
    } else if (&to == exits.continueTo) {
      add({.kind = Kind::Continue, .block = &from});
      frames_[exits.loopFrame].continued = true;
    } else if (&to == exits.breakTo) {
      add({.kind = Kind::Break, .block = &from});
      frames_[exits.breakFrame].broken = true;
    } else {
      return &to;
    }
    return nullptr;
  }

  const Block* enter(const Block& block) {
    if (std::exchange(marks_[block.index].entered, true)) {
      stuck_ = &block;
      return nullptr;
    }
    const Inst* merge = block.merge();
    const Block* mergeBlock = merge ? &module_.block((*merge)[0]) : nullptr;
    if (merge && merge->is(Op::OpLoopMerge))
      openLoop(block, *std::exchange(mergeBlock, nullptr), module_.block((*merge)[1]));

    const Inst& last = block.terminator();
    if (const Inst* code = (merge ? *merge : last).previous(); code && !code->is(Op::OpPhi))
      add({.kind = Kind::Code, .block = &block});
    if (mergeBlock)
      declare(*mergeBlock);

    switch (last.op) {
    case Op::OpBranch: return follow(block, module_.block(last[0]));
    case Op::OpBranchConditional: return closesLoop(last) ? addBreakIf(block) : openIf(block, mergeBlock);
    case Op::OpSwitch: return openSwitch(block, mergeBlock);
    default:
      if (continuingDepth_ != 0)
        stuck_ = &block;
      ++leaves_;
      add({.kind = Kind::Leave, .block = &block});
      return nullptr;
    }
  }

  void openLoop(const Block& header, const Block& merge, const Block& continueTarget) {
    declare(merge);
    declare(continueTarget);
    const uint32_t frame = frames_.size();
    frames_.push_back({.kind = Kind::Loop,
                       .header = &header,
                       .merge = &merge,
                       .exits = {nullptr, &merge, &continueTarget, frame, frame},
                       .leavesBefore = leaves_});
  }

  bool closesLoop(const Inst& branch) {
    return top().kind == Kind::Continuing &&
           std::minmax({branch[1], branch[2]}) == std::minmax({top().header->id, top().merge->id});
  }

  const Block* addBreakIf(const Block& latch) {
    // Nothing in the loop reads the phis of its merge block, so they may be set whether or not it ends.
    addCopies(latch, *top().merge);
    add({.kind = Kind::BreakIf,
         .negated = latch.terminator()[2] == top().merge->id,
         .block = &latch,
         .copies = copiesOn(latch, *top().header)});
    top().broken = true;
    return nullptr;
  }

  const Block* openIf(const Block& header, const Block* merge) {
    Exits exits = top().exits;
    if (merge)
      exits.fall = merge;
    frames_.push_back({Kind::If, &header, merge, exits});
    return follow(header, module_.block(header.terminator()[1]));
  }

  const Block* openSwitch(const Block& header, const Block* merge) {
    const Inst& inst = header.terminator();
    const Inst& type = module_.def(module_.typeOf(inst[0]));
    if (!merge || type[0] != 32) {
      stuck_ = &header;
      return nullptr;
    }
    llvm::SmallDenseMap<Id, uint32_t, 8> armOf;
    const uint32_t firstArm = arms_.size();
    const size_t firstList = statements_.selectors_.size();
    const auto arm = [&](Id label) {
      const auto [found, isNew] = armOf.try_emplace(label, arms_.size() - firstArm);
      if (isNew) {
        arms_.push_back({&module_.block(label)});
        statements_.selectors_.emplace_back();
      }
      return found->second;
    };
    for (uint32_t at = 2; at + 1 < inst.size(); at += 2)
      statements_.selectors_[firstList + arm(inst[at + 1])].push_back(inst[at]);
    const uint32_t defaultArm = arm(inst[1]);
    arms_[firstArm + defaultArm].isDefault = true;
    for (uint32_t at = firstArm; at < arms_.size(); ++at)
      arms_[at].selectors = statements_.selectors_[firstList + at - firstArm];

    Exits exits = top().exits;
    exits.fall = nullptr;
    exits.breakTo = merge;
    exits.breakFrame = frames_.size();
    frames_.push_back({.kind = Kind::Switch,
                       .header = &header,
                       .merge = merge,
                       .exits = exits,
                       .arm = firstArm,
                       .firstArm = firstArm});
    return follow(header, *arms_[firstArm].target);
  }

  const Block* finishArm() {
    switch (top().kind) {
    case Kind::If: return finishIfArm();
    case Kind::Switch: return finishCase();
    default: return finishLoopPart();
    }
  }

  const Block* finishIfArm() {
    const Block& header = *top().header;
    const Inst& branch = header.terminator();
    const bool twoArms = branch[1] != branch[2];
    if (twoArms && top().arm++ == 0) {
      top().finished = std::exchange(top().current, {});
      return follow(header, module_.block(branch[2]));
    }
    const Frame frame = frames_.pop_back_val();
    const Sequence& yes = frame.finished;
    const Sequence& no = frame.current;
    if (!twoArms) {
      splice(top().current, no);
    } else if (yes.falls && no.falls) {
      addNesting(top().current, {.kind = Kind::If, .block = &header}, yes, no);
    } else {
      const bool nestNo = yes.falls || (!no.falls && weight(no) < weight(yes));
      addNesting(top().current, {.kind = Kind::If, .negated = nestNo, .block = &header}, nestNo ? no : yes);
      splice(top().current, nestNo ? yes : no);
    }
    if (!yes.falls && !no.falls)
      return nullptr;
    return arrive(header, *frame.exits.fall);
  }

  /// Decides which of two arms that both leave is nested in the `if`: the lighter. A last `continue` is often implied,
  /// so it stays outside.
  std::tuple<uint32_t, bool, uint32_t> weight(const Sequence& arm) const {
    return {arm.depth, nodes_[arm.last].step.kind == Kind::Continue, arm.size};
  }

  const Block* finishCase() {
    const Arm& arm = arms_[top().arm];
    addNesting(top().finished,
               {.kind = Kind::Case, .isDefault = arm.isDefault, .block = top().header, .selectors = arm.selectors},
               std::exchange(top().current, {}));
    if (++top().arm < arms_.size())
      return follow(*top().header, *arms_[top().arm].target);
    const Frame frame = frames_.pop_back_val();
    arms_.resize(frame.firstArm);
    addNesting(top().current, {.kind = Kind::Switch, .block = frame.header}, frame.finished);
    return frame.broken ? arrive(*frame.header, *frame.merge) : nullptr;
  }

  const Block* finishLoopPart() {
    if (top().kind == Kind::Loop) {
      top().finished = std::exchange(top().current, {});
      if (const Block* target = top().exits.continueTo; top().continued && target != top().header) {
        top().kind = Kind::Continuing;
        top().exits = {.fall = top().header};
        ++continuingDepth_;
        return target;
      }
    } else {
      --continuingDepth_;
    }
    Sequence body;
    const bool endless = !top().broken && leaves_ == top().leavesBefore;
    if (endless)
      addNesting(body, {.kind = Kind::NeverBreak, .block = top().header}, {});
    const Frame frame = frames_.pop_back_val();
    splice(body, frame.finished);
    addNesting(top().current, {.kind = Kind::Loop, .isBroken = frame.broken, .block = frame.header}, body,
               frame.current);
    if (endless && continuingDepth_ == 0) {
      ++leaves_;
      add({Kind::NeverReturn});
    }
    return frame.broken ? arrive(*frame.header, *frame.merge) : nullptr;
  }

  uint32_t emit(Step step) {
    step.nested = depth_ != 0;
    steps_.push_back(step);
    return steps_.size() - 1;
  }

  /// Ends the visibility of what was declared after the step `start`.
  void closeScope(size_t start) {
    while (!visible_.empty() && visible_.back() >= start)
      steps_[visible_.pop_back_val()].end = steps_.size();
  }

  /// Whether it emitted anything.
  bool flattenScope(uint32_t first, Kind implied) {
    const size_t start = steps_.size();
    flatten(first, implied);
    closeScope(start);
    return steps_.size() != start;
  }

  /// `implied` is what running off the end does anyway.
  void flatten(uint32_t first, Kind implied) {
    for (uint32_t at = first; at != 0; at = nodes_[at].next) {
      const Node& node = nodes_[at];
      const Kind kind = node.step.kind;
      if (!node.next && kind == implied)
        return;
      const uint32_t index = emit(node.step);
      if (kind == Kind::Declare || kind == Kind::Code || node.step.declares)
        visible_.push_back(index);
      else if (kind == Kind::Continue)
        firstContinue_ = std::min(firstContinue_, index);
      else if (kind == Kind::If || kind == Kind::Loop || kind == Kind::Switch || kind == Kind::Case)
        flattenConstruct(node, index, node.next ? Kind::End : implied);
    }
  }

  void flattenConstruct(const Node& node, uint32_t index, Kind implied) {
    ++depth_;
    if (node.step.kind == Kind::Loop)
      flattenLoop(node, index);
    else if (node.step.kind == Kind::If)
      flattenArms(node, index, implied);
    else
      flattenScope(node.body, node.step.kind == Kind::Case ? Kind::Break : Kind::End);
    --depth_;
    if (node.step.kind == Kind::If && steps_.size() == index + 1)
      steps_.pop_back();
    else
      steps_[index].end = emit({.kind = Kind::End, .endsLoop = node.step.kind == Kind::Loop, .block = node.step.block});
  }

  void flattenArms(const Node& node, uint32_t index, Kind implied) {
    if (!flattenScope(node.body, implied)) {
      steps_[index].negated = !steps_[index].negated;
      flattenScope(node.other, implied);
      return;
    }
    const uint32_t other = emit({.kind = Kind::Else, .block = node.step.block});
    if (flattenScope(node.other, implied))
      steps_[other].end = steps_.size();
    else
      steps_.pop_back();
  }

  void flattenLoop(const Node& node, uint32_t index) {
    const uint32_t outer = std::exchange(firstContinue_, UINT32_MAX);
    flatten(node.body, Kind::Continue);
    steps_[index].isContinued = firstContinue_ != UINT32_MAX;
    // The continuing statement may not use a declaration that a `continue` skips.
    closeScope(std::exchange(firstContinue_, outer));
    if (node.other) {
      const uint32_t continuing = emit({.kind = Kind::Continuing, .block = node.step.block});
      steps_[index].continuing = continuing;
      flattenScope(node.other, Kind::End);
      emit({.kind = Kind::End, .block = node.step.block});
    }
    closeScope(index);
  }

  const Module& module_;
  const Function& function_;
  StatementList& statements_;
  llvm::SmallVectorImpl<Step>& steps_;
  llvm::SmallVector<Marks, 32> marks_;
  /// For each block, where the copies of its edges start.
  llvm::SmallVector<uint32_t, 32> starts_;
  llvm::SmallVector<Node, 32> nodes_;
  llvm::SmallVector<Frame, 16> frames_;
  /// The arms of the switches that are being walked.
  std::vector<Arm> arms_;
  const Block* stuck_ = nullptr;
  uint32_t leaves_ = 0;
  uint32_t continuingDepth_ = 0;

  llvm::SmallVector<uint32_t, 32> visible_;
  uint32_t firstContinue_ = UINT32_MAX;
  uint32_t depth_ = 0;
};

llvm::Error StatementList::build(const ir::Module& module, const ir::Function& function) {
  steps.clear();
  selectors_.clear();
  return Linearizer(module, function, *this).run();
}

} // namespace weave::wgsl
