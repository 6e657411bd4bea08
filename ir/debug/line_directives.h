#pragma once

#include "ir/locations.h"

namespace weave::ir {

/// Rearranges the texts that hold `#line` directives, so that line N of a file's text is the one that its locations
/// call line N. The directives go. Where two lines have one number the later wins, as a user's code follows a prelude.
///
///   // OpModuleProcessed client vulkan100
///   #line 1                                 ->   #version 460
///   #version 460
///
/// Lines that a directive gives to another file become that file's text, if it has none of its own.
void followLineDirectives(Locations& locations);

} // namespace weave::ir
