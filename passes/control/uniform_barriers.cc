#include "passes/control/uniform_barriers.h"

#include "ir/analysis/cfg.h"
#include "ir/analysis/entry_points.h"
#include "ir/builder.h"
#include "ir/constants.h"
#include "ir/decorations.h"
#include "ir/types.h"
#include "passes/control/demote_loop_phis.h"
#include "passes/control/group_exits.h"
#include "passes/control/pin_barriers.h"

#include <llvm/ADT/STLExtras.h>

namespace weave::passes {
namespace {

using namespace ir;
using namespace control;

/// Gives `function` a last parameter `active`, and makes it return at once if that is false.
Id addActiveParameter(Module& module, Function& function) {
  Inst& def = function.def();
  Inst& active = module.create(Op::OpFunctionParameter, boolType(module), {}, def.loc);
  function.header.append(active);
  setName(module, active.id, "active");
  llvm::SmallVector<Id, 8> types;
  for (const Inst& parameter : function.parameters())
    types.push_back(parameter.type);
  def.set(1, functionType(module, def.type, types));

  Block& entry = function.entry();
  Block& rest = splitBlock(module, *entry.firstOrdinary());
  Block& idle = module.createBlock(function);
  function.blocks.insert(function.blocks.begin() + 1, {&idle, &rest});
  Builder test(module, entry, nullptr, rest.first()->loc);
  test.emit(Op::OpSelectionMerge, {rest.id, 0});
  test.emit(Op::OpBranchConditional, {active.id, rest.id, idle.id});
  Builder leave(module, idle, nullptr, test.loc);
  if (module.def(def.type).is(Op::OpTypeVoid))
    leave.emit(Op::OpReturn, {});
  else
    leave.emit(Op::OpReturnValue, {undef(module, def.type)});
  return active.id;
}

class Barriers {
public:
  explicit Barriers(Module& module) : module_(module), uniformity_(module) {}

  llvm::Error run() {
    llvm::SmallVector<Function*, 4> kernels;
    for (Inst& inst : module_.entryPoints)
      if (const EntryPoint entry{inst}; entry.model() == spv::ExecutionModel::GLCompute)
        kernels.push_back(&module_.function(entry.function()));
    const std::vector<Function*> calleesFirst = CallGraph(module_).reachable(kernels);
    for (const Function* function : calleesFirst)
      if (llvm::Error failure = summarize(*function))
        return failure;
    for (Function* function : llvm::reverse(calleesFirst))
      if (shared_.functions.contains(function->id()))
        if (llvm::Error failure = transform(*function))
          return failure;

    if (!activated_.empty())
      module_.forEachBodyInst([&](Inst& inst) { completeCall(inst); });
    if (shared_.vote)
      defineWorkgroupVote(module_, shared_.vote, kernels);
    if (isChanged_)
      completeInterfaces(module_);
    return llvm::Error::success();
  }

private:
  bool synchronizes(const Block& block) const {
    return llvm::any_of(block, [&](const Inst& inst) { return shared_.isSynchronizing(inst); });
  }

  llvm::Error summarize(const Function& function) {
    // What a function with a barrier returns may depend on `active`, which it does not have yet.
    if (llvm::any_of(function.blocks, [&](const Block* block) { return synchronizes(*block); })) {
      shared_.functions.insert(function.id());
      uniformity_.markVarying(function.id());
    } else if (hasResults(function)) {
      const Constructs constructs(module_, function);
      if (constructs.structuredness() > Structuredness::Valid)
        return notStructured(function);
      if (uniformity_.analyze(function, constructs).results)
        uniformity_.markVarying(function.id());
    }
    return llvm::Error::success();
  }

  bool hasResults(const Function& function) const {
    return function.def().next() || !module_.def(function.def().type).is(Op::OpTypeVoid);
  }

  /// The first attempt leaves the uniform constructs as they are. In rare cases its guards make one of them divergent,
  /// and the second then treats all as such.
  llvm::Error transform(Function& function) {
    if (activated_.contains(function.id()))
      uniformity_.markVarying(addActiveParameter(module_, function));
    for (uint32_t attempt = 0;; ++attempt) {
      const Constructs constructs(module_, function);
      if (constructs.structuredness() > Structuredness::Valid)
        return notStructured(function);
      Divergence divergence = uniformity_.analyze(function, constructs);
      const auto isAmiss = [&](const Block* block) { return divergence.blocks[block->index] && synchronizes(*block); };
      // Grouping exits can cost uniformity, so it must not be left for later.
      if (llvm::none_of(function.blocks, isAmiss) && (attempt > 0 || !constructs.exitsNestDeeperThan(kExitLimit))) {
        for (const Id parameter : divergence.arguments)
          uniformity_.markVarying(parameter);
        function.forEachInst([&](const Inst& inst) {
          if (inst.is(Op::OpFunctionCall) && inst.size() > arity(inst))
            activated_.insert(inst[0]);
        });
        return llvm::Error::success();
      }
      if (attempt == 2)
        return error(function.def(), "a barrier in this function cannot be put in uniform control flow");
      TripCounts trips(module_);
      if (attempt == 0) {
        std::vector<const Block*> amiss;
        llvm::copy_if(function.blocks, std::back_inserter(amiss), isAmiss);
        trips.analyze(function, constructs, divergence, uniformity_, amiss);
        demoteLoopPhis(module_, function, constructs, trips.headers());
      } else {
        divergence.blocks.set();
        divergence.branches.set();
      }
      Tree tree(module_, function);
      if (llvm::Error failure = tree.build(constructs.structuredness()))
        return failure;
      pinBarriers(tree, divergence, trips, shared_);
      isChanged_ = true;
      tree.finish();
      uniformity_.markBroadcast(shared_.vote);
    }
  }

  /// How many operands `call` should have, by the type of its callee.
  uint32_t arity(const Inst& call) const { return module_.def(module_.def(call[0])[1]).size(); }

  void completeCall(Inst& inst) {
    if (inst.is(Op::OpFunctionCall) && inst.size() < arity(inst))
      module_.addOperands(inst, {boolConstant(module_, true)});
  }

  Module& module_;
  Uniformity uniformity_;
  Synchronization shared_;
  /// The functions that have, or are about to get, the parameter `active`.
  llvm::DenseSet<Id> activated_;
  bool isChanged_ = false;
};

} // namespace

llvm::Error makeBarriersUniform(ir::Module& module) { return Barriers(module).run(); }

bool hasBarriers(const ir::Features& features) {
  return features.has(ir::Op::OpControlBarrier) || features.has(ir::Op::OpMemoryBarrier);
}

} // namespace weave::passes
