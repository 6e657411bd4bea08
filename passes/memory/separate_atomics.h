#pragma once

#include "ir/module.h"
#include "target/options.h"

namespace weave::passes {

/// Makes atomicity a property of a type, as WGSL has it. Afterwards each place that `target::AtomicMembers` names is an
/// integer under structs and arrays only, is reached by atomic instructions alone, and has the signedness that they
/// need. The structs around it are used for nothing else.
///
///   %n = OpAtomicIAdd %u32 %hits ...           %n = OpAtomicIAdd %u32 %hits ...
///   %v = OpLoad %Bin %bin                ->    %v = OpCompositeConstruct %Bin (OpAtomicLoad %hits) (OpLoad %weight)
///   %w = OpAtomicFAddEXT %f32 %sum ...         %w = OpFunctionCall %f32 %atomic_add_float ...
///
/// Atomic instructions on memory that no other invocation can write become plain ones. Run `legalizeBufferLayouts`
/// first.
llvm::Error separateAtomics(ir::Module& module, target::Target target);

/// Makes an array of each vector in workgroup memory that `findSharedComponentStores` names, in the same way.
/// `legalizeBufferLayouts` does that for buffers.
///
///   %tile = OpVariable %ptr_vec4 Workgroup   ->   %tile = OpVariable %ptr_array_4 Workgroup
llvm::Error separateComponents(ir::Module& module, target::Target target);

/// Whether there is such a vector.
bool hasComponentsToSeparate(const ir::Module& module);

} // namespace weave::passes
