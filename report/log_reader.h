/// Finds the messages of WGSL compilers in a log. There are three shapes:
///
///   error: MESSAGE                                      naga, wgpu and Firefox, whatever they draw with
///     ┌─ NAME:LINE:COLUMN
///
///   NAME:LINE:COLUMN error: MESSAGE                     Tint, Dawn and Chrome
///
///   {"message": ..., "lineNum": ..., "linePos": ...}    any browser's `getCompilationInfo()`
#pragma once

#include "weave/diagnostic.hpp"

namespace weave::report {

/// A place in the WGSL. Lines and columns start at 1.
struct WgslPosition {
  uint32_t line = 0;
  uint32_t column = 0;
};

struct LogMessage {
  Severity severity = Severity::Error;
  std::string text;
  std::vector<std::string> notes;
  /// What the compiler calls the shader. May be empty.
  std::string shader;
  /// The places that it marks, the most telling first. Never empty.
  std::vector<WgslPosition> positions;
};

/// `bytes` may be coloured, and in any encoding that `ir::decodeText` reads.
std::vector<LogMessage> readLog(std::string_view bytes);

} // namespace weave::report
