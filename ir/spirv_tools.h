/// The border with SPIRV-Tools' assembler and disassembler. Both refuse the name of rust-gpu's custom set, so it goes
/// by another while they have it.
#pragma once

#include "ir/diagnostic.h"

#include <string_view>

namespace weave::ir {

/// `text` is UTF-8. The module's version is that of its "; Version:" comment. Without one it is 1.3, or the lowest
/// later version that what it uses calls for.
llvm::Expected<std::vector<uint32_t>> assemble(std::string_view text);

llvm::Expected<std::string> disassemble(Words words);

/// The same module, with rust-gpu's custom set under a NonSemantic name.
std::vector<uint32_t> disguiseRustGpuImport(Words words);

} // namespace weave::ir
