#pragma once

#include "passes/optimize/workspace.h"

namespace weave::passes::optimize {

/// Makes the test on a loop's back edge a `break` at the end of its body, if the loop has another exit too. The other
/// may then be the condition of a `for`, and this one can be threaded.
///
///   loop { if i >= n { break } A; continuing { break if c } }    ->    loop { if i >= n { break } A; if c { break } }
bool moveLatchExits(Workspace& workspace, ir::Function& function);

} // namespace weave::passes::optimize
