/// The border with SPIRV-Tools. Its assembler and disassembler refuse the name of rust-gpu's custom set, so that goes
/// by another while they have it.
#pragma once

#include "bridge/bridge.h"
#include "ir/diagnostic.h"

#include <string_view>

namespace weave::ir {

/// The reply is `Done` or `Failed`. An error means that SPIRV-Tools could not be asked.
llvm::Expected<bridge::Reply> askSpirvTools(const bridge::Job& job);

/// `text` is UTF-8. The module's version is that of its "; Version:" comment. Without one it is 1.3, or the lowest
/// later version that what it uses calls for.
llvm::Expected<std::vector<uint32_t>> assemble(std::string_view text);

llvm::Expected<std::string> disassemble(Words words);

/// A copy of the module, with rust-gpu's custom set under a NonSemantic name.
std::vector<uint32_t> disguiseRustGpuImport(Words words);

} // namespace weave::ir
