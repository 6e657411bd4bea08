#pragma once

#include "host/changes.h"
#include "ir/module.h"

namespace weave::passes {

/// Sets aside a slot for everything that WGSL binds and the module does not, in `host.plan`. It changes nothing in the
/// module, and does nothing if there is a plan already.
///
///   combined samplers at 0:0 and 0:1, push constants   ->   samplers at 0:2 and 0:3, push constants at 1:0
void planBindings(const ir::Module& module, const target::WgslOptions& options, host::HostChanges& host);

/// Sets aside the binding after the highest of `group`.
target::BindingSlot takeNextSlot(host::BindingPlan& plan, uint32_t group);

/// Fails if a resource has `slot`, which `flag` asks for.
llvm::Error expectFreeSlot(const ir::Module& module, target::BindingSlot slot, std::string_view flag);

} // namespace weave::passes
