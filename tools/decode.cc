#include "commands.h"
#include "files.h"
#include "weave/log.hpp"

namespace weave::tool {

ExitStatus decode(const CommandLine& line, Console& errors) {
  std::string reflection, buffer;
  std::optional<Diagnostic> problem = readFile(line.operands[0], reflection);
  if (!problem)
    problem = readFile(line.operands[1], buffer);
  const Log log = problem ? Log{.error = problem} : decodeLog(reflection, buffer);
  if (log.error) {
    errors.print(*log.error);
    return kFailed;
  }
  if (log.records.empty())
    errors.print({.severity = Severity::Note, .message = "the log is empty: nothing has panicked or printed"});

  Console output(Stream::Output, line);
  output.write(render(log, line.json ? LogStyle::Json : line.allRecords ? LogStyle::All : LogStyle::Summary));
  if (output.failed())
    errors.print({.message = "cannot write to standard output"});
  return output.failed() ? kFailed : kDone;
}

} // namespace weave::tool
