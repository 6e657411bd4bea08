#pragma once

#include "host/changes.h"
#include "ir/analysis/features.h"
#include "target/resources.h"

namespace weave::passes {

/// Whether `resource` is an array of images or samplers with a fixed length.
bool isFixedHandleArray(const ir::Module& module, const target::Resource& resource);

/// Leaves no such array, unless the target has them: each element that is used gets a variable and a binding. Where the
/// index is not constant, the instruction that uses the element is repeated for each.
///
///   textureLoad(maps[i], p, 0)   ->   switch i { case 0: textureLoad(maps_0, p, 0)
///                                                default: textureLoad(maps_1, p, 0) }
///
/// An index past the end picks the last element.
llvm::Error splitHandleArrays(ir::Module& module, const target::WgslOptions& options, host::HostChanges& host);

bool mayHaveHandleArrays(const ir::Features& features);

} // namespace weave::passes
