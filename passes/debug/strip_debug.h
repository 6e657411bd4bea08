/// Our own versions of two of spirv-opt's passes. They know about lifted locations, and need no valid module.
#pragma once

#include "ir/module.h"

namespace weave::passes {

/// Leaves no location, source text, name or debug record. The strings that an Abort or a DebugPrintf uses stay.
llvm::Error stripDebug(ir::Module& module);

/// Leaves no instruction of a NonSemantic set, no location that came from DebugInfo, and none of the decorations that
/// only serve reflection. Locations from OpLine and from rust-gpu's set stay.
llvm::Error stripNonSemantic(ir::Module& module);

/// Leaves no instruction of a NonSemantic set or of OpenCL.DebugInfo.100, with a warning if one is a DebugPrintf. All
/// locations stay.
llvm::Error removeNonSemanticInstructions(ir::Module& module);

/// Whether `removeNonSemanticInstructions` may find anything to remove.
bool importsDispensableSet(const ir::Module& module);

} // namespace weave::passes
