#pragma once

#include "ir/analysis/features.h"
#include "ir/module.h"

namespace weave::passes {

/// Leaves only the ray queries that wgpu's WGSL has. Each is a local variable that only its own function uses, which
/// may take inlining. What wgpu cannot ask a query is kept in variables beside it: the ray itself, and until the
/// traversal has ended, the intersection that the shader has committed.
///
///   OpRayQueryInitializeKHR %q %scene %flags %mask %origin ...   ->   the same, and  ray_origin = origin
///   %o = OpRayQueryGetWorldRayOriginKHR %vec3 %q                 ->   %o = ray_origin
llvm::Error lowerRayQueries(ir::Module& module);

/// Whether the module declares their type.
bool hasRayQueries(const ir::Features& features);

} // namespace weave::passes
