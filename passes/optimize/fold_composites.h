#pragma once

#include "ir/module.h"

namespace weave::passes::optimize {

/// Simplifies an OpCompositeExtract, OpCompositeInsert or OpCompositeConstruct by what its operands are made of.
/// Returns a value that can take its place, or else 0, in which case it may have been rewritten.
///
///   %s = OpCompositeConstruct %Pair %a %b
///   %x = OpCompositeExtract %u32 %s 1        ->    %b
ir::Id foldComposite(ir::Module& module, ir::Inst& inst);

} // namespace weave::passes::optimize
