#pragma once

#include "host/changes.h"
#include "ir/module.h"

namespace weave::passes {

/// Marks each resource that `--binding-type` names with that type, which its declaration and its layout then have. It
/// is an error if the shaders do more with the resource than the type allows.
///
///   --binding-type=0:1:storage   ->   OpDecorateString %input UserTypeGOOGLE "webgpu:storage"
llvm::Error setBindingTypes(ir::Module& module, const target::WgslOptions& options, const host::HostChanges& host);

} // namespace weave::passes
