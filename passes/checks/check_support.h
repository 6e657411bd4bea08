#pragma once

#include "host/changes.h"
#include "ir/module.h"

namespace weave::passes {

/// Reports everything in the module's stages, built-ins, resources and image instructions that the target cannot
/// express, each once for a source line and with what to do. It changes nothing but `module.warnings` and `host.notes`.
llvm::Error checkSupport(ir::Module& module, const target::WgslOptions& options, host::HostChanges& host);

} // namespace weave::passes
