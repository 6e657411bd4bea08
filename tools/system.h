/// All that the command asks of the system under it. `native/` answers with the operating system, and `wasm/` by asking
/// the program that runs the WebAssembly module. Paths are UTF-8, and a problem is empty if there is none.
#pragma once

#include "weave/files.hpp"

#include <cstdint>
#include <functional>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace weave::tool {

enum class Stream : uint8_t { Input, Output, Error };

/// The path `-` is standard output.
struct OutputFile {
  std::string path;
  std::string_view bytes;
};

struct FileFacts {
  /// Equal for two paths that lead to one file, whether or not it exists yet. Empty for a device or a pipe.
  std::string identity;
  /// 0 if it is not known.
  uint64_t bytes = 0;
};

namespace system {

/// The library's `FileReader`.
File lookUp(const std::string& path, size_t limit);

/// Reads at most `limit` bytes, and returns the problem. The path `-` is standard input.
std::string read(const std::string& path, size_t limit, std::string& bytes);

struct WriteFailure {
  std::string path;
  std::string problem;
};

/// Replaces each file atomically, and none until all have been written in full. Devices, pipes and descriptors such as
/// `/dev/stdout` are written in place.
std::optional<WriteFailure> replaceFiles(std::span<const OutputFile> files);

FileFacts examineFile(const std::string& path);

/// With its parents. Returns the problem.
std::string createFolder(const std::string& path);

/// Whether all of `bytes` could be written.
bool print(Stream stream, std::string_view bytes);
bool isTerminal(Stream stream);
/// Empty if it is not set.
std::string environment(const char* name);

/// Sets the allocator up for a short process that translates inputs of at most `inputBytes`. Call it before any thread
/// starts. It changes only how fast memory is had.
void prepareHeap(size_t inputBytes);

unsigned processorCount();

/// Runs `own` on this thread, and meanwhile `other` on up to `count` more. Returns why not all of those started.
std::string runOnThreads(const std::function<void()>& own, size_t count, std::function<void()> other);

/// Runs `work` while no other thread is in this function.
void runAlone(const std::function<void()>& work);

/// The path of the program, or nothing.
std::string findProgram(const std::string& name);

struct Verdict {
  /// Why the program could not be given its file.
  std::string problem;
  /// Negative if it did not exit by itself.
  int status = 0;
  /// Standard output and standard error together.
  std::string log;
};

/// Runs `program` while `file` is in a temporary folder. `command` makes its arguments of the file's path there.
Verdict runOnFile(const std::string& program, const OutputFile& file,
                  const std::function<std::vector<std::string>(const std::string&)>& command);

} // namespace system
} // namespace weave::tool
