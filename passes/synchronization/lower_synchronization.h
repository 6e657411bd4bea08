#pragma once

#include "host/changes.h"
#include "ir/analysis/features.h"
#include "ir/module.h"
#include "target/options.h"

namespace weave::passes {

/// Leaves only the synchronization that WGSL has: relaxed atomics, and barriers at which a whole workgroup waits.
///
///   a fence                      stays, to become a barrier, in a compute shader where no invocation polls for
///                                another. Elsewhere it is removed, and the control barriers order its memory
///   a barrier of Subgroup scope  stays likewise. Where invocations poll it is `Difference::SubgroupBarrier`
///   acquire and release          are left for the writer to ignore
///   a volatile load, and a coherent one that polls
///                                become atomic loads. Where they cannot it is `Difference::Volatile`
///
/// Where a result depends on an order that is lost, it is an error without `Difference::MemoryOrder`. `signals.h` says
/// when that is. Run `flattenPointerStructs` first.
llvm::Error lowerSynchronization(ir::Module& module, const target::WgslOptions& options, const host::HostChanges& host);

/// False if all that the module has is relaxed atomics, or barriers for the workgroup.
bool hasSynchronizationToLower(const ir::Module& module, const ir::Features& features);

} // namespace weave::passes
