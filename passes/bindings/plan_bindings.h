#pragma once

#include "host/changes.h"
#include "ir/module.h"

namespace weave::passes {

/// Sets aside a slot for everything that WGSL binds and the module does not, in `host.plan`. The passes that add
/// bindings only look these up. It changes nothing in the module.
///
///   combined samplers at 0:0 and 0:1, push constants   ->   samplers at 0:2 and 0:3, push constants at 1:0
llvm::Error planBindings(ir::Module& module, const target::WgslOptions& options, host::HostChanges& host);

/// Takes down what an input binds before the passes that the flags name, so that a binding that they remove moves no
/// new one. It also makes a first plan, for a step of the recipe that is among those passes.
llvm::Error recordBindings(const ir::Module& module, const target::WgslOptions& options, host::HostChanges& host);

/// Fails if a resource has `slot`, which `flag` asks for.
llvm::Error expectFreeSlot(const ir::Module& module, target::BindingSlot slot, std::string_view flag);

} // namespace weave::passes
