// What WGSL has in one stage only.
#include "ir/analysis/entry_points.h"
#include "ir/decorations.h"
#include "ir/images.h"
#include "passes/checks/support_check.h"
#include "target/built_ins.h"

#include <llvm/ADT/STLExtras.h>
#include <llvm/ADT/SetVector.h>
#include <llvm/ADT/SmallPtrSet.h>

namespace weave::passes {
namespace {

using namespace ir;
using namespace target;

bool takesDerivative(const Inst& inst) {
  return isBetween(inst.op, Op::OpDPdx, Op::OpFwidthCoarse) || inst.is(Op::OpImageQueryLod) ||
         (ImageAccess::describes(inst.op) && ImageAccess(inst).hasImplicitLod());
}

/// Reports the instructions that `offends` picks, in whatever the entry points that `lacks` picks can call.
void report(SupportCheck& check, llvm::ArrayRef<const Inst*> suspects, llvm::function_ref<bool(const Inst&)> offends,
            llvm::function_ref<bool(EntryPoint)> lacks, std::string_view what, std::string_view advice) {
  if (llvm::none_of(suspects, [&](const Inst* inst) { return offends(*inst); }))
    return;
  for (const StageBit stage : {kVertexStage, kFragmentStage, kComputeStage}) {
    llvm::SmallVector<const Function*, 4> roots;
    for (Inst& inst : check.module.entryPoints)
      if (const EntryPoint entry{inst}; stageOf(entry.model()) == stage && lacks(entry))
        roots.push_back(&check.module.function(entry.function()));
    const auto list = check.uses.reachable(roots);
    const llvm::SmallPtrSet<const Function*, 8> reached(list.begin(), list.end());
    for (const Inst* inst : suspects)
      if (reached.contains(inst->function()) && offends(*inst))
        check.report(error(*inst, "a " + llvm::Twine(stageName(stage)) + " shader " + what).help(advice));
  }
}

} // namespace

void checkStages(SupportCheck& check, llvm::ArrayRef<const Function*> functions, llvm::ArrayRef<const Inst*> suspects) {
  const auto isFragment = [](EntryPoint entry) { return entry.model() == spv::ExecutionModel::Fragment; };
  report(
      check, suspects, takesDerivative, [&](EntryPoint entry) { return !isFragment(entry); },
      "has no neighbours to take a derivative from",
      "give the level or the gradients, or do this in a fragment shader");
  report(
      check, suspects, [](const Inst& inst) { return discards(inst.op); },
      [&](EntryPoint entry) { return !isFragment(entry); }, "has no fragment to discard", "return instead");

  llvm::SmallSetVector<const Inst*, 8> shared;
  for (const Function* function : functions)
    for (const VariableUse& use : check.uses.in(*function))
      if (use.variable->as<spv::StorageClass>(0) == spv::StorageClass::Workgroup)
        shared.insert(use.first);
  report(
      check, shared.getArrayRef(), [](const Inst&) { return true; },
      [](EntryPoint entry) { return entry.model() != spv::ExecutionModel::GLCompute; }, "has no workgroup memory",
      "use a private variable, or do this in a compute shader");
}

} // namespace weave::passes
