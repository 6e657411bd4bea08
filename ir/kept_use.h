/// A non-semantic instruction of our own that counts as a use of a resource, and does nothing. It keeps what the host
/// must bind the same when the code that really used the resource is gone.
#pragma once

#include "ir/analysis/variable_uses.h"

namespace weave::ir {

/// A new instruction, in no list yet, that uses the variable of `use` in all the ways that `use` lists.
Inst& createKeptUse(Module& module, const VariableUse& use);

/// What `inst` stands for. None if it is any other instruction.
std::optional<VariableUse> keptUseOf(const Module& module, Inst& inst);

/// Whether all that `other` says is done with its variable is also in `use`.
bool covers(const VariableUse& use, const VariableUse& other);

} // namespace weave::ir
