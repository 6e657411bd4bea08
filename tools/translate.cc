#include "commands.h"
#include "files.h"

#include <llvm/ADT/SmallString.h>
#include <llvm/ADT/StringMap.h>
#include <llvm/ADT/StringSet.h>
#include <llvm/Support/Path.h>

#include <algorithm>
#include <atomic>
#include <numeric>
#include <utility>

namespace weave::tool {
namespace {

/// The files of one translation. A companion that is not wanted is empty.
struct Job {
  std::string input, output, sourceMap, reflection, html, typescript, rust;
  FileFacts inputFile;
};

const char* extensionOf(Format format) {
  return format == Format::Wgsl ? ".wgsl" : format == Format::Spirv ? ".spv" : ".spvasm";
}

Job jobFor(const CommandLine& line, const std::string& input) {
  llvm::SmallString<128> path(line.outputFolder);
  llvm::sys::path::append(path, llvm::sys::path::stem(input) + extensionOf(*line.format));
  const std::string output = line.outputFolder.empty() ? line.output : path.str().str();
  const auto companion = [&](const std::optional<std::string>& file, const char* extension) {
    return !file ? "" : file->empty() ? output + extension : *file;
  };
  return {.input = input,
          .output = output,
          .sourceMap = companion(line.sourceMap, ".map"),
          .reflection = companion(line.reflection, ".json"),
          .html = companion(line.html, ".html"),
          .typescript = companion(line.typescript, ".ts"),
          .rust = companion(line.rust, ".rs"),
          .inputFile = input == "-" ? FileFacts() : system::examineFile(input)};
}

/// Finds an output that would replace an input or another output.
std::optional<Diagnostic> findClash(const CommandLine& line, std::span<const Job> jobs) {
  llvm::StringMap<const std::string*> inputs;
  llvm::StringMap<const Job*> writers;
  for (const std::string& flagFile : line.flagFiles)
    inputs[system::examineFile(flagFile).identity] = &flagFile;
  for (const Job& job : jobs)
    inputs[job.inputFile.identity] = &job.input;
  // Linked inputs have their outputs in common.
  for (const Job& job : line.mode == Mode::Link ? jobs.first(1) : jobs) {
    for (const std::string* path :
         {&job.output, &job.sourceMap, &job.reflection, &job.html, &job.typescript, &job.rust}) {
      const std::string identity = path->empty() || *path == "-" ? *path : system::examineFile(*path).identity;
      if (identity.empty())
        continue;
      if (const std::string* input = inputs.lookup(identity))
        return Diagnostic{.message = "the output `" + *path + "` would replace the input `" + *input + "`",
                          .help = "write to another file or folder"};
      const auto [entry, isNew] = writers.try_emplace(identity, &job);
      if (isNew)
        continue;
      if (entry->second == &job)
        return Diagnostic{.message = "two outputs would both be written to `" + *path + "`",
                          .help = "give each a file of its own"};
      return Diagnostic{.message =
                            "`" + entry->second->input + "` and `" + job.input + "` would both become `" + *path + "`",
                        .help = "rename one, or translate them into different folders"};
    }
  }
  return std::nullopt;
}

/// Only `ok` and the diagnostics of the result are left: the rest has gone to the files.
Result runJob(const CommandLine& line, const Job& job, std::function<void(std::string_view)> trace) {
  const bool links = line.mode == Mode::Link;
  Result result = runOnFiles(line, links ? std::span(line.operands) : std::span(&job.input, 1), links,
                             {.format = *line.format,
                              .sourceMap = !job.sourceMap.empty(),
                              .reflection = !job.reflection.empty(),
                              .html = !job.html.empty(),
                              .outputName = job.output == "-" ? "" : job.output,
                              .trace = std::move(trace),
                              .typescript = !job.typescript.empty(),
                              .rust = !job.rust.empty()});
  if (!result.ok)
    return result;
  const std::string_view binary(reinterpret_cast<const char*>(result.words.data()),
                                result.words.size() * sizeof(uint32_t));
  std::vector<OutputFile> files{{job.sourceMap, result.sourceMap},
                                {job.reflection, result.reflection},
                                {job.html, result.html},
                                {job.typescript, result.typescript},
                                {job.rust, result.rust},
                                // Last, so that whoever watches it finds its companions up to date.
                                {job.output, line.format == Format::Spirv ? binary : result.text}};
  std::erase_if(files, [](const OutputFile& file) { return file.path.empty(); });
  const std::optional<Diagnostic> problem = writeFiles(files);
  if (problem)
    result.diagnostics.push_back(*problem);
  return {.ok = !problem, .diagnostics = std::move(result.diagnostics)};
}

/// Runs jobs on threads, and prints what they have to say in the order of the inputs.
class Batch {
public:
  Batch(const CommandLine& line, std::span<const Job> jobs, Console& errors)
      : line_(line), jobs_(jobs), order_(jobs.size()), errors_(errors), outcomes_(jobs.size()) {
    // The large ones first, or one thread would still be at one when the others have finished.
    constexpr uint64_t kLargeBytes = 64 << 10;
    std::iota(order_.begin(), order_.end(), 0);
    std::ranges::stable_sort(order_, std::greater(),
                             [&](size_t index) { return jobs[index].inputFile.bytes / kLargeBytes; });
  }

  ExitStatus run() {
    const size_t count = std::min<size_t>(line_.jobs ? line_.jobs : system::processorCount(), jobs_.size());
    // This thread takes the largest, since it has the heap that was prepared for it.
    const size_t first = next_++;
    const std::string refusal =
        system::runOnThreads([&] { work(first); }, std::max<size_t>(count, 1) - 1, [&] { work(next_++); });
    if (!refusal.empty())
      errors_.print({.severity = Severity::Warning, .message = "cannot start every thread: " + refusal});
    errors_.clearProgress();
    if (failures_ == 0)
      return kDone;
    errors_.print({.message = std::to_string(failures_) + " of " + std::to_string(jobs_.size()) + " inputs failed"});
    return kFailed;
  }

private:
  struct Outcome {
    Result result;
    std::string trace;
  };

  void work(size_t turn) {
    for (; turn < order_.size(); turn = next_++) {
      const size_t index = order_[turn];
      Outcome outcome;
      outcome.result = runJob(line_, jobs_[index], [&](std::string_view text) { outcome.trace += text; });
      system::runAlone([&] {
        outcomes_[index] = std::move(outcome);
        for (; printed_ < jobs_.size() && outcomes_[printed_]; ++printed_)
          print(*std::exchange(outcomes_[printed_], std::nullopt));
        errors_.showProgress(++finished_, jobs_.size());
      });
    }
  }

  void print(Outcome outcome) {
    errors_.write(outcome.trace);
    failures_ += outcome.result.ok ? 0 : 1;
    for (Diagnostic& diagnostic : outcome.result.diagnostics) {
      if (diagnostic.severity == Severity::Note && !notes_.insert(diagnostic.message).second)
        continue;
      if (!diagnostic.frames.empty())
        diagnostic.notes.push_back("in the module `" + diagnostic.input + "`");
      errors_.print(diagnostic);
    }
  }

  const CommandLine& line_;
  std::span<const Job> jobs_;
  std::vector<size_t> order_;
  std::atomic<size_t> next_ = 0;

  // The threads reach all below in `runAlone`.
  Console& errors_;
  std::vector<std::optional<Outcome>> outcomes_;
  /// A note is advice, which one batch gives once.
  llvm::StringSet<> notes_;
  size_t finished_ = 0;
  size_t printed_ = 0;
  size_t failures_ = 0;
};

} // namespace

Result runOnFiles(const CommandLine& line, std::span<const std::string> paths, bool links, Request request) {
  std::vector<std::string> contents(paths.size());
  std::vector<Input> inputs;
  Result unread;
  for (size_t index = 0; index < paths.size(); ++index) {
    if (std::optional<Diagnostic> problem = readFile(paths[index], contents[index]))
      unread.diagnostics.push_back(std::move(*problem));
    inputs.push_back({contents[index], inputName(paths[index])});
  }
  if (!unread.diagnostics.empty())
    return unread;
  request.inputName = inputs.front().name;
  return links ? line.translator.link(inputs, request) : line.translator.run(inputs.front().bytes, request);
}

ExitStatus translate(const CommandLine& line, Console& errors) {
  std::vector<Job> jobs;
  jobs.reserve(line.operands.size());
  for (const std::string& input : line.operands)
    jobs.push_back(jobFor(line, input));
  if (const std::optional<Diagnostic> clash = findClash(line, jobs)) {
    errors.print(*clash);
    return kWrongCommandLine;
  }
  const auto inputBytes = [](const Job& job) { return job.inputFile.bytes; };
  system::prepareHeap(inputBytes(*std::ranges::max_element(jobs, {}, inputBytes)));
  if (line.outputFolder.empty()) {
    const Result result = runJob(line, jobs.front(), [&](std::string_view text) { errors.write(text); });
    errors.print(result.diagnostics);
    return result.ok ? kDone : kFailed;
  }
  if (const std::string problem = system::createFolder(line.outputFolder); !problem.empty()) {
    errors.print({.message = "cannot create the folder `" + line.outputFolder + "`: " + problem});
    return kFailed;
  }
  return Batch(line, jobs, errors).run();
}

} // namespace weave::tool
