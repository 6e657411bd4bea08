#pragma once

#include "ir/diagnostic.h"
#include "pipeline/options.h"

namespace weave::pipeline {

/// Adds `flags` to `options`, and stops at the first that is wrong.
llvm::Error parseFlags(llvm::ArrayRef<std::string> flags, Options& options);

/// Whether `flag`, written without `=`, takes the next argument as its value.
bool takesValue(std::string_view flag);

/// The flags and passes, for `--help`.
std::string describeFlags();

} // namespace weave::pipeline
