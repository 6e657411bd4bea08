#pragma once

#include "ir/module.h"

namespace weave::passes {

/// Repairs the small breaches of Vulkan's rules that rust-gpu commits, none of which bears on what the shader computes:
///
/// - memory semantics that name storage classes and no ordering, or the reverse, or SequentiallyConsistent. No ordering
///   is ever lost: one that names no storage class gets them all;
/// - a missing Flat on an integer or f64 input of a fragment shader, and a missing Patch on the tessellation levels;
/// - NonUniform without its capability, and scalar types without theirs;
/// - the UserTypeGOOGLE decorations that its linker keeps notes in;
/// - entry-point interfaces that are incomplete, or list more than the version allows.
///
/// A subpass read at a coordinate other than (0, 0) cannot be repaired, and is an error.
llvm::Error meetVulkanRules(ir::Module& module);

/// Removes Int8, Int16, Int64, Float16 and Float64 where no type needs them. A dump declares them all.
void removeUnusedTypeCapabilities(ir::Module& module);

} // namespace weave::passes
