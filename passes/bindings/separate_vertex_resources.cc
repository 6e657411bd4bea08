#include "passes/bindings/separate_vertex_resources.h"

#include "ir/analysis/entry_points.h"
#include "ir/analysis/variable_uses.h"
#include "ir/decorations.h"
#include "ir/operands.h"
#include "ir/types.h"
#include "target/resources.h"

#include <llvm/ADT/SmallPtrSet.h>

namespace weave::passes {
namespace {

using namespace ir;
using namespace target;

llvm::SmallVector<const Function*, 8> entryFunctions(const Module& module, bool vertex) {
  llvm::SmallVector<const Function*, 8> functions;
  for (Inst& inst : module.entryPoints)
    if (const EntryPoint entry{inst}; (entry.model() == spv::ExecutionModel::Vertex) == vertex)
      functions.push_back(&module.function(entry.function()));
  return functions;
}

} // namespace

llvm::Error separateVertexResources(Module& module) {
  const VariableUses uses(module);
  const auto others = uses.reachable(entryFunctions(module, false));
  const llvm::SmallPtrSet<const Function*, 8> shared(others.begin(), others.end());
  llvm::SmallDenseMap<Id, Id> copies;
  for (const Function* function : uses.reachable(entryFunctions(module, true))) {
    bool usesCopy = false;
    for (const VariableUse& use : uses.in(*function)) {
      const Inst& variable = *use.variable;
      if (!uses.of(variable.id).firstWrite || !resourceOf(module, *use.variable).variable)
        continue;
      if (shared.contains(function))
        return error(*use.first, "a vertex shader shares this code with a stage that writes " +
                                     describe(module, variable.id) + ", which WGSL cannot declare for both")
            .help("translate the vertex shader on its own with --entry-point, or inline this function");
      usesCopy = true;
      if (Id& copy = copies[variable.id]; !copy) {
        copy = addGlobal(module, Op::OpVariable, variable.type, variable.operands(), variable.loc).id;
        copyAttached(module, variable.id, copy);
      }
    }
    if (usesCopy)
      function->forEachInst(
          // NOLINTNEXTLINE(readability-container-contains): LLVM 14's maps have no `contains`.
          [&](Inst& inst) { remapIds(module, inst, [&](Id id) { return copies.count(id) ? copies[id] : id; }); });
  }
  if (!copies.empty())
    completeInterfaces(module);
  return llvm::Error::success();
}

bool mixesVertexAndOtherStages(const Module& module) {
  return !entryFunctions(module, true).empty() && !entryFunctions(module, false).empty();
}

} // namespace weave::passes
