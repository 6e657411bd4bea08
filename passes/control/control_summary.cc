#include "passes/control/control_summary.h"

#include "passes/control/group_exits.h"
#include "passes/control/limit_nesting.h"

namespace weave::passes {

ControlSummary::ControlSummary(const ir::Module& module) {
  for (const ir::Function* function : module.functions) {
    if (function->blocks.size() < 2)
      continue;
    const ir::Constructs constructs(module, *function);
    structuredness = std::max(structuredness, constructs.structuredness());
    if (constructs.structuredness() > ir::Structuredness::Valid)
      continue;
    nestsTooDeeply = nestsTooDeeply || constructs.nestsDeeperThan(kNestingLimit);
    hasTooManyExits = hasTooManyExits || constructs.exitsNestDeeperThan(kExitLimit);
  }
}

} // namespace weave::passes
