#pragma once

#include "passes/checks/support_check.h"

namespace weave::passes {

/// Checks an execution mode of `shader` that asks for what WGSL allows but does not promise, such as the handling of
/// subnormals. It is reported at the first instruction whose result it could change. False for any other mode.
bool checkPromise(SupportCheck& check, const ir::Function& shader, const ir::Inst& mode);

} // namespace weave::passes
