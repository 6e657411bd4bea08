/// The format string of the DebugPrintf that reports a panic, laid out as rust-gpu's `debug-printf+backtrace` does it:
///
///   [Rust panicked at src/util.rs:11:5]
///    index out of bounds: the len is %u but the index is %u
///         in demo::at
///           called at src/lib.rs:12:13
///         by main_cs()
#pragma once

#include "host/log_table.h"
#include "ir/debug/frames.h"

#include <string>

namespace weave::passes {

/// The most frames in a panic's text. A longer backtrace keeps its innermost ones.
constexpr size_t kMaxPanicFrames = 100;

/// The text for one of rust-gpu's Aborts in an entry point.
std::string panicText(const ir::Module& module, ir::Frames& frames, const ir::Inst& abort, std::string_view entryPoint);

struct ParsedPanic {
  /// Otherwise it is an abort.
  bool isPanic = true;
  /// The message alone.
  std::string format;
  std::vector<host::LogFrame> frames;
};

/// None if `text` is some other format string. The inputs that rust-gpu may list after the entry point are left out.
std::optional<ParsedPanic> parsePanicText(std::string_view text);

} // namespace weave::passes
