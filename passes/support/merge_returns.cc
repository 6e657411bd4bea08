#include "passes/support/merge_returns.h"

#include "ir/analysis/cfg.h"
#include "ir/analysis/loop_nest.h"
#include "ir/builder.h"
#include "ir/constants.h"
#include "ir/decorations.h"
#include "ir/operands.h"
#include "ir/types.h"
#include "passes/support/blocks.h"
#include "passes/support/pointer_types.h"

#include <llvm/ADT/MapVector.h>
#include <llvm/ADT/SmallPtrSet.h>
#include <llvm/ADT/SmallVector.h>

namespace weave::passes {
namespace {

using namespace ir;

bool isReturn(const Inst& inst) { return inst.is(Op::OpReturn) || inst.is(Op::OpReturnValue); }
bool isDeadEnd(const Inst& inst) {
  return inst.is(Op::OpKill) || inst.is(Op::OpTerminateInvocation) || inst.is(Op::OpUnreachable);
}

/// Whether `block` is reached from the entry by stepping over whole constructs.
bool isOutsideConstructs(const Module& module, const Function& function, const Block& block) {
  const Block* at = &function.entry();
  for (size_t steps = 0; at != &block && steps < function.blocks.size(); ++steps) {
    if (!at->merge() && !at->terminator().is(Op::OpBranch))
      return false;
    at = &module.block(at->merge() ? (*at->merge())[0] : at->terminator()[0]);
  }
  return at == &block;
}

/// Sends through a variable each value whose definition no longer dominates a use.
class DominanceRepair {
public:
  DominanceRepair(Module& module, const Function& function)
      : module_(module), function_(function), cfg_(module, function), dominators_(cfg_) {}

  void run() {
    function_.forEachInst([&](Inst& user) {
      forEachIdIndex(module_, user, [&](uint32_t index) {
        const bool isPhi = user.is(Op::OpPhi);
        if (user.isErased() || (isPhi && index % 2))
          return;
        Block& block = isPhi ? module_.block(user[index + 1]) : *user.block();
        if (isAvailable(user[index], block))
          return;
        if (module_.isDebugRecord(user))
          return module_.erase(user);
        Builder b = isPhi ? Builder::atEnd(module_, block, user.loc) : Builder(module_, user);
        user.set(index, fetch(b, user[index], kLongestChain));
      });
    });
  }

private:
  static constexpr uint32_t kLongestChain = 16;

  bool isAvailable(Id value, const Block& block) const {
    const Inst& def = module_.def(value);
    return !def.block() || def.is(Op::OpLabel) || !cfg_.isReachable(block) ||
           dominators_.dominates(*def.block(), block);
  }

  /// A pointer or a handle cannot be kept in a variable, so it is computed again.
  bool isRepeatable(const Inst& def) const {
    if (def.is(Op::OpLoad))
      return storageClass(module_, module_.typeOf(def[0])) == spv::StorageClass::UniformConstant;
    return isReference(module_, def.type) &&
           (isAccessChain(def.op) || def.is(Op::OpCopyObject) || derivesHandle(def.op));
  }

  Id fetch(Builder& b, Id value, uint32_t depth) {
    if (isAvailable(value, b.block()))
      return value;
    Inst& def = module_.def(value);
    if (depth > 0 && isRepeatable(def)) {
      llvm::SmallVector<uint32_t, 8> operands(def.operands().begin(), def.operands().end());
      forEachIdIndex(module_, def,
                     [&](uint32_t index) { operands[index] = fetch(b, def[index], index ? 1 : depth - 1); });
      return b.emit(def.op, def.type, operands);
    }
    Id& variable = variables_[value];
    if (!variable) {
      Builder after = Builder::after(module_, def);
      variable = after.variable(def.type);
      after.store(variable, value);
    }
    return b.load(variable);
  }

  Module& module_;
  const Function& function_;
  Cfg cfg_;
  Dominators dominators_;
  IdMap variables_;
};

class ReturnMerger {
public:
  ReturnMerger(Module& module, Function& function) : module_(module), function_(function) {}

  void run(llvm::ArrayRef<Inst*> exits) {
    loc_ = exits.empty() ? function_.def().loc : exits.back()->loc;
    Inst& first = *function_.entry().firstOrdinary();
    Block& entry = cutBefore(module_, first);
    const Block& body = *function_.blocks.back();
    at(entry).emit(Op::OpBranch, {body.id});

    const LoopNest loops(module_, function_);
    const Cfg cfg(module_, function_);
    wrap(entry, body);
    for (Inst* exit : exits)
      replace(*exit, loops.loopAround(*exit->block()));
    // Leaving a loop adds an exit from the loop around it, so this list grows.
    for (size_t index = 0; index < guards_.size(); ++index)
      testFlag(*(guards_.begin() + index)->first, loops);
    for (const auto& [header, guard] : guards_)
      becomeMerge(*header, guard, cfg, loops);
    sortBlocks(module_, function_);
    if (!guards_.empty())
      DominanceRepair(module_, function_).run();
  }

private:
  /// The new merge block of a loop that holds a return.
  struct Guard {
    Block* block = nullptr;
    /// The blocks that come here only to return.
    llvm::SmallVector<Id, 2> returning;
  };

  Builder at(Block& block) { return Builder::atEnd(module_, block, loc_); }

  void wrap(Block& entry, const Block& body) {
    Block& header = appendBlock(module_, function_);
    Block& again = appendBlock(module_, function_);
    end_ = &appendBlock(module_, function_);
    entry.terminator().set(0, header.id);
    Builder b = at(header);
    b.emit(Op::OpLoopMerge, {end_->id, again.id, 0});
    b.emit(Op::OpBranch, {body.id});
    at(again).emit(Op::OpBranch, {header.id});
    Builder last = at(*end_);
    if (module_.def(function_.def().type).is(Op::OpTypeVoid))
      return last.emit(Op::OpReturn, {});
    result_ = last.variable(function_.def().type);
    setName(module_, result_, "result");
    last.emit(Op::OpReturnValue, {last.load(result_)});
  }

  Id flag() {
    if (!flag_) {
      Builder b = at(function_.entry());
      flag_ = b.variable(boolType(module_));
      setName(module_, flag_, "returned");
      b.store(flag_, boolConstant(module_, false));
    }
    return flag_;
  }

  /// Where `from` goes to leave the loop of `header`, or the function if that is null.
  Id exitOf(Block* header, const Block& from) {
    if (!header)
      return end_->id;
    Guard& guard = guards_[header];
    if (!guard.block)
      guard.block = &appendBlock(module_, function_);
    guard.returning.push_back(from.id);
    return guard.block->id;
  }

  Id functionThatOnly(const Inst& exit) {
    const Id type = voidType(module_);
    Function& function =
        module_.createFunction(module_.create(Op::OpFunction, type, {0, functionType(module_, type, {})}, exit.loc));
    setName(module_, function.id(), "kill");
    Builder(module_, appendBlock(module_, function), nullptr, exit.loc).emit(exit.op, {});
    return function.id();
  }

  void replace(Inst& exit, Block* loop) {
    Builder b(module_, exit);
    if (exit.is(Op::OpReturnValue) && result_)
      b.store(result_, exit[0]);
    else if (!isReturn(exit) && !exit.is(Op::OpUnreachable))
      b.emit(Op::OpFunctionCall, voidType(module_), {functionThatOnly(exit)});
    if (loop)
      b.store(flag(), boolConstant(module_, true));
    module_.rewrite(exit, Op::OpBranch, {exitOf(loop, *exit.block())});
  }

  void testFlag(Block& header, const LoopNest& loops) {
    Block& guard = *guards_[&header].block;
    Builder b = at(guard);
    const Id returned = b.load(flag());
    b.emit(Op::OpBranchConditional, {returned, exitOf(loops.loopAround(header), guard), (*header.merge())[0]});
  }

  /// Puts `guard` between a loop and its merge block.
  void becomeMerge(Block& header, const Guard& guard, const Cfg& cfg, const LoopNest& loops) {
    Block& merge = module_.block((*header.merge())[0]);
    header.merge()->set(0, guard.block->id);
    llvm::SmallPtrSet<const Block*, 8> breaking;
    for (const Block* block : cfg.predecessors(merge)) {
      if (block != &header && loops.loopAround(*block) != &header)
        continue;
      breaking.insert(block);
      Inst& branch = block->terminator();
      forEachTargetIndex(module_, branch, [&](uint32_t index) {
        if (branch[index] == merge.id)
          branch.set(index, guard.block->id);
      });
    }
    Inst* const test = guard.block->first();
    for (Inst* phi = merge.first(); phi->is(Op::OpPhi); phi = phi->next()) {
      llvm::SmallVector<Id, 8> inner;
      llvm::SmallVector<Id, 8> outer;
      for (uint32_t index = 0; index + 1 < phi->size(); index += 2)
        (breaking.contains(&module_.block((*phi)[index + 1])) ? inner : outer)
            .append({(*phi)[index], (*phi)[index + 1]});
      for (const Id from : guard.returning)
        inner.append({undef(module_, phi->type), from});
      outer.append({Builder(module_, *guard.block, test, phi->loc).emit(Op::OpPhi, phi->type, inner), guard.block->id});
      module_.setOperands(*phi, outer);
    }
  }

  Module& module_;
  Function& function_;
  Loc loc_ = Loc::None;
  Block* end_ = nullptr;
  Id result_ = 0;
  Id flag_ = 0;
  llvm::MapVector<Block*, Guard> guards_;
};

} // namespace

void mergeReturns(ir::Module& module, ir::Function& function, bool andDeadEnds) {
  llvm::SmallVector<Inst*, 4> exits;
  for (const Block* block : function.blocks) {
    Inst& last = block->terminator();
    // rust-gpu's Abort must stay in front of its OpUnreachable.
    const bool aborts = last.previous() && module.extSet(*last.previous()) == ExtSet::RustGpu;
    if (isReturn(last) || (andDeadEnds && isDeadEnd(last) && !aborts))
      exits.push_back(&last);
  }
  if (exits.size() != 1 || !isReturn(*exits.front()) || !isOutsideConstructs(module, function, *exits.front()->block()))
    ReturnMerger(module, function).run(exits);
}

} // namespace weave::passes
