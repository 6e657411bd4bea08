#include "passes/optimize/optimize.h"

#include "ir/analysis/cfg.h"
#include "ir/analysis/constructs.h"
#include "ir/analysis/entry_points.h"
#include "passes/optimize/fuse_selections.h"
#include "passes/optimize/inline_trivial_calls.h"
#include "passes/optimize/move_latch_exits.h"
#include "passes/optimize/promote_variables.h"
#include "passes/optimize/resource_uses.h"
#include "passes/optimize/simplify_branches.h"
#include "passes/optimize/simplify_values.h"
#include "passes/optimize/sink_values.h"
#include "passes/optimize/split_phis.h"
#include "passes/optimize/thread_exits.h"
#include "passes/optimize/tidy.h"

#include <llvm/ADT/STLExtras.h>

namespace weave::passes {
namespace {

using namespace ir;
using namespace optimize;

/// Keeps the time linear. Real shaders are done after two or three.
constexpr int kMaxRounds = 5;

/// The steps may take a loop's exits away, and a continue construct must be able to reach its end.
bool hasLoopInContinuing(const Constructs& constructs) {
  return llvm::any_of(constructs.regions(), [&](const Region& region) {
    if (region.kind != Region::Kind::Loop)
      return false;
    const bool continuesAtHeader = (*region.head->merge())[1] == region.head->id;
    return constructs.regions()[region.parent].inContinuing || (continuesAtHeader && region.blocks != 0);
  });
}

/// Whether we can tell which operands are ids.
bool knowsOperands(const Module& module, const Block* block) {
  return llvm::none_of(
      *block, [&](const Inst& inst) { return inst.is(Op::OpExtInst) && module.extSet(inst) == ExtSet::Unknown; });
}

/// Puts `function` in the form that the steps expect, if it can have that.
bool prepare(Workspace& workspace, Function& function) {
  Module& module = workspace.module;
  if (function.blocks.empty() ||
      !llvm::all_of(function.blocks, [&](const Block* b) { return knowsOperands(module, b); }))
    return false;
  if (function.blocks.size() == 1)
    return true;
  if (const Constructs constructs(module, function);
      constructs.structuredness() > Structuredness::Valid || hasLoopInContinuing(constructs))
    return false;
  sortBlocks(module, function);
  removeDeadBlocks(workspace, function);
  return true;
}

void optimizeFunction(Workspace& workspace, Function& function) {
  if (workspace.module.functions.size() > 1)
    inlineTrivialCalls(workspace, function);
  promoteVariables(workspace, function);
  splitPhis(workspace, function);
  bool again = true;
  for (int round = 0; again && round < kMaxRounds; ++round) {
    again = simplifyValues(workspace, function);
    removeDeadValues(workspace, function);
    if (function.blocks.size() == 1)
      return;
    moveLatchExits(workspace, function);
    // Threading comes first, because it needs the branches that the next step may turn into OpSelect.
    again |= threadExits(workspace, function);
    again |= fuseSelections(workspace, function);
    again |= simplifyBranches(workspace, function);
  }
  removeDeadValues(workspace, function);
  sinkValues(workspace, function);
}

} // namespace

llvm::Error optimizeFunctions(Module& module) {
  ResourceUses resources(module);
  Workspace workspace(module);
  // A function is as small as it gets before its callers decide whether to inline it.
  const bool hasCallees = module.functions.size() > 1;
  for (Function* function : hasCallees ? CallGraph(module).reachable(module.functions) : module.functions)
    if (prepare(workspace, *function))
      optimizeFunction(workspace, *function);
  return workspace.mayHaveLostUses ? resources.restore() : llvm::Error::success();
}

llvm::Error runOptimizerStep(Module& module, Step& step) {
  Workspace workspace(module);
  for (Function* function : module.functions) {
    if (prepare(workspace, *function)) {
      step(workspace, *function);
      removeDeadValues(workspace, *function);
    }
  }
  return llvm::Error::success();
}

} // namespace weave::passes
