/// Which paths and which text a module takes with it.
#pragma once

#include "ir/module.h"

namespace weave::passes {

/// Renames each source file to `remap(name)`, wherever the module spells it.
void remapSourcePaths(ir::Module& module, llvm::function_ref<std::string(std::string_view)> remap);

/// Leaves no embedded text. Columns that are to be converted are converted first, while the text is there to go by.
void dropSourceText(ir::Module& module);

} // namespace weave::passes
