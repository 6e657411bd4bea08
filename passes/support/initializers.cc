#include "passes/support/initializers.h"

#include "ir/analysis/entry_points.h"
#include "ir/builder.h"
#include "passes/support/budget.h"

#include <llvm/ADT/DenseSet.h>
#include <llvm/ADT/SetVector.h>

namespace weave::passes {

using namespace ir;

llvm::Error storeInitializers(Module& module, llvm::function_ref<bool(const Inst& variable)> wanted) {
  const auto isWanted = [&](const Inst& inst) { return inst.is(Op::OpVariable) && inst.size() > 1 && wanted(inst); };
  const auto store = [&](Block& entry, Inst* before, const Inst& variable) {
    Builder(module, entry, before, variable.loc).store(variable.id, variable[1]);
  };

  for (const Function* function : module.functions) {
    if (function->blocks.empty())
      continue;
    Inst* start = function->entry().firstOrdinary();
    for (Inst& inst : function->entry()) {
      if (!isWanted(inst))
        continue;
      store(function->entry(), start, inst);
      inst.removeOperands(1, 1);
    }
  }

  llvm::SetVector<Inst*> privates;
  llvm::SetVector<Inst*> outputs;
  for (Inst& inst : module.globals)
    if (const auto storage = inst.as<spv::StorageClass>(0);
        (storage == spv::StorageClass::Private || storage == spv::StorageClass::Output) && isWanted(inst))
      (storage == spv::StorageClass::Private ? privates : outputs).insert(&inst);
  if (privates.empty() && outputs.empty())
    return llvm::Error::success();

  const CallGraph graph(module);
  llvm::DenseSet<std::pair<Id, Id>> stored;
  Budget budget("storing initializers in each entry point");
  for (Inst& inst : module.entryPoints) {
    const EntryPoint entry{inst};
    Function& function = module.function(entry.function());
    Inst* start = function.entry().firstOrdinary();
    const auto storeOnce = [&](const Inst* variable) {
      if (!stored.insert({function.id(), variable->id}).second)
        return;
      store(function.entry(), start, *variable);
      budget.spend(1);
    };
    // One initializer may point at another variable, so an entry point that uses any of them sets them all.
    if (llvm::any_of(graph.reachableVariables(function), [&](Inst* used) { return privates.contains(used); }))
      llvm::for_each(privates, storeOnce);
    for (const Id id : entry.interface())
      if (outputs.contains(&module.def(id)))
        storeOnce(&module.def(id));
    if (llvm::Error failure = budget.check(function.def()))
      return failure;
  }
  for (const auto* variables : {&privates, &outputs})
    for (Inst* variable : *variables)
      variable->removeOperands(1, 1);
  completeInterfaces(module);
  return llvm::Error::success();
}

} // namespace weave::passes
