/// Which paths and which text a module takes with it.
#pragma once

#include "ir/module.h"

namespace weave::passes {

using RewritePath = llvm::function_ref<std::string(std::string_view path)>;
/// Gives none if `text` stays as it is.
using RewriteText = llvm::function_ref<std::optional<std::string>(std::string_view text, bool isFormat)>;

/// Passes the name of each source file through `path`, and through `text` all else that may hold one: messages, names
/// and recorded command lines. The text of the sources stays.
void rewritePaths(ir::Module& module, RewritePath path, RewriteText text);

/// Leaves no embedded text. Columns that are to be converted are converted first, while the text is there to go by.
void dropSourceText(ir::Module& module);

} // namespace weave::passes
