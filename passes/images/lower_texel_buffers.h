#pragma once

#include "host/changes.h"
#include "ir/module.h"

namespace weave::passes {

/// Makes each texel buffer a storage buffer at the same binding, which holds the same bytes. The shader converts the
/// texels, whose format is the declared one or that of `--storage-format`. Past the end, a read gives zeros and a write
/// does nothing.
///
///   %t = OpImageFetch %v4f %weights %i   ->   %w = OpLoad %uint (OpAccessChain %weights %uint_0 %i)
///                                             %t = four times (float((%w >> 8 * channel) & 255) / 255)
///
/// Handles must be loaded from globals.
llvm::Error lowerTexelBuffers(ir::Module& module, const target::WgslOptions& options, host::HostChanges& host);

bool hasTexelBuffers(const ir::Module& module);

} // namespace weave::passes
