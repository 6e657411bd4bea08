#pragma once

#include "ir/analysis/features.h"
#include "ir/module.h"
#include "target/target.h"

namespace weave::passes {

/// Makes an array of words of each Workgroup, Private or Function variable with narrow integers or bools that would
/// pass a limit on memory if each of those took 32 bits. A workgroup array whose length is an override might, and so is
/// always packed. Narrow stores become atomic, as in a buffer, so run `separateAtomics` afterwards.
///
///   var<workgroup> tile: array<u8, 9000>   ->   var<workgroup> tile: array<u32, 2250>
llvm::Error packNarrowMemory(ir::Module& module, target::Target target);

/// Whether there is such a variable.
bool hasNarrowMemoryToPack(const ir::Module& module, const ir::Features& features, target::Target target);

} // namespace weave::passes
