#pragma once

#include "ir/module.h"

namespace weave::ir {

/// Does the housekeeping that every pass would otherwise end with: puts each global after those it refers to, and takes
/// erased ids out of entry-point interfaces and execution modes. The pass manager calls it after each pass.
void normalize(Module& module);

/// Makes one of each set of equal types that SPIR-V does not allow to repeat (all but arrays, structs and pointers),
/// and of equal pointer types without decorations. For a pass that changes types in place. Also sorts the globals.
void mergeDuplicateTypes(Module& module);

} // namespace weave::ir
