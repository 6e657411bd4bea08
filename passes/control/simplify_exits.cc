#include "passes/control/simplify_exits.h"

#include "ir/analysis/constructs.h"
#include "passes/control/tree/tree.h"

namespace weave::passes {

llvm::Error simplifyExits(ir::Module& module) {
  for (ir::Function* function : module.functions) {
    const ir::Structuredness structuredness = ir::Constructs(module, *function).structuredness();
    if (structuredness == ir::Structuredness::Plain)
      continue;
    control::Tree tree(module, *function);
    if (llvm::Error failure = tree.build(structuredness))
      return failure;
    tree.finish();
  }
  return llvm::Error::success();
}

bool hasExitsToSimplify(const ControlSummary& control) { return control.structuredness != ir::Structuredness::Plain; }

} // namespace weave::passes
