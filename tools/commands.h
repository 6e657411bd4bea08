/// The things that the command does. Each prints its problems to `errors`.
#pragma once

#include "console.h"

namespace weave::tool {

/// The whole command, given the arguments after its name.
ExitStatus runCommand(std::span<const std::string> arguments);

ExitStatus translate(const CommandLine& line, Console& errors);
ExitStatus check(const CommandLine& line, Console& errors);
ExitStatus explain(const CommandLine& line, Console& errors);
ExitStatus decode(const CommandLine& line, Console& errors);

/// Reads the files at `paths`, and links them, or else translates the only one.
Result runOnFiles(const CommandLine& line, std::span<const std::string> paths, bool links, Request request);

} // namespace weave::tool
