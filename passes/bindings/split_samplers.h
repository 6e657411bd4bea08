#pragma once

#include "host/changes.h"
#include "ir/module.h"

namespace weave::passes {

/// Splits each combined image sampler into an image, which keeps the binding, and a sampler at the slot that
/// `planBindings` set aside. Moves the samplers that share a binding with another resource, or that a flag places.
///
///   %si = OpLoad %sampled_image %albedo   ->   %i = OpLoad %image %albedo
///                                              %s = OpLoad %sampler %albedo_sampler
///                                              %si = OpSampledImage %sampled_image %i %s
llvm::Error splitSamplers(ir::Module& module, const target::WgslOptions& options, host::HostChanges& host);

/// Whether the plan gives a sampler a new slot.
bool hasSamplersToPlace(const host::HostChanges& host);

} // namespace weave::passes
