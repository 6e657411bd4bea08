#include "commands.h"

#include "files.h"

#include <new>

namespace weave::tool {
namespace {

ExitStatus printText(std::string_view text, Console& errors) {
  const OutputFile output{"-", text};
  const std::optional<Diagnostic> problem = writeFiles({&output, 1});
  if (problem)
    errors.print(*problem);
  return problem ? kFailed : kDone;
}

ExitStatus run(std::span<const std::string> arguments) {
  CommandLine line;
  const std::optional<Diagnostic> problem = parse(arguments, line);
  Console errors(Stream::Error, line);
  if (problem) {
    errors.print(*problem);
    return kWrongCommandLine;
  }
  switch (line.mode) {
  case Mode::Translate:
  case Mode::Link: return translate(line, errors);
  case Mode::Check: return check(line, errors);
  case Mode::Explain: return explain(line, errors);
  case Mode::Decode: return decode(line, errors);
  case Mode::Help: return printText(help(), errors);
  default: return printText("spirv-weave " + std::string(version()) + "\n", errors);
  }
}

} // namespace

ExitStatus runCommand(std::span<const std::string> arguments) {
  try {
    return run(arguments);
  } catch (const std::bad_alloc&) {
    system::print(Stream::Error, "error: out of memory\n");
    return kFailed;
  }
}

} // namespace weave::tool
