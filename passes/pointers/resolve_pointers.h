#pragma once

#include "ir/module.h"

namespace weave::passes {

/// Leaves each pointer a variable, a parameter, or an access chain or a copy of one, and each handle a load through
/// such a pointer. What was chosen at run time travels as `Coordinates`, and each use of it branches on the tag.
///
///   %p = OpSelect %ptr %c %a_i %b_j     ->   %tag = OpSelect %uint %c %uint_0 %uint_1
///   OpStore %p %x                            %index = OpSelect %uint %c %i %j
///                                            if (%tag == 0) a[%index] = %x else b[%index] = %x
///
/// There may be no bundles, no function may return a reference or take a pointer to one, and only entry points may use
/// Private variables that hold references.
llvm::Error resolvePointers(ir::Module& module);

} // namespace weave::passes
