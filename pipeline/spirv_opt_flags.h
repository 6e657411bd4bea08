/// The names of spirv-opt's flags, which its library does not list. They serve `--help` and suggestions: whether a flag
/// is taken is up to the linked library, which may have more.
#pragma once

#include <llvm/ADT/StringRef.h>

#include <vector>

namespace weave::pipeline {

/// Sorted.
std::vector<llvm::StringRef> spirvOptFlags();

bool spirvOptFlagNeedsValue(llvm::StringRef flag);

/// Whether we know `flag` as spirv-opt's without asking SPIRV-Tools.
bool isListedSpirvOptFlag(llvm::StringRef flag);

} // namespace weave::pipeline
