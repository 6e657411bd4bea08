/// Turning locations into the instructions that mark them. This changes the binary writer's own copy of a module, which
/// no pass sees afterwards.
#pragma once

#include "ir/debug/records.h"

namespace weave::ir {

/// Removes the records, and moves the text of each DebugSource to an OpSource. The writer adds the OpLines.
void prepareOpLine(Module& module);

/// Puts rust-gpu's markers in the blocks, and SrcLoc decorations on functions and globals.
void emitRustGpu(Module& module);

/// Adds the records that the locations need, in the layout of `form`, and puts markers in the blocks.
///
/// With `handles`, the line of each DebugLine and DebugInlinedAt is the `handleLine` of its location.
void emitDebugInfo(Module& module, DebugForm form, bool handles);

/// Adds a DebugGlobalVariable, with its types, for each global variable that has a name.
void describeGlobals(RecordBuilder& records, Id unit, Id source);

/// A handle as a line number. Even `Loc::None` has one, so that what had no location differs from what is new.
constexpr uint32_t handleLine(Loc loc) { return word(loc) + 1; }
/// The file that such lines are in.
constexpr std::string_view kHandleFile = "<spirv-weave handles>";

} // namespace weave::ir
