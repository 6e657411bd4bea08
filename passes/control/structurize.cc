#include "passes/control/structurize.h"

#include "ir/decorations.h"
#include "ir/types.h"
#include "passes/control/constructs.h"
#include "passes/control/limit_nesting.h"
#include "passes/control/tree/tree.h"
#include "passes/memory/strip_stale_layouts.h"

namespace weave::passes {
namespace {

using control::Constructs;
using control::Shape;

/// Whether a variable with an id from `first` on holds a buffer's type, which is invalid from SPIR-V 1.5 on.
bool addedLaidOutVariable(const ir::Module& module, ir::Id first) {
  if (module.version < ir::version(1, 5))
    return false;
  for (ir::Id id = first; id < module.bound(); ++id) {
    const ir::Id type = module.def(id).is(ir::Op::OpVariable) ? ir::pointee(module, module.typeOf(id)) : 0;
    if (ir::hasDecoration(module, type, spv::Decoration::ArrayStride) ||
        ir::findMemberDecoration(module, type, 0, spv::Decoration::Offset))
      return true;
  }
  return false;
}

} // namespace

llvm::Error structurize(ir::Module& module) {
  const ir::Id firstNew = module.bound();
  for (ir::Function* function : module.functions) {
    const Shape shape = Constructs(module, *function).shape();
    if (shape <= Shape::Valid)
      continue;
    control::Tree tree(module, *function);
    if (llvm::Error failure = tree.build(shape))
      return failure;
    tree.finish();
    if (llvm::Error failure = limitNesting(module, *function))
      return failure;
  }
  return addedLaidOutVariable(module, firstNew) ? stripStaleLayouts(module) : llvm::Error::success();
}

} // namespace weave::passes
