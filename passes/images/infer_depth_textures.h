#pragma once

#include "host/changes.h"
#include "ir/analysis/features.h"
#include "ir/module.h"

namespace weave::passes {

/// Makes an image's Depth operand say whether it is a WGSL depth texture: one that is compared with is, and one that is
/// declared as depth is unless it is used in a way that depth textures lack. Afterwards no sampler both compares and
/// samples. Where one variable would need both types, the second gets a binding of its own.
///
///   OpTypeImage %float 2D 2 0 0 1 Unknown, used by OpImageSampleDrefImplicitLod   ->   OpTypeImage %float 2D 1 ...
llvm::Error inferDepthTextures(ir::Module& module, const target::WgslOptions& options, host::HostChanges& host);

/// Whether any image type has the Depth operand 1.
bool mayHaveDepthTextures(const ir::Module& module, const ir::Features& features);

} // namespace weave::passes
