#pragma once

#include "ir/module.h"

namespace weave::ir {

/// The module as a binary, with its locations in the form `Module::debugForm`.
llvm::Expected<std::vector<uint32_t>> writeBinary(Module& module);

} // namespace weave::ir
