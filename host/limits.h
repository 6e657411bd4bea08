#pragma once

#include "host/entry_sites.h"
#include "host/interface.h"
#include "ir/diagnostic.h"

#include <llvm/ADT/ArrayRef.h>

namespace weave::host {

/// Fills in `interface.limits`. The result has a warning for each default that an entry point passes, at the place that
/// passes it.
std::vector<ir::Diagnostic> findLimits(Interface& interface, llvm::ArrayRef<EntrySites> sites);

} // namespace weave::host
