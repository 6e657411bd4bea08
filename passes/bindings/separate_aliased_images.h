#pragma once

#include "host/changes.h"
#include "ir/analysis/features.h"
#include "ir/module.h"

namespace weave::passes {

/// Leaves no entry point that uses two image or sampler variables with one binding. Those of one type become one
/// variable, and each other gets a binding of its own.
///
///   %a (2D) and %b (2D) at 0:0, %c (Cube) at 0:0   ->   %a at 0:0, %c at 0:1
llvm::Error separateAliasedImages(ir::Module& module, host::HostChanges& host);

/// Whether any two image or sampler variables have one binding.
bool hasAliasedImages(const ir::Module& module, const ir::Features& features);

} // namespace weave::passes
