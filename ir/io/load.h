#pragma once

#include "ir/module.h"

namespace weave::ir {

/// The binary that a file holds, whether as words in either byte order or as assembly.
llvm::Expected<std::vector<uint32_t>> decodeInput(std::string_view bytes);

/// Reads a binary into the empty `module`, lifts its locations and verifies it. On failure, `module` still has the
/// locations that the diagnostics refer to.
llvm::Error load(std::vector<uint32_t> words, Module& module);

} // namespace weave::ir
