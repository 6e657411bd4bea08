/// Reading and writing whole files. The path `-` is standard input or output.
#pragma once

#include "system.h"
#include "weave/diagnostic.hpp"

namespace weave::tool {

/// What messages call the input at `path`.
std::string inputName(const std::string& path);

std::optional<Diagnostic> readFile(const std::string& path, std::string& bytes);

/// As `system::replaceFiles`.
std::optional<Diagnostic> writeFiles(std::span<const OutputFile> files);

} // namespace weave::tool
