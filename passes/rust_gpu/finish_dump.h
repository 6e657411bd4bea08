/// The steps of `--legalize-rust-gpu` that only a linker dump needs.
#pragma once

#include "ir/module.h"

namespace weave::passes {

/// If locations would be written in rust-gpu's custom set, has them written as OpLine.
llvm::Error lowerCustomDebugInfo(ir::Module& module);

/// Removes a dump's dead code, its capabilities for scalar types that are not used, and its import of the custom set.
/// A shipped module keeps what it does not use, since its host may bind it.
llvm::Error trimDump(ir::Module& module);

} // namespace weave::passes
