#pragma once

#include "ir/host_interface.h"
#include "ir/module.h"

namespace weave::passes {

/// Makes atomicity a property of a type, as WGSL has it. Afterwards each place that `ir::AtomicPlaces` names is an
/// integer under structs and arrays only, is reached by atomic instructions alone, and has the signedness that they
/// need. The structs around it are used for nothing else.
///
///   %n = OpAtomicIAdd %u32 %hits ...           %n = OpAtomicIAdd %u32 %hits ...
///   %v = OpLoad %Bin %bin                ->    %v = OpCompositeConstruct %Bin (OpAtomicLoad %hits) (OpLoad %weight)
///   %w = OpAtomicFAddEXT %f32 %sum ...         %w = OpFunctionCall %f32 %atomic_add_float ...
///
/// Atomic instructions on memory that no other invocation can write become plain ones. Run `fixBufferLayouts` first.
llvm::Error separateAtomics(ir::Module& module, ir::WgslTarget target);

} // namespace weave::passes
