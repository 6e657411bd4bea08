#pragma once

#include "ir/spirv.h"

namespace weave::ir {

/// For a module whose version is not known: 1.3, or the lowest later version that has in its core all that the module
/// uses without an extension.
uint32_t inferVersion(Words binary);

} // namespace weave::ir
