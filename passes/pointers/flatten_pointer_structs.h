#pragma once

#include "ir/module.h"

namespace weave::passes {

/// Leaves only the pointers that both Vulkan without VariablePointers and WGSL allow: variables, access chains, copies,
/// and parameters that are given whole Function variables, no two the same. Images and samplers are treated as pointers
/// to their variables. No composite or variable holds either, and no function returns one. Physical addresses stay as
/// they are.
///
///   %s = OpCompositeConstruct %Slice %p %n
///   %q = OpCompositeExtract %ptr %s 0        ->   uses of %q become uses of %p
llvm::Error flattenPointerStructs(ir::Module& module);

/// Whether `flattenPointerStructs` has anything to do.
bool hasPointersToFlatten(const ir::Module& module);

} // namespace weave::passes
