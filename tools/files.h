/// Reading and writing whole files. The path `-` is standard input or output.
#pragma once

#include "weave/diagnostic.hpp"

#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <system_error>

namespace weave::tool {

/// What messages call the input at `path`.
std::string inputName(const std::string& path);

std::optional<Diagnostic> readFile(const std::string& path, std::string& bytes);

struct OutputFile {
  std::string path;
  std::string_view bytes;
};

/// Replaces each file atomically, and none until all have been written in full. Devices, pipes and descriptors such as
/// `/dev/stdout` are written in place. Of two runs with the same last file, one replaces all before the other starts.
std::optional<Diagnostic> writeFiles(std::span<const OutputFile> files);

std::error_code writeAll(int descriptor, std::string_view bytes);

struct FileFacts {
  /// Equal for two paths that lead to one file, whether or not it exists yet. Empty for a device or a pipe.
  std::string identity;
  /// 0 if it is not known.
  uint64_t bytes = 0;
};

FileFacts examineFile(const std::string& path);

} // namespace weave::tool
