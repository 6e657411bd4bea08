/// Removing what a step has left behind.
#pragma once

#include "passes/optimize/workspace.h"

namespace weave::passes::optimize {

/// Resolves every operand, and erases the values that nothing with an effect depends on.
void removeDeadValues(Workspace& workspace, ir::Function& function);

/// Erases the blocks that cannot be reached, or empties those that a merge instruction names, and drops the operands
/// of phis for edges that are gone.
void removeDeadBlocks(Workspace& workspace, ir::Function& function);

/// Whether the terminator of `source` has `target` among its targets.
bool branchesTo(const ir::Module& module, const ir::Block& source, const ir::Block& target);

/// Puts each of `added`, which is sorted by `Block::index`, after the block of the function that has its index.
void insertBlocks(ir::Function& function, llvm::ArrayRef<ir::Block*> added);

} // namespace weave::passes::optimize
