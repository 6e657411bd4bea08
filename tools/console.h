#pragma once

#include "command_line.h"

#include <string_view>

namespace weave::tool {

/// Prints diagnostics to one of the standard streams, in the style that the command line asks for.
class Console {
public:
  Console(Stream stream, const CommandLine& line);

  void print(const Diagnostic& diagnostic);
  void print(std::span<const Diagnostic> diagnostics);
  void write(std::string_view text);

  /// On a terminal, shows a line that the next output replaces.
  void showProgress(size_t done, size_t total);
  void clearProgress();

  /// Whether something could not be written, as to a closed pipe.
  bool failed() const { return failed_; }

private:
  Stream stream_;
  MessageStyle style_ = MessageStyle::Plain;
  bool isTerminal_;
  bool printedOne_ = false;
  bool showsProgress_ = false;
  bool failed_ = false;
};

} // namespace weave::tool
