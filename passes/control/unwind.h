/// Ending an invocation early, which in WGSL only a return from the entry point does.
#pragma once

#include "ir/module.h"

#include <string_view>

namespace weave::passes::control {

/// Makes the invocation leave its entry point after each of `exits`, which are terminators that leave their function.
/// One in a callee first sets a private variable called `flag`, and every call on the way out is followed by
/// `if flag { return }`. Control flow is structured afterwards, even where the caller has left it broken.
llvm::Error unwindAfter(ir::Module& module, llvm::ArrayRef<ir::Inst*> exits, std::string_view flag);

/// Ends `block` with a return, of an undefined value if the function has a result.
ir::Inst& addReturn(ir::Module& module, ir::Block& block, ir::Loc loc);

/// Puts `if condition { return }` just after `condition`. Call `finishCutting` afterwards.
void returnIf(ir::Module& module, ir::Inst& condition);

/// A private bool that starts as false.
ir::Id addPrivateFlag(ir::Module& module, std::string_view name, ir::Loc loc);

/// Takes away the merge instructions, so that `structurize` draws the constructs anew.
void forgetStructure(ir::Module& module, ir::Function& function);

} // namespace weave::passes::control
