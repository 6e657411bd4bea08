/// The border with SPIRV-Tools' assembler and disassembler.
#pragma once

#include "ir/diagnostic.h"

#include <string_view>

namespace weave::ir {

/// `text` is UTF-8. The module's version is that of its "; Version:" comment if it has one.
llvm::Expected<std::vector<uint32_t>> assemble(std::string_view text);

llvm::Expected<std::string> disassemble(Words words);

} // namespace weave::ir
