#pragma once

#include "host/entry_sites.h"
#include "host/interface.h"
#include "ir/diagnostic.h"

#include <llvm/ADT/ArrayRef.h>

namespace weave::host {

/// Fills in the `bindGroups` of each of the pipelines, from the bindings of its entry points. Where two stages do not
/// fit each other, the error is followed by a note at the other stage's place.
llvm::Error joinStages(Interface& interface, llvm::ArrayRef<EntrySites> sites);

/// For messages: "a read-only storage buffer", "a 2d depth texture".
std::string describe(const BindingLayout& layout);

} // namespace weave::host
