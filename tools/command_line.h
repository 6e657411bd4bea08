#pragma once

#include "system.h"
#include "weave/weave.hpp"

#include <optional>
#include <span>
#include <string>
#include <vector>

namespace weave::tool {

enum ExitStatus : uint8_t { kDone, kFailed, kWrongCommandLine };

enum class Mode : uint8_t { Translate, Link, Check, Explain, Decode, Help, Version };

/// What the arguments say. Flags that are not the command's own are in `translator`.
struct CommandLine {
  Mode mode = Mode::Translate;
  Translator translator{system::lookUp};
  /// The arguments that are not flags.
  std::vector<std::string> operands;
  /// What `-Oconfig` has named.
  std::vector<std::string> flagFiles;
  /// For `check`: what follows `--`.
  std::vector<std::string> validator;
  std::string output;
  std::string outputFolder;
  /// Always set for `Mode::Translate` and `Mode::Link`.
  std::optional<Format> format;
  /// 0 means one for each processor.
  unsigned jobs = 0;
  /// Each is empty if the flag was given without a file.
  std::optional<std::string> sourceMap, reflection, html, typescript, rust;
  /// For `decode`.
  bool allRecords = false;
  bool json = false;
  /// Unset means that a terminal gets colour.
  std::optional<bool> color;
};

/// The first thing that is wrong with `arguments`, if any. `line` says how to print it in either case.
std::optional<Diagnostic> parse(std::span<const std::string> arguments, CommandLine& line);

/// The text of `--help`.
std::string help();

} // namespace weave::tool
