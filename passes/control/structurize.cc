#include "passes/control/structurize.h"

#include "passes/control/constructs.h"
#include "passes/control/group_exits.h"
#include "passes/control/limit_nesting.h"
#include "passes/control/tree/tree.h"

namespace weave::passes {

using control::Constructs;
using control::Shape;

llvm::Error structurize(ir::Module& module) {
  for (ir::Function* function : module.functions) {
    const Shape shape = Constructs(module, *function).shape();
    if (shape <= Shape::Valid)
      continue;
    control::Tree tree(module, *function);
    if (llvm::Error failure = tree.build(shape == Shape::Irregular))
      return failure;
    tree.finish();
    if (llvm::Error failure = limitNesting(module, *function))
      return failure;
    if (llvm::Error failure = groupExits(module, *function))
      return failure;
  }
  return llvm::Error::success();
}

} // namespace weave::passes
