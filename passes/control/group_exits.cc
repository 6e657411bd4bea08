#include "passes/control/group_exits.h"

#include "passes/control/tree/tree.h"

namespace weave::passes {

llvm::Error groupExits(ir::Module& module) {
  for (ir::Function* function : module.functions) {
    const control::Constructs constructs(module, *function);
    if (constructs.shape() > control::Shape::Valid)
      return control::notStructured(*function);
    if (!constructs.exitsNestDeeperThan(kExitLimit))
      continue;
    control::Tree tree(module, *function);
    if (llvm::Error failure = tree.build(constructs.shape()))
      return failure;
    tree.finish();
  }
  return llvm::Error::success();
}

} // namespace weave::passes
