#pragma once

#include "ir/module.h"

namespace weave::passes {

/// Takes apart each bundle, which is a composite that holds a reference. A value or a parameter becomes one value for
/// each leaf: a reference, or a largest part without one. A variable becomes one variable for each leaf, with the
/// arrays around the leaf kept so that they can still be indexed, and a pointer into it becomes one pointer for each.
///
///   %v = OpVariable [{ptr, len}; 3]     ->   %v0 = OpVariable [ptr; 3]
///                                            %v1 = OpVariable [len; 3]
///
/// No function may return a bundle, and no variable that holds a reference may have an initializer.
llvm::Error splitBundles(ir::Module& module);

} // namespace weave::passes
