#pragma once

#include "ir/verify/type_rules.h"

namespace weave::ir {

/// "the module is invalid: OpIAdd `sum` PROBLEM", at `inst`.
llvm::Error invalid(const Module& module, const Inst& inst, const llvm::Twine& problem);

/// What is wrong with a global or local OpVariable, or null.
const char* checkVariable(const Module& module, const TypeRules& rules, const Inst& variable);

/// How far the verifier has come, for each id. `Text` is a string, which is no value.
enum class Seen : uint8_t { No, Text, Global, Local };

/// spirv-val takes such a variable, and DXC has written them. It counts as undefined, so that nothing can use it.
bool isVoidVariable(const Module& module, const Inst& inst);

/// Checks one function's signature, blocks and instructions, and lists its calls.
llvm::Error verifyFunction(const Module& module, const TypeRules& rules, std::vector<Seen>& seen, Function& function,
                           std::vector<const Inst*>& calls);

} // namespace weave::ir
