#include "commands.h"
#include "files.h"

#include <llvm/ADT/STLExtras.h>
#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/Path.h>

namespace weave::tool {
namespace {

bool isError(const Diagnostic& diagnostic) { return diagnostic.severity == Severity::Error; }

/// `command` with `file` in place of each `{}`, or at its end.
std::vector<std::string> withFile(std::vector<std::string> command, const std::string& file) {
  bool placed = false;
  for (std::string& argument : llvm::drop_begin(command)) {
    for (size_t at = argument.find("{}"); at != std::string::npos; at = argument.find("{}", at + file.size())) {
      argument.replace(at, 2, file);
      placed = true;
    }
  }
  if (!placed)
    command.push_back(file);
  return command;
}

/// Runs `program` on the WGSL, and returns what it says in terms of the source.
std::vector<Diagnostic> consult(const std::string& program, const CommandLine& line, const Result& translation,
                                const std::string& fileName) {
  const system::Verdict verdict = system::runOnFile(
      program, {fileName, translation.text}, [&](const std::string& path) { return withFile(line.validator, path); });
  if (!verdict.problem.empty())
    return {{.message = verdict.problem}};

  Result explained = line.translator.explain(translation.sourceMap, verdict.log);
  std::vector<Diagnostic> diagnostics = explained.ok ? std::move(explained.diagnostics) : std::vector<Diagnostic>();
  if (verdict.status != 0 && llvm::none_of(diagnostics, isError)) {
    diagnostics.push_back(
        {.message = "`" + line.validator.front() + "` failed" +
                    (verdict.status > 0 ? " with exit status " + std::to_string(verdict.status) : "")});
    if (const llvm::StringRef said = llvm::StringRef(verdict.log).trim(); !said.empty())
      diagnostics.back().notes.push_back(said.str());
  }
  return diagnostics;
}

} // namespace

ExitStatus check(const CommandLine& line, Console& errors) {
  std::string program;
  if (!line.validator.empty()) {
    const std::string& name = line.validator.front();
    program = system::findProgram(name);
    if (program.empty()) {
      errors.print({.message = "cannot find the program `" + name + "`",
                    .help = "no shell runs it: give the program and each argument as words of their own"});
      return kWrongCommandLine;
    }
  }

  const std::string& input = line.operands.front();
  const bool links = line.operands.size() > 1;
  const std::string fileName = (input == "-" || links ? "shader" : llvm::sys::path::stem(input).str()) + ".wgsl";
  Result result = runOnFiles(
      line, line.operands, links,
      {.sourceMap = !program.empty(), .keepGoing = true, .outputName = fileName, .trace = [&](std::string_view text) {
         errors.write(text);
       }});
  if (result.ok && !program.empty()) {
    std::vector<Diagnostic> verdict = consult(program, line, result, fileName);
    // Advice on the map is of no use if there is nothing to look up in it.
    if (verdict.empty())
      std::erase_if(result.diagnostics, [](const Diagnostic& each) { return each.severity == Severity::Note; });
    llvm::append_range(result.diagnostics, verdict);
  }
  errors.print(result.diagnostics);
  const size_t count = llvm::count_if(result.diagnostics, isError);
  if (count > 1 && !line.json)
    errors.print(
        {.severity = Severity::Note,
         .message = "found " + std::to_string(count) + " errors in " +
                    (links ? std::to_string(line.operands.size()) + " inputs" : "`" + inputName(input) + "`")});
  return count == 0 ? kDone : kFailed;
}

} // namespace weave::tool
