#include "passes/control/group_exits.h"

#include "passes/control/tree/tree.h"

namespace weave::passes {

llvm::Error groupExits(ir::Module& module, uint32_t limit) {
  for (ir::Function* function : module.functions) {
    const ir::Constructs constructs(module, *function);
    if (constructs.structuredness() > ir::Structuredness::Valid)
      return ir::notStructured(*function);
    if (!constructs.exitsNestDeeperThan(limit))
      continue;
    control::Tree tree(module, *function);
    if (llvm::Error failure = tree.build(constructs.structuredness()))
      return failure;
    tree.finish(limit);
  }
  return llvm::Error::success();
}

bool hasExitsToGroup(const ControlSummary& control) { return control.hasTooManyExits; }

} // namespace weave::passes
