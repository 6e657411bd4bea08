/// Gives the statements blocks, terminators and merge instructions. The block of a Code statement serves as a merge
/// block, an arm or a loop's header wherever it comes first in one.
#include "passes/control/tree/tree.h"

#include <llvm/ADT/STLExtras.h>

#include <algorithm>
#include <utility>

namespace weave::passes::control {
namespace {

using namespace ir;
using Kind = Statement::Kind;

class Emitter {
public:
  explicit Emitter(Tree& tree) : tree_(tree), module_(tree.module) {}

  std::vector<Block*> run() {
    start(tree_.function.entry());
    walk(
        tree_.root, [&](Statement& statement, Statement& parent) { enter(statement, parent); },
        [&](Statement& statement, Statement& parent) { leave(statement, parent); });
    if (current_)
      terminate(Op::OpUnreachable, {}, tree_.body().children.back().loc);
    tree_.function.blocks = std::move(blocks_);
    return std::move(code_);
  }

private:
  struct Target {
    Block* block = nullptr;
    bool isReached = false;

    Id reach() {
      isReached = true;
      return block->id;
    }
  };

  struct Construct {
    Target merge;
    Target continueTarget;
    Block* header = nullptr;
    /// The indices in `open_` of the innermost loop or switch, and of the innermost loop.
    uint32_t breakable = 0;
    uint32_t loop = 0;
    /// Where the arms that are still to come start, last to first. Null for one that is only an edge.
    llvm::SmallVector<Block*, 2> arms;
  };

  Block& blockAt(Statement& sequence, Statement::List::iterator at) {
    return at != sequence.children.end() && at->is(Kind::Code) ? *at->block : module_.createBlock(tree_.function);
  }
  Block& firstBlock(Statement& sequence) { return blockAt(sequence, sequence.children.begin()); }

  void start(Block& block) {
    current_ = &block;
    blocks_.push_back(&block);
  }

  void terminate(Op op, Words operands, Loc loc) {
    std::exchange(current_, nullptr)->append(module_.create(op, 0, operands, loc));
  }

  Target& targetOf(const Statement& jump) {
    const Construct& inner = open_.back();
    return jump.is(Kind::Break) ? open_[inner.breakable].merge : open_[inner.loop].continueTarget;
  }

  void enter(Statement& statement, Statement& parent) {
    switch (statement.kind) {
    case Kind::Sequence: enterSequence(statement, parent); break;
    case Kind::Code: enterCode(statement, parent); break;
    case Kind::Instruction: current_->append(*statement.inst); break;
    case Kind::Leave: std::exchange(current_, nullptr)->append(*statement.inst); break;
    case Kind::If:
    case Kind::Switch: enterSelection(statement, parent); break;
    case Kind::Loop: enterLoop(statement, parent); break;
    case Kind::Break:
    case Kind::Continue: terminate(Op::OpBranch, {targetOf(statement).reach()}, statement.loc); break;
    case Kind::Label:
    case Kind::Jump: break;
    }
  }

  void enterCode(Statement& code, Statement& sequence) {
    code_.push_back(code.block);
    if (current_ != code.block) {
      terminate(Op::OpBranch, {code.block->id}, current_->empty() ? code.loc : current_->last()->loc);
      start(*code.block);
    }
    if (!open_.empty() && open_.back().header == current_)
      endLoopHeader(blockAt(sequence, code.after()));
  }

  Construct& open(Statement& construct, Statement& sequence) {
    const uint32_t index = open_.size();
    const uint32_t breakable = construct.isBreakable() || index == 0 ? index : open_.back().breakable;
    const uint32_t loop = construct.is(Kind::Loop) || index == 0 ? index : open_.back().loop;
    return open_.emplace_back(Construct{{&blockAt(sequence, construct.after())}, {}, nullptr, breakable, loop});
  }

  void enterSelection(Statement& selection, Statement& sequence) {
    Construct& construct = open(selection, sequence);
    llvm::SmallVector<Id, 4> targets;
    for (Statement& arm : selection.children) {
      const Statement* first = arm.children.empty() ? nullptr : &arm.children.front();
      const bool isJump = first && (first->is(Kind::Break) || first->is(Kind::Continue));
      // A case must be a block of the switch's own, and the targets of a conditional branch must differ.
      Target* direct = first ? nullptr : &construct.merge;
      if (isJump && (selection.is(Kind::If) || first->is(Kind::Break)))
        direct = &targetOf(*first);
      if (direct && selection.is(Kind::If) && llvm::is_contained(targets, direct->block->id))
        direct = nullptr;
      construct.arms.push_back(direct ? nullptr : &firstBlock(arm));
      targets.push_back(direct ? direct->reach() : construct.arms.back()->id);
    }
    std::reverse(construct.arms.begin(), construct.arms.end());

    const uint32_t control = selection.inst ? (*selection.inst)[1] : 0;
    current_->append(module_.create(Op::OpSelectionMerge, 0, {construct.merge.block->id, control}, selection.loc));
    if (selection.is(Kind::If))
      return terminate(Op::OpBranchConditional, {selection.value, targets[0], targets[1]}, selection.loc);
    const size_t width = module_.def(module_.typeOf(selection.value))[0] == 64 ? 2 : 1;
    llvm::SmallVector<uint32_t, 16> operands{selection.value, targets.back()};
    for (const auto& [arm, target] : llvm::zip(selection.children, targets))
      for (size_t at = 0; at < arm.literals.size(); at += width) {
        llvm::append_range(operands, arm.literals.slice(at, width));
        operands.push_back(target);
      }
    terminate(Op::OpSwitch, operands, selection.loc);
  }

  void enterLoop(Statement& loop, Statement& sequence) {
    Construct& construct = open(loop, sequence);
    if (&loop.children.front() == &loop.children.back())
      loop.children.push_back(tree_.make(Kind::Sequence, loop.loc));
    Statement& body = loop.children.front();
    construct.header = &firstBlock(body);
    construct.continueTarget.block = &firstBlock(loop.children.back());
    llvm::SmallVector<uint32_t, 4> operands{construct.merge.block->id, construct.continueTarget.block->id};
    llvm::append_range(operands, loop.inst ? loop.inst->operands(2) : Words(kNoControl));
    loopMerge_ = &module_.create(Op::OpLoopMerge, 0, operands, loop.loc);

    terminate(Op::OpBranch, {construct.header->id}, loop.loc);
    start(*construct.header);
    if (body.children.empty() || !body.children.front().is(Kind::Code))
      endLoopHeader(firstBlock(body));
  }

  void endLoopHeader(Block& next) {
    current_->append(*loopMerge_);
    terminate(Op::OpBranch, {next.id}, loopMerge_->loc);
    start(next);
  }

  void enterSequence(Statement& sequence, const Statement& parent) {
    if (parent.is(Kind::Loop) && &sequence == &parent.children.back())
      start(*open_.back().continueTarget.block);
    if (!parent.is(Kind::If) && !parent.is(Kind::Switch))
      return;
    if (Block* first = open_.back().arms.pop_back_val())
      start(*first);
    else
      sequence.children.clear();
  }

  void leave(Statement& statement, Statement& parent) {
    if (statement.is(Kind::Sequence)) {
      if (current_ && &parent != &tree_.root)
        leaveSequence(statement, parent);
      return;
    }
    if (statement.is(Kind::If) || statement.isBreakable()) {
      const Target merge = open_.pop_back_val().merge;
      start(*merge.block);
      if (!merge.isReached)
        terminate(Op::OpUnreachable, {}, statement.loc);
    }
    // Only what the lowering of jumps added can be dead.
    while (!current_ && &statement != &parent.children.back())
      parent.children.pop_back();
  }

  void leaveSequence(const Statement& sequence, const Statement& parent) {
    Construct& construct = open_.back();
    if (!parent.is(Kind::Loop))
      return terminate(Op::OpBranch, {construct.merge.reach()}, parent.loc);
    if (&sequence == &parent.children.front())
      return terminate(Op::OpBranch, {construct.continueTarget.reach()}, parent.loc);
    const Id again = construct.header->id;
    if (!parent.value)
      return terminate(Op::OpBranch, {again}, sequence.loc);
    const Id exit = construct.merge.reach();
    terminate(Op::OpBranchConditional,
              {parent.value, parent.exitsOnTrue ? exit : again, parent.exitsOnTrue ? again : exit}, sequence.loc);
  }

  static constexpr uint32_t kNoControl = 0;

  Tree& tree_;
  Module& module_;
  /// The block that instructions go to. Null in unreachable code.
  Block* current_ = nullptr;
  std::vector<Block*> blocks_;
  std::vector<Block*> code_;
  llvm::SmallVector<Construct, 16> open_;
  /// The OpLoopMerge of the loop whose header is being written.
  Inst* loopMerge_ = nullptr;
};

} // namespace

std::vector<Block*> emitBlocks(Tree& tree) { return Emitter(tree).run(); }

} // namespace weave::passes::control
