/// Carrying locations through a tool that knows only OpLine and DebugInfo.100, as spirv-opt does.
///
/// Each span travels as its handle, in the line of a marker into a private file, so that ends and columns come back.
/// In a block that marker is a DebugLine: spirv-opt drops the DebugScope of a block that opens with an OpLine.
/// Scopes and calls travel as real DebugScope and DebugInlinedAt, temporary ones if the module has no records. The
/// tool's inliner extends those chains, and takes the line of each new link from the call: that line is again a handle.
#pragma once

#include "ir/module.h"

namespace weave::ir {

/// A module without locations is written as it is.
llvm::Expected<std::vector<uint32_t>> writeWithHandles(const Module& module);

/// Replaces the instructions of `module` by `words`, which the tool made from `writeWithHandles(module)`. An
/// instruction that the tool made without a location takes that of a user, an operand or a neighbour. On failure
/// `module` is intact.
llvm::Error reloadWithHandles(std::vector<uint32_t> words, Module& module);

} // namespace weave::ir
