#pragma once

#include "ir/module.h"
#include "target/options.h"

namespace weave::passes {

/// Leaves one constant for each SpecId, of a type that a WGSL override can have, and computes the others from it. Array
/// lengths and workgroup sizes are computed in 32 bits, and no variable starts with a specialization constant. It
/// expects what `freezeSpecConstants` leaves, and `lowerSpecConstantOps` must follow.
///
///   %a = OpSpecConstant %uchar 7   ; SpecId 3     ->   %o = OpSpecConstant %uint 7   ; SpecId 3
///                                                      %a = OpSpecConstantOp %uchar UConvert %o
///
/// A 64-bit integer gets a second constant for its high word, as `target/overrides.h` numbers it. Constants in use that
/// share a SpecId but not their default are an error without `Difference::SharedSpecId`.
llvm::Error makeOverrides(ir::Module& module, const target::WgslOptions& options);

} // namespace weave::passes
