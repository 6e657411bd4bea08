/// Removing debug records: those that passes left behind, or all of them.
#pragma once

#include "ir/module.h"

namespace weave::ir {

/// Moves a block's phis and variables in front of whatever stands among them.
void gatherPrologue(Block& block);

/// Settles the weak references. A record goes if something it names is gone or no longer dominates it, and so do the
/// records that name it in turn. Records that stand among variables or phis move after them.
void pruneRecords(Module& module);

/// Removes every record with the import of DebugInfo. Locations keep their scopes.
void removeRecords(Module& module);

/// Erases the imports that `matches`, all their instructions, and the extension if no NonSemantic set is left.
void removeExtendedSets(Module& module, llvm::function_ref<bool(const Inst& import)> matches);

/// Removes the strings and 32-bit constants that nothing uses, which is what lifted markers and removed records leave.
/// A string that names a file stays while a location lies in that file.
void removeUnusedDebugOperands(Module& module);

} // namespace weave::ir
