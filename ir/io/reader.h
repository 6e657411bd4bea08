#pragma once

#include "ir/module.h"

namespace weave::ir {

/// Fills the empty `module` from a binary in the host's byte order, and lifts OpLine and OpSource into its locations.
/// It checks only that instructions are whole and stand in a possible place: `verify` does the rest.
llvm::Error readBinary(std::vector<uint32_t> words, Module& module);

} // namespace weave::ir
