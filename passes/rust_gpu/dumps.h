/// What is particular to the modules that rust-gpu's linker dumps.
#pragma once

#include "ir/module.h"
#include "ir/verify/early_dump.h"

namespace weave::passes {

/// An error that names the dump to use, if `module` is an early one.
llvm::Error refuseEarlyDump(const ir::Module& module);

/// A zombie is an error that rust-gpu has put off until it knows that the code is needed. Each one that an entry point
/// needs is reported at its location. The others lose their decoration, and dead code is removed with them.
///
///   OpDecorateString %p UserTypeGOOGLE "Zcannot cast between pointer types"
llvm::Error resolveZombies(ir::Module& module);

/// Whether the module imports rust-gpu's custom set, as only its linker dumps do.
bool isDump(const ir::Module& module);

} // namespace weave::passes
