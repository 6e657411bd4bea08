#pragma once

#include "ir/analysis/features.h"
#include "ir/module.h"

namespace weave::passes {

/// Puts every barrier of a compute shader in control flow that WGSL's analysis finds uniform. An invocation that has
/// returned, or taken another branch, still reaches each barrier and does nothing else. A loop with a barrier runs
/// until every invocation has left it, which a uniform count tells (see trips/trip_counts.h), or else a vote. A
/// function that is called on the way gets a parameter `active`.
///
///   if i >= n { return }              if i >= n { resume_at = 3 } else { A }
///   A                         ->      barrier
///   barrier                           if resume_at <= 2 { B }
///   B
llvm::Error makeBarriersUniform(ir::Module& module);

/// Whether there is a control barrier or a memory barrier.
bool hasBarriers(const ir::Features& features);

} // namespace weave::passes
