#pragma once

#include "ir/debug/frames.h"

#include <string>

namespace weave::passes {

/// The format string that reports an Abort in an entry point, laid out as rust-gpu's `debug-printf+backtrace` does it:
///
///   [Rust panicked at src/util.rs:11:5]
///    index out of bounds: the len is %u but the index is %u
///         in demo::at
///           called at src/lib.rs:12:13
///         by main_cs()
std::string panicText(const ir::Module& module, ir::Frames& frames, const ir::Inst& abort, std::string_view entryPoint);

} // namespace weave::passes
