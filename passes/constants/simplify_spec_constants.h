#pragma once

#include "ir/module.h"

namespace weave::passes {

/// Folds what depends on no SpecId, merges constants with the same SpecId, type and default, and takes operations on
/// composites apart. Each scalar then depends on just the SpecIds that can change it.
///
///   %v = OpSpecConstantComposite %v2uint %a %uint_7
///   %w = OpSpecConstantOp %v2uint IMul %v %twos     ->   %x = OpSpecConstantOp %uint IMul %a %uint_2
///                                                        %w = OpSpecConstantComposite %v2uint %x %uint_14
llvm::Error simplifySpecConstants(ir::Module& module);

} // namespace weave::passes
