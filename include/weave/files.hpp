/// The library's one way to files: the flag file of `-Oconfig`, and source files below `--source-root`.
#pragma once

#include "weave/export.h"

#include <cstddef>
#include <cstdint>
#include <functional>
#include <string>

namespace weave {

struct File {
  enum class Kind : uint8_t { Missing, Regular, Folder, Other };
  Kind kind = Kind::Missing;
  /// Absolute, with links followed and with `/` between its parts. It decides whether a file is below the source root.
  std::string realPath;
  std::string bytes;
  /// Why it could not be found or read.
  std::string problem;
};

/// Looks `path` up, and reads at most `limit` bytes of it. With a limit of 0 it must not open the file, which may be a
/// pipe. Paths are UTF-8, and one that starts with `~/` is in the home folder. It may be called on several threads.
using FileReader = std::function<File(const std::string& path, size_t limit)>;

/// The reader for the operating system's files.
WEAVE_API File readSystemFile(const std::string& path, size_t limit);

} // namespace weave
