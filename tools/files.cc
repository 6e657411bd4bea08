#include "files.h"

#include <new>

namespace weave::tool {

std::string inputName(const std::string& path) { return path == "-" ? "<stdin>" : path; }

std::optional<Diagnostic> readFile(const std::string& path, std::string& bytes) {
  constexpr size_t kMaxMebibytes = 128;
  try {
    if (const std::string problem = system::read(path, (kMaxMebibytes << 20) + 1, bytes); !problem.empty())
      return Diagnostic{.message = "cannot read `" + inputName(path) + "`: " + problem};
  } catch (const std::bad_alloc&) {
    return Diagnostic{.message = "out of memory", .input = inputName(path)};
  }
  if (bytes.size() > kMaxMebibytes << 20)
    return Diagnostic{.message = "`" + inputName(path) + "` is larger than the limit of " +
                                 std::to_string(kMaxMebibytes) + " MiB"};
  return std::nullopt;
}

std::optional<Diagnostic> writeFiles(std::span<const OutputFile> files) {
  const std::optional<system::WriteFailure> failure = system::replaceFiles(files);
  if (!failure)
    return std::nullopt;
  return Diagnostic{.message = "cannot write " +
                               (failure->path == "-" ? "to standard output" : "`" + failure->path + "`") + ": " +
                               failure->problem};
}

} // namespace weave::tool
