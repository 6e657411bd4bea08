#include "passes/control/simplify_exits.h"

#include "passes/control/constructs.h"
#include "passes/control/tree/tree.h"

namespace weave::passes {

llvm::Error simplifyExits(ir::Module& module) {
  for (ir::Function* function : module.functions) {
    const control::Shape shape = control::Constructs(module, *function).shape();
    if (shape == control::Shape::Plain)
      continue;
    control::Tree tree(module, *function);
    if (llvm::Error failure = tree.build(shape))
      return failure;
    tree.finish();
  }
  return llvm::Error::success();
}

} // namespace weave::passes
