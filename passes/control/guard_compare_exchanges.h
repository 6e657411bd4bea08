#pragma once

#include "ir/analysis/features.h"
#include "ir/module.h"

namespace weave::passes {

/// Keeps helper invocations away from each compare-exchange of a fragment shader. WGSL has only the weak one, which is
/// retried until it succeeds or sees another value, and in a helper invocation it may do neither. Those get the
/// comparator, which also ends any loop that retries. An invocation is a helper if it covers no sample, or has
/// discarded.
///
///   %old = OpAtomicCompareExchange ... %new %expected   ->   old = expected; if !is_helper { old = ... }
llvm::Error guardCompareExchanges(ir::Module& module);

/// Whether the module has a compare-exchange and a fragment shader.
bool mayCompareExchangeInHelper(const ir::Module& module, const ir::Features& features);

} // namespace weave::passes
