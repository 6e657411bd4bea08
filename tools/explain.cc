#include "commands.h"
#include "files.h"

#include <llvm/ADT/StringExtras.h>
#include <llvm/ADT/StringRef.h>
#include <llvm/Support/Path.h>

#include <utility>

namespace weave::tool {
namespace {

/// `[FILE:]LINE[:COLUMN]`, as compilers and editors write it.
struct WgslPlace {
  llvm::StringRef file;
  uint32_t line = 0;
  uint32_t column = 0;
};

/// From the right, since a path may hold colons.
std::optional<WgslPlace> parsePlace(llvm::StringRef text) {
  text.consume_back(":");
  WgslPlace place;
  for (uint32_t number = 0; !place.column && !text.empty();) {
    const size_t start = text.rfind(':') + 1;
    if (!llvm::to_integer(text.substr(start), number, 10))
      break;
    if (number == 0)
      return std::nullopt;
    place.column = std::exchange(place.line, number);
    text = text.take_front(start ? start - 1 : 0);
  }
  place.file = text;
  return place.line ? std::optional(place) : std::nullopt;
}

bool isWgslFile(llvm::StringRef path) { return llvm::sys::path::extension(path).equals_insensitive(".wgsl"); }

} // namespace

ExitStatus explain(const CommandLine& line, Console& errors) {
  std::string path = line.operands.front();
  std::optional<WgslPlace> position = parsePlace(line.operands.back());
  if (line.operands.size() > 1 && !position) {
    errors.print({.message = "`" + line.operands[1] + "` is not a position",
                  .help = "write LINE, LINE:COLUMN or FILE:LINE:COLUMN, with numbers from 1"});
    return kWrongCommandLine;
  }
  if (line.operands.size() == 1 && position && isWgslFile(position->file))
    path = position->file.str();
  else if (line.operands.size() == 1)
    position.reset();
  // A WGSL file stands for the map that `--source-map` puts beside it.
  if (isWgslFile(path))
    path += ".map";
  const bool readsLog = !position;
  if (readsLog && path == "-") {
    errors.print({.message = "the map and the log cannot both come from standard input"});
    return kWrongCommandLine;
  }

  std::string map, log;
  std::optional<Diagnostic> problem = readFile(path, map);
  if (!problem && readsLog) {
    if (system::isTerminal(Stream::Input))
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
