#pragma once

#include "host/changes.h"
#include "ir/module.h"

namespace weave::passes {

/// Finds the render pipelines, and settles in `host.stages` how the WGSL declares each value between their stages: with
/// the larger component count, and with the fragment shader's interpolation and signedness. The module changes only
/// where one vertex shader feeds fragment shaders that disagree: it then gets an entry point for each.
///
///   out vec4 a;  flat in vec2 a;   ->   both are `@interpolate(flat) vec4<f32>`
llvm::Error fitStages(ir::Module& module, const target::WgslOptions& options, host::HostChanges& host);

/// Whether the module has both a vertex and a fragment shader, or a flag names a pipeline.
bool hasStagesToFit(const ir::Module& module, const target::WgslOptions& options);

} // namespace weave::passes
