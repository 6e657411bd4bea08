/// The things that the command does. Each prints its problems to `errors`.
#pragma once

#include "console.h"

namespace weave::tool {

ExitStatus translate(const CommandLine& line, Console& errors);
ExitStatus check(const CommandLine& line, Console& errors);
ExitStatus explain(const CommandLine& line, Console& errors);
ExitStatus decode(const CommandLine& line, Console& errors);

} // namespace weave::tool
