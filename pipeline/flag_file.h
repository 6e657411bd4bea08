#pragma once

#include "ir/diagnostic.h"
#include "weave/files.hpp"

namespace weave::pipeline {

/// The words in the file of `-Oconfig`, which may be a pipe.
/// White space separates words except inside quotes, and `#` at the start of a word opens a comment.
llvm::Expected<std::vector<std::string>> readFlagFile(const std::string& path, const FileReader& readFile);

} // namespace weave::pipeline
