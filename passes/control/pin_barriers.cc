#include "passes/control/pin_barriers.h"

#include "ir/constants.h"
#include "ir/types.h"
#include "target/barriers.h"

#include <llvm/ADT/STLExtras.h>

#include <utility>

namespace weave::passes::control {
namespace {

using namespace ir;
using namespace target;
using Kind = Statement::Kind;
using Iterator = Statement::List::iterator;

/// How many iterations of a counted loop may pass between two votes.
constexpr uint32_t kVotePeriod = 16;

class Pinner {
public:
  Pinner(Tree& tree, const Divergence& divergence, TripCounts& trips, Synchronization& shared)
      : tree_(tree), module_(tree.module), divergence_(divergence), trips_(trips), shared_(shared) {}

  void run() {
    findPins();
    markJumps();
    walk(
        tree_.root, [&](Statement& statement, Statement& parent) { enter(statement, parent); },
        [&](Statement& statement, Statement& parent) { leave(statement, parent); });
  }

private:
  /// False for the statements that are made here, which have position 0.
  bool hasPin(const Statement& statement) const { return hasPin_[statement.facts.position]; }

  bool isDivergent(const Statement& statement) const {
    const bool isBranch = statement.is(Kind::If) || statement.is(Kind::Switch) || statement.is(Kind::Jump);
    return (isBranch ? divergence_.branches : divergence_.blocks)[statement.block->index];
  }

  void findPins() {
    tree_.updateFacts();
    hasPin_.resize(tree_.body().facts.end + 1);
    const auto synchronizes = [&](const Inst& inst) { return shared_.isSynchronizing(inst); };
    walk(
        tree_.body(), [](Statement&, Statement&) {},
        [&](const Statement& statement, const Statement& parent) {
          if (statement.is(Kind::Code))
            hasPin_[statement.facts.position] = isDivergent(statement) && llvm::any_of(*statement.block, synchronizes);
          if (!hasPin(statement))
            return;
          hasPin_.set(parent.facts.position);
          if (statement.is(Kind::Code) || (statement.is(Kind::Loop) && isDivergent(statement)))
            lastPin_ = statement.facts.end;
        });
  }

  /// Makes the divergent jumps wait, and turns each divergent return before a pin into such a jump.
  void markJumps() {
    Statement* end = nullptr;
    Id result = 0;
    const Id type = tree_.function.def().type;
    const bool isVoid = module_.def(type).is(Op::OpTypeVoid);
    walk(tree_.root, [&](Statement& statement, Statement& parent) {
      if (statement.is(Kind::Jump))
        statement.waits = isDivergent(statement);
      if (!statement.is(Kind::Leave) || statement.facts.position > lastPin_ || !isDivergent(statement))
        return;
      if (!end) {
        end = &tree_.guardedLabel(statement.loc);
        result = isVoid ? 0 : tree_.variable(type, "result", statement.loc);
      }
      if (statement.inst->is(Op::OpReturnValue))
        tree_.insert(parent, statement.at(), Op::OpStore, 0, {result, (*statement.inst)[0]}, statement.loc);
      statement.kind = Kind::Jump;
      statement.target = end;
      statement.waits = true;
    });
    if (!end)
      return;
    Statement& body = tree_.body();
    if (const Statement& final = body.children.back(); final.is(Kind::Leave) && final.inst->is(Op::OpReturn))
      body.children.pop_back();
    const auto last = body.children.end();
    body.children.push_back(*end);
    if (isVoid)
      tree_.insert(body, last, Op::OpReturn, 0, {}, end->loc);
    else
      tree_.insert(body, last, Op::OpReturnValue, 0, {tree_.insert(body, last, Op::OpLoad, type, {result}, end->loc)},
                   end->loc);
  }

  void enter(Statement& statement, Statement& sequence) {
    if (!hasPin(statement) || statement.is(Kind::Sequence))
      return;
    if (statement.is(Kind::Code)) {
      pinInstructions(statement, sequence);
    } else if (!isDivergent(statement)) {
      // It stays as it is. An invocation that starts to wait inside it goes on waiting here.
      sequence.children.insert(statement.after(), tree_.guardedLabel(statement.loc));
    } else if (statement.is(Kind::Loop)) {
      openPin(sequence, statement.at(), statement.loc);
      insertBuilt(sequence, statement.at(), statement.loc, [&](Builder& b) { trips_.emitStart(*statement.block, b); });
      statement.isReentrant = true;
      needsFence_ |= !trips_.isCounted(*statement.block);
    } else {
      llvm::SmallVector<Statement*, 2> arms;
      for (Statement& arm : statement.children)
        if (hasPin(arm))
          arms.push_back(&arm);
      tree_.liftArms(sequence, statement, arms, true);
    }
  }

  Statement& openPin(Statement& sequence, Iterator before, Loc loc) {
    Statement& label = *sequence.children.insert(before, tree_.guardedLabel(loc));
    label.isPinned = true;
    return label;
  }

  /// Adds the instructions that `build` makes.
  void insertBuilt(Statement& sequence, Iterator before, Loc loc, llvm::function_ref<void(Builder&)> build) {
    Block& scratch = module_.createBlock(tree_.function);
    Builder b(module_, scratch, nullptr, loc);
    build(b);
    while (Inst* inst = scratch.first()) {
      scratch.remove(*inst);
      sequence.children.insert(before, tree_.instruction(*inst));
    }
    module_.erase(scratch);
  }

  /// Whether the invocation really is at `label`, and is not only passing by.
  Id isActive(Statement& label) { return label.value = module_.newId(); }

  /// Separates a vote from the one before it.
  void addFence(Statement& sequence, Iterator before, Loc loc) {
    if (std::exchange(needsFence_, false))
      tree_.insert(sequence, before, Op::OpControlBarrier, 0, workgroupBarrierOperands(module_), loc);
  }

  /// Cuts the block at each pin. It keeps the last piece itself, because that is what its successors' phis name.
  void pinInstructions(Statement& code, Statement& sequence) {
    Block& block = *code.block;
    const Iterator before = code.at();
    for (Inst* inst = block.first(); inst;) {
      if (!shared_.isSynchronizing(*inst)) {
        inst = inst->next();
        continue;
      }
      const Loc loc = inst->loc;
      Block& head = *(sequence.children.insert(before, tree_.make(Kind::Code, loc))->block =
                          &module_.createBlock(tree_.function));
      while (block.first() != inst)
        head.append(*block.first());
      if (&block == &tree_.function.entry())
        tree_.function.blocks.front() = &head;

      Statement& label = openPin(sequence, before, loc);
      addFence(sequence, before, loc);
      if (inst->is(Op::OpFunctionCall))
        pinCall(*inst, isActive(label), sequence, before);
      else
        pinBarrierRun(block, sequence, before);
      sequence.children.insert(before, tree_.guardedLabel(loc));
      inst = block.first();
    }
  }

  void pinBarrierRun(Block& block, Statement& sequence, Iterator before) {
    while (!block.empty() && isBarrier(block.first()->op)) {
      Inst& barrier = *block.first();
      block.remove(barrier);
      sequence.children.insert(before, tree_.instruction(barrier));
    }
  }

  void pinCall(Inst& call, Id active, Statement& sequence, Iterator before) {
    llvm::SmallVector<Id, 8> operands(call.operands().begin(), call.operands().end());
    // A vote has such an argument already, and so has a call that was pinned before.
    const size_t parameters = module_.def(module_.def(call[0])[1]).size() - 1;
    if (call[0] == shared_.vote || operands.size() - 1 > parameters)
      active = tree_.insert(sequence, before, Op::OpLogicalAnd, boolType(module_), {active, operands.pop_back_val()},
                            call.loc);
    operands.push_back(active);
    needsFence_ = call[0] == shared_.vote;

    // An invocation that passes by must keep the result of the last call that it really made.
    const Id result = tree_.insert(sequence, before, Op::OpFunctionCall, call.type, operands, call.loc);
    if (module_.def(call.type).is(Op::OpTypeVoid))
      module_.erase(call);
    else
      module_.rewrite(call, Op::OpCopyObject, {result});
  }

  /// Makes a divergent loop run until no invocation wants another iteration.
  void leave(Statement& loop, Statement& sequence) {
    if (!loop.isReentrant)
      return;
    const Loc loc = loop.loc;
    Statement& body = loop.children.front();
    for (Statement& statement : body.children)
      statement.isContinueTarget = false;
    Statement& again = *loop.target;
    again.isGuarded = again.isPinned = true;
    loop.target = &*body.children.insert(body.children.end(), tree_.make(Kind::Label, loc));
    const Iterator end = loop.target->at();

    const Id active = isActive(again);
    const Id number = intType(module_);
    const Id awaited = tree_.insert(body, end, Op::OpLoad, number, {tree_.resumeVariable(loc)}, loc);
    const Id next = tree_.insert(body, end, Op::OpSelect, number, {active, u32Constant(module_, 0), awaited}, loc);
    tree_.insert(body, end, Op::OpStore, 0, {tree_.resumeVariable(loc), next}, loc);

    Statement& done = *sequence.children.insert(loop.after(), tree_.guardedLabel(loc));
    Id isCountRunning = 0;
    insertBuilt(body, end, loc, [&](Builder& b) { isCountRunning = trips_.emitStep(*loop.block, b); });
    if (!isCountRunning)
      return addVote(body, end, active, done);
    leaveUnless(body, end, isCountRunning, done);
    if (trips_.mayOverrun(*loop.block))
      addPeriodicVote(body, end, active, done);
  }

  void leaveUnless(Statement& sequence, Iterator before, Id condition, Statement& done) {
    Statement& test = *sequence.children.insert(before, tree_.selection(condition, done.loc));
    test.children.back().children.push_back(tree_.jump(done, done.loc));
  }

  void addVote(Statement& sequence, Iterator before, Id active, Statement& done) {
    if (!shared_.vote) {
      shared_.vote = declareWorkgroupVote(module_, done.loc);
      shared_.functions.insert(shared_.vote);
    }
    addFence(sequence, before, done.loc);
    const Id any =
        tree_.insert(sequence, before, Op::OpFunctionCall, boolType(module_), {shared_.vote, active}, done.loc);
    leaveUnless(sequence, before, any, done);
  }

  /// Ends a count that has billions of iterations to go when the last invocation returns or panics. A vote that ends
  /// the loop leaves the next one due at once, so that nested loops do not multiply their idle iterations.
  void addPeriodicVote(Statement& body, Iterator end, Id active, Statement& done) {
    const Loc loc = done.loc;
    const Id since = tree_.variable(intType(module_), "trips_since_vote", loc);
    Id isDue = 0;
    addFence(body, end, loc);
    insertBuilt(body, end, loc, [&](Builder& b) {
      const Id before = b.load(since);
      const Id trips = b.binary(Op::OpIAdd, before, b.u32(1));
      b.store(since, trips);
      isDue = b.compare(Op::OpUGreaterThanEqual, trips, b.u32(kVotePeriod));
    });
    Statement& due = body.children.insert(end, tree_.selection(isDue, loc))->children.front();
    addVote(due, due.children.end(), active, done);
    tree_.insert(due, due.children.end(), Op::OpControlBarrier, 0, workgroupBarrierOperands(module_), loc);
    tree_.assign(due, due.children.end(), since, 0, loc);
  }

  Tree& tree_;
  Module& module_;
  const Divergence& divergence_;
  TripCounts& trips_;
  Synchronization& shared_;
  /// By position.
  llvm::BitVector hasPin_;
  uint32_t lastPin_ = 0;
  /// A vote may have been the last thing that synchronized.
  bool needsFence_ = false;
};

} // namespace

bool Synchronization::isSynchronizing(const Inst& inst) const {
  return isBarrier(inst.op) || (inst.is(Op::OpFunctionCall) && functions.contains(inst[0]));
}

void pinBarriers(Tree& tree, const Divergence& divergence, TripCounts& trips, Synchronization& synchronization) {
  Pinner(tree, divergence, trips, synchronization).run();
}

} // namespace weave::passes::control
