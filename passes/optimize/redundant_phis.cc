/// Assumes at first that every back edge brings nothing new, and sweeps until that no longer changes, as in Simpson's
/// optimistic value numbering (1996). Each level of nested loops may take one more sweep.
#include "passes/optimize/redundant_phis.h"

#include "passes/optimize/instructions.h"

namespace weave::passes::optimize {

using namespace ir;

void replaceRedundantPhis(Workspace& workspace, const Function& function) {
  constexpr int kMaxSweeps = 8;
  llvm::SmallVector<Inst*, 32> phis;
  for (const Block* block : function.blocks)
    forEachPhi(*block, [&](Inst& phi) { phis.push_back(&phi); });

  // The one value that each phi has, which may be itself, or 0 before its first visit.
  IdTable<uint32_t>& values = workspace.scratch;
  values.clear();
  const auto meet = [&](const Inst& phi) {
    Id found = 0;
    for (uint32_t index = 0; index < phi.size(); index += 2) {
      Id value = workspace.resolve(phi[index]);
      if (workspace.module.def(value).is(Op::OpPhi))
        value = values.lookup(value);
      if (!value || value == phi.id || value == found)
        continue;
      if (found)
        return phi.id;
      found = value;
    }
    return found && !isDecorated(workspace.module, phi) ? found : phi.id;
  };
  bool changed = true;
  for (int sweep = 0; changed && sweep < kMaxSweeps; ++sweep) {
    changed = false;
    for (const Inst* phi : phis) {
      const Id value = meet(*phi);
      changed |= std::exchange(values[phi->id], value) != value;
    }
  }
  if (changed)
    return;
  for (Inst* phi : phis)
    if (const Id value = values.lookup(phi->id); value != phi->id)
      workspace.replace(*phi, value);
}

} // namespace weave::passes::optimize
