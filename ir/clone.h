#pragma once

#include "ir/module.h"

namespace weave::ir {

/// Fills the empty `copy` with the instructions and locations of `module`, under the same ids and handles. It borrows
/// the source texts, so it must not outlive `module`.
void cloneModule(const Module& module, Module& copy);

} // namespace weave::ir
