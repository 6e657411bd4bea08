/// `--check-recipe`: tests what the registry claims of each pass. A failure is a fault of ours, not of the input.
#pragma once

#include "pipeline/registry.h"

namespace weave::pipeline {

/// Checks that the module is well formed after `pass`, and that the analyses which it claims to preserve still ask for
/// every pass that fresh ones ask for.
llvm::Error checkAfterPass(const PassInfo& pass, const Invocation& call);

/// Runs `pass`, which a recipe has skipped, on a copy, and checks that it changes nothing that an entry point needs.
llvm::Error checkSkippedPass(const PassInfo& pass, const Invocation& call);

} // namespace weave::pipeline
