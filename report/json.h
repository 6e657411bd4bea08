#pragma once

#include "ir/diagnostic.h"

#include <llvm/Support/JSON.h>

#include <string_view>

namespace weave::report {

/// Parses a file of the user's. Deep nesting is refused, since LLVM's parser recurses. `refuse` words each error.
llvm::Expected<llvm::json::Value> parseJson(std::string_view bytes,
                                            ir::Diagnostic (&refuse)(const llvm::Twine& reason));

} // namespace weave::report
