#include "commands.h"
#include "files.h"

#include <llvm/ADT/StringRef.h>

#include <unistd.h>

namespace weave::tool {
namespace {

struct Position {
  uint32_t line = 0;
  uint32_t column = 0;
};

std::optional<Position> parsePosition(llvm::StringRef text) {
  const auto [line, column] = text.split(':');
  Position position;
  if (line.getAsInteger(10, position.line) || position.line == 0 ||
      (line != text && (column.getAsInteger(10, position.column) || position.column == 0)))
    return std::nullopt;
  return position;
}

} // namespace

ExitStatus explain(const CommandLine& line, Console& errors) {
  const std::string& path = line.operands.front();
  const bool readsLog = line.operands.size() == 1;
  const std::optional<Position> position = readsLog ? Position() : parsePosition(line.operands[1]);
  if (!position) {
    errors.print(
        {.message = "`" + line.operands[1] + "` is not a position", .help = "write LINE or LINE:COLUMN, both from 1"});
    return kWrongCommandLine;
  }
  if (readsLog && path == "-") {
    errors.print({.message = "the map and the log cannot both come from standard input"});
    return kWrongCommandLine;
  }

  std::string map, log;
  std::optional<Diagnostic> problem = readFile(path, map);
  if (!problem && readsLog) {
    if (isatty(STDIN_FILENO))
      errors.print({.severity = Severity::Note, .message = "paste the log, then press Ctrl-D"});
    problem = readFile("-", log);
  }
  if (problem) {
    errors.print(*problem);
    return kFailed;
  }

  const Result result =
      readsLog ? line.translator.explain(map, log) : line.translator.explain(map, position->line, position->column);
  Console output(Stream::Output, line);
  (result.ok ? output : errors).print(result.diagnostics);
  if (output.failed())
    errors.print({.message = "cannot write to standard output"});
  return result.ok && !output.failed() ? kDone : kFailed;
}

} // namespace weave::tool
