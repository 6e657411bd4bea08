#pragma once

#include "host/changes.h"
#include "ir/module.h"

namespace weave::passes {

/// Computes the built-in inputs that WGSL lacks. Each becomes a private variable that the entry points fill first:
/// BaseVertex, BaseInstance and DrawIndex from a new uniform buffer (or with 0, if the options say so), the subgroup
/// masks from the invocation's index, PointCoord with the centre of the point, and DeviceIndex with 0.
///
///   %base = OpVariable %ptr Input (BaseVertex)   ->   %base = OpVariable %ptr Private
///                                                     base = draw_parameters.base_vertex
llvm::Error lowerBuiltIns(ir::Module& module, host::HostChanges& host);

/// Whether the module declares such an input.
bool hasComputedBuiltIns(const ir::Module& module);

/// The one Input variable for `builtIn`, which is added with `type` if there is none. Several become one. Call
/// `completeInterfaces` after using it.
ir::Id builtInInput(ir::Module& module, spv::BuiltIn builtIn, ir::Id type, std::string_view name);

} // namespace weave::passes
