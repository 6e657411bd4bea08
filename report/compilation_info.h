/// Finds WebGPU's `GPUCompilationMessage` objects in a log, as JSON or as a JavaScript console prints them:
///
///   {"type": "error", "message": "unresolved value 'x'", "lineNum": 214, "linePos": 8}
///   GPUCompilationMessage {message: 'unresolved value', type: 'error', lineNum: 214, linePos: 8}
#pragma once

#include "report/log_reader.h"

#include <optional>
#include <string_view>

namespace weave::report {

struct CompilationMessage {
  LogMessage message;
  /// The text on either side of the object.
  std::string_view before;
  std::string_view after;
};

/// The first one in `text` that has a line.
std::optional<CompilationMessage> findCompilationMessage(std::string_view text);

} // namespace weave::report
