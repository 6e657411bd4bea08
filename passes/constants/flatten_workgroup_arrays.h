#pragma once

#include "ir/analysis/features.h"
#include "ir/module.h"

namespace weave::passes {

/// Makes one array of a workgroup variable's nested arrays if an inner length can be specialized, since WGSL lets only
/// the outermost be overridden. A variable stays as it is if a whole row of it is loaded, stored or passed on.
///
///   tile: [[f32; N]; M], tile[y][x]     ->   tile: [f32; M * N], tile[y * N + x]
llvm::Error flattenWorkgroupArrays(ir::Module& module);

/// Whether a workgroup variable has such a length.
bool hasNestedWorkgroupArrays(const ir::Module& module, const ir::Features& features);

} // namespace weave::passes
