#include "passes/control/tree/tree.h"

#include "ir/builder.h"
#include "ir/constants.h"
#include "ir/decorations.h"
#include "ir/types.h"

#include <llvm/ADT/STLExtras.h>

#include <utility>

namespace weave::passes::control {
namespace {

using namespace ir;
using Kind = Statement::Kind;

/// Resets the facts of the statements in `sequence`, and finds what follows each.
void findFollows(Statement& sequence) {
  Statement* follow = sequence.facts.follow;
  for (Statement& statement : llvm::reverse(sequence.children)) {
    if (statement.is(Kind::Label) && !follow)
      follow = &statement;
    statement.facts = {.depth = sequence.facts.depth + 1, .follow = follow};
    if (statement.is(Kind::Jump) && follow && statement.target->facts.follow == follow)
      statement.facts.completes = true;
    else if (!statement.is(Kind::Label))
      follow = nullptr;
  }
}

/// While `updateFacts` runs, `Facts::exit` of a label is the innermost open construct whose `break` or `continue` leads
/// to it.
void classifyJump(Statement& jump, Tree::Worklist& found) {
  Statement::Facts& facts = jump.facts;
  Statement::Facts& label = jump.target->facts;
  label.firstJump = std::min(label.firstJump, facts.position);
  facts.reach = label.depth;
  if (facts.completes)
    return;
  facts.exit = label.follow->facts.exit;
  if (!facts.exit) {
    found.hasLooseJumps = true;
    ++label.looseJumps;
    label.firstLooseJump = std::min(label.firstLooseJump, facts.position);
    return;
  }
  const bool isBreak = facts.exit->facts.follow == label.follow;
  facts.exit->facts.completes |= isBreak;
  if (!isBreak || facts.exit->is(Kind::Switch))
    facts.leaves = facts.exit->facts.position;
}

void summarize(Statement& sequence, Tree::Worklist& found) {
  Statement::Facts& facts = sequence.facts;
  facts.completes = true;
  uint32_t exits = 0;
  for (const Statement& statement : sequence.children) {
    if (statement.is(Kind::Label)) {
      facts.completes |= statement.facts.looseJumps != 0;
      found.hasGuardedLabels |= statement.isGuarded;
    } else if (!statement.is(Kind::Code) && !statement.is(Kind::Instruction)) {
      facts.completes &= statement.facts.completes;
      facts.reach = std::min(facts.reach, statement.facts.reach);
      facts.leaves = std::min(facts.leaves, statement.facts.leaves);
      facts.exitDepth = std::max(facts.exitDepth, exits + statement.facts.exitDepth);
      exits += statement.mayExit() ? 1 : 0;
    }
  }
}

} // namespace

Tree::Worklist Tree::updateFacts() {
  Worklist found;
  uint32_t position = 0;
  llvm::SmallVector<Statement*, 16> outerExits;
  const auto enter = [&](Statement& statement, Statement& parent) {
    Statement::Facts& facts = statement.facts;
    if (statement.is(Kind::Sequence)) {
      facts = {.depth = parent.facts.depth, .follow = parent.is(Kind::Loop) ? nullptr : parent.facts.follow};
      findFollows(statement);
      if (parent.is(Kind::Loop) && &statement == &parent.children.front())
        parent.target->facts.exit = &parent;
    }
    facts.position = ++position;
    if (statement.is(Kind::Jump))
      classifyJump(statement, found);
    else if (statement.is(Kind::Leave))
      facts.reach = facts.leaves = 0;
    else if (statement.isBreakable() && facts.follow)
      outerExits.push_back(std::exchange(facts.follow->facts.exit, &statement));
  };
  const auto leave = [&](Statement& statement, Statement& parent) {
    Statement::Facts& facts = statement.facts;
    facts.end = position;
    if (statement.isBreakable() && facts.follow)
      facts.follow->facts.exit = outerExits.pop_back_val();
    if (statement.is(Kind::Sequence)) {
      summarize(statement, found);
      parent.facts.completes |= parent.is(Kind::Loop) ? parent.value != 0 : facts.completes;
      parent.facts.exitDepth = std::max(parent.facts.exitDepth, facts.exitDepth + 1);
      parent.facts.reach = std::min(parent.facts.reach, facts.reach);
      parent.facts.leaves = std::min(parent.facts.leaves, facts.leaves);
    } else if (statement.is(Kind::Loop)) {
      found.loops.push_back(&statement);
    }
  };
  walk(root, enter, leave);
  return found;
}

std::vector<uint32_t> Tree::heights() {
  std::vector<uint32_t> heights(body().facts.end + 1);
  walk(
      body(), [](Statement&, Statement&) {},
      [&](const Statement& statement, const Statement& parent) {
        uint32_t& above = heights[parent.facts.position];
        above = std::max(above, heights[statement.facts.position] + statement.braces(parent));
      });
  return heights;
}

void Tree::finish(uint32_t exitLimit) {
  Worklist found = updateFacts();
  for (Statement* loop : found.loops)
    splitContinuing(*this, *loop);
  if (found.hasGuardedLabels)
    lowerToGuards(*this);
  if (found.hasGuardedLabels || !found.loops.empty())
    found = updateFacts();
  if (found.hasLooseJumps) {
    addScopes(*this);
    updateFacts();
  }
  if (body().facts.exitDepth > exitLimit) {
    addGroups(*this, exitLimit);
    updateFacts();
  }
  lowerToBreaks(*this);
  repairSsa(module, function, emitBlocks(*this));
}

Statement& Tree::make(Kind kind, Loc loc) {
  Statement& statement = *new (arena_.Allocate<Statement>()) Statement;
  statement.kind = kind;
  statement.loc = loc;
  return statement;
}

Statement& Tree::guardedLabel(Loc loc) {
  Statement& label = make(Kind::Label, loc);
  label.isGuarded = true;
  return label;
}

Statement& Tree::jump(Statement& label, Loc loc) {
  Statement& statement = make(Kind::Jump, loc);
  statement.target = &label;
  return statement;
}

Statement& Tree::selection(Id condition, Loc loc) {
  Statement& statement = make(Kind::If, loc);
  statement.value = condition;
  statement.children.push_back(make(Kind::Sequence));
  statement.children.push_back(make(Kind::Sequence));
  return statement;
}

Statement& Tree::loop(Loc loc) {
  Statement& statement = make(Kind::Loop, loc);
  statement.target = &make(Kind::Label, loc);
  statement.children.push_back(make(Kind::Sequence));
  statement.children.front().children.push_back(*statement.target);
  return statement;
}

Statement& Tree::instruction(Inst& inst) {
  Statement& statement = make(isTerminator(inst.op) ? Kind::Leave : Kind::Instruction, inst.loc);
  statement.inst = &inst;
  return statement;
}

Id Tree::insert(Statement& sequence, Statement::List::iterator before, Op op, Id type, Words operands, Loc loc) {
  return sequence.children.insert(before, instruction(module.create(op, type, operands, loc)))->inst->id;
}

void Tree::assign(Statement& sequence, Statement::List::iterator before, Id variable, uint32_t number, Loc loc) {
  insert(sequence, before, Op::OpStore, 0, {variable, u32Constant(module, number)}, loc);
}

Inst& Tree::compare(Statement& sequence, Statement::List::iterator before, Op op, Id variable, uint32_t number, Loc loc,
                    Id result) {
  const Id current = insert(sequence, before, Op::OpLoad, intType(module), {variable}, loc);
  const Id type = boolType(module);
  const Id constant = u32Constant(module, number);
  Inst& test = module.createWithId(op, type, result ? result : module.newId(), {current, constant}, loc);
  sequence.children.insert(before, instruction(test));
  return test;
}

Id Tree::variable(Id type, std::string_view name, Loc loc) {
  const Id id = Builder(module, function.entry(), nullptr, loc).variable(type);
  module.addOperands(module.def(id), {isScalar(module, type) ? constant(module, type, 0) : nullConstant(module, type)});
  setName(module, id, name);
  return id;
}

Id Tree::resumeVariable(Loc loc) {
  if (!resume_)
    resume_ = variable(intType(module), "resume_at", loc);
  return resume_;
}

Statement& Tree::enclose(Statement& sequence, Statement::List::iterator begin, Statement::List::iterator end) {
  Statement& scope = *sequence.children.insert(begin, make(Kind::Switch, begin->loc));
  scope.value = u32Constant(module, 0);
  scope.facts.position = begin->facts.position;
  Statement& inside = make(Kind::Sequence);
  scope.children.push_back(inside);
  inside.children.splice(inside.children.end(), sequence.children, begin, end);
  return scope;
}

void Tree::liftArms(Statement& sequence, Statement& construct, llvm::ArrayRef<Statement*> arms, bool waits) {
  const auto jumpTo = [&](Statement& label) -> Statement& {
    Statement& statement = jump(label, construct.loc);
    statement.waits = waits;
    return statement;
  };
  auto end = construct.after();
  for (Statement& arm : construct.children) {
    // The last lifted arm runs into what follows by itself.
    const bool runsOn = arm.children.empty() || (arm.facts.completes && !arm.children.back().is(Kind::Jump));
    if (!runsOn || &arm == arms.back())
      continue;
    if (end == sequence.children.end() || !end->is(Kind::Label))
      end = sequence.children.insert(end, make(Kind::Label, construct.loc));
    arm.children.push_back(jumpTo(*end));
  }
  if (end != sequence.children.end() && end->is(Kind::Label))
    end->isGuarded = true;

  for (Statement* arm : arms) {
    Statement* label = arm == arms.front() ? nullptr : &*sequence.children.insert(end, guardedLabel(construct.loc));
    sequence.children.splice(end, arm->children);
    if (label)
      arm->children.push_back(jumpTo(*label));
  }
}

} // namespace weave::passes::control
