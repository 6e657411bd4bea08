#pragma once

#include "host/changes.h"
#include "ir/analysis/variable_uses.h"
#include "ir/images.h"
#include "ir/module.h"

namespace weave::passes {

/// Gives each image a type that WGSL has:
///
///   a storage image without a format                ->   the format from the options, or else a sampled image
///   a subpass input                                 ->   a 2D image, fetched at FragCoord
///   a cube storage image                            ->   a 2D array with a layer for each face
///   a 1D array; a 1D image whose levels are used,
///   or that is sampled with an offset or compared   ->   a 2D image with one row
///   integers read with SignExtend or ZeroExtend     ->   an image of that signedness
llvm::Error legalizeImageTypes(ir::Module& module, const target::WgslOptions& options, host::HostChanges& host);

/// Whether the module has an image type that the pass might change.
bool hasImageTypesToLegalize(const ir::Module& module);

/// The format that the options give to a storage image without one, or Unknown.
spv::ImageFormat requestedFormat(const ir::Module& module, const target::WgslOptions& options,
                                 const ir::ImageType& image, std::optional<target::BindingSlot> slot);

/// Whether a storage image with this `use` can be a sampled texture, which takes every format.
bool needsNoFormat(const ir::Module& module, const ir::ImageType& image, const ir::VariableUse& use);

} // namespace weave::passes
