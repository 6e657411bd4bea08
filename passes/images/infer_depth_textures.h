#pragma once

#include "host/changes.h"
#include "ir/analysis/features.h"
#include "ir/module.h"

namespace weave::passes {

/// Makes an image's Depth operand say whether a depth format may be bound to it, which WebGPU never filters. That holds
/// for an image that is compared with, which the writer declares as a depth texture, and for one that is declared with
/// depth and read for its first channel alone. Afterwards no sampler both compares and samples, and no image that is
/// compared with is sampled with a bias or gradients: a second variable, with a binding of its own, takes those uses.
///
///   OpTypeImage %float 2D 2 0 0 1 Unknown, used by OpImageSampleDrefImplicitLod   ->   OpTypeImage %float 2D 1 ...
llvm::Error inferDepthTextures(ir::Module& module, const target::WgslOptions& options, host::HostChanges& host);

/// Whether anything compares with an image, or an image type or a flag could ask for a depth texture.
bool mayHaveDepthTextures(const ir::Module& module, const ir::Features& features, const target::WgslOptions& options,
                          const host::HostChanges& host);

} // namespace weave::passes
