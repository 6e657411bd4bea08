/// rust-gpu's pre-link and post-merge dumps, which hold all of `core` and are not yet a shader.
#pragma once

#include "ir/module.h"

namespace weave::ir {

/// Whether it is a dump from before imports were resolved and storage classes inferred.
bool isEarlyDump(const Module& module);

/// Checks only what rewriting debug info relies on, which is all that may be done to such a dump: every id is defined,
/// types nest within the limit, and branches stay in their function.
///
/// Types need not fit and functions may recurse. rust-gpu leaves an ill-typed placeholder, a zombie, for each thing
/// that SPIR-V cannot say, and counts on its linker to remove it unused.
llvm::Error verifyEarlyDump(const Module& module);

} // namespace weave::ir
