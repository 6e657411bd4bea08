/// Cutting and copying blocks without breaking the structured rules.
#pragma once

#include "ir/module.h"
#include "passes/support/budget.h"

#include <llvm/ADT/DenseMap.h>

namespace weave::passes {

/// A new empty block, last in `function` until `ir::sortBlocks` puts it in its place.
ir::Block& appendBlock(ir::Module& module, ir::Function& function);

/// Cuts the block of `inst` just before it, so that control flow can go between the halves. Returns the first half,
/// which has no terminator. Cutting a block at several places takes linear time if the last place comes first.
ir::Block& cutBefore(ir::Module& module, ir::Inst& inst);

/// Repairs what cutting can break: sorts the blocks, and repeats each OpSampledImage in the blocks that use it.
void finishCutting(ir::Module& module, ir::Function& function);

using IdMap = llvm::DenseMap<ir::Id, ir::Id>;

/// Appends a copy of the blocks of `from`, with names and decorations, to those of `into`. `ids` says what the
/// parameters become, and receives the new id of everything else.
llvm::Error copyBody(ir::Module& module, const ir::Function& from, ir::Function& into, IdMap& ids, Budget& budget);

/// Whether `inst` is the debug record that ties a function to its source.
bool isFunctionDefinitionRecord(const ir::Module& module, const ir::Inst& inst);

} // namespace weave::passes
