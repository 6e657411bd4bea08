#include "passes/control/structurize.h"

#include "ir/analysis/constructs.h"
#include "ir/decorations.h"
#include "ir/types.h"
#include "passes/control/limit_nesting.h"
#include "passes/control/tree/tree.h"
#include "passes/memory/strip_stale_layouts.h"

namespace weave::passes {
namespace {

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
    const ir::Structuredness structuredness = ir::Constructs(module, *function).structuredness();
    if (structuredness <= ir::Structuredness::Valid)
      continue;
    control::Tree tree(module, *function);
    if (llvm::Error failure = tree.build(structuredness))
      return failure;
    tree.finish();
    if (llvm::Error failure = limitNestingIn(module, *function))
      return failure;
  }
  return addedLaidOutVariable(module, firstNew) ? stripStaleLayouts(module) : llvm::Error::success();
}

bool isUnstructured(const ControlSummary& control) { return control.structuredness > ir::Structuredness::Valid; }

} // namespace weave::passes
