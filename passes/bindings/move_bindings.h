#pragma once

#include "host/changes.h"
#include "ir/module.h"

namespace weave::passes {

/// Gives each resource the slot that `planBindings` has for it. The storage formats in `options` follow their images.
///
///   OpDecorate %lights Binding 2000   ->   OpDecorate %lights Binding 3
llvm::Error moveBindings(ir::Module& module, target::WgslOptions& options, host::HostChanges& host);

bool hasBindingsToMove(const host::HostChanges& host);

} // namespace weave::passes
