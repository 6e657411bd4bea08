#pragma once

#include "ir/analysis/features.h"
#include "ir/module.h"
#include "target/options.h"

namespace weave::passes {

/// Rewrites the image instructions that WGSL's texture functions lack:
///
///   a projective sample                      ->   a division
///   an offset on a fetch, a read or a write  ->   an addition
///   a gather with a variable or large offset ->   a gather at a moved coordinate; four for ConstOffsets
///   a sample of an integer image             ->   gathers from level 0
///   MinLod, OpImageQueryLod                  ->   the level of detail, from the coordinate's derivatives
///
/// A shader cannot see a sampler's settings. So OpImageQueryLod is an error without `Difference::QueryLod`, and an
/// integer sample that may read another level than 0 is one without `Difference::IntegerTextureLevel`.
llvm::Error lowerImageOperations(ir::Module& module, const target::WgslOptions& options);

/// Whether the module has such an instruction.
bool hasImageOperationsToLower(const ir::Module& module, const ir::Features& features);

} // namespace weave::passes
