#pragma once

#include "ir/module.h"

namespace weave::passes {

/// Chooses the form in which locations will be written, with byte columns from 1. The locations themselves are not
/// touched, so this may come anywhere among the passes.
///
///   %d = OpExtInst %void %rust 0 %file %u8 %u8 %u4 %u44    ->    OpLine %file 8 5
///
/// A live zombie is an error, except in a dump from before dead code was removed, which keeps its zombies.
llvm::Error lowerDebugInfo(ir::Module& module, ir::DebugForm form);

/// For just before SPIR-V is written: warns if the module has left rust-gpu's form and still holds an Abort.
void warnAboutAborts(ir::Module& module);

} // namespace weave::passes
