#pragma once

#include "passes/memory/pointer_paths.h"

#include <bitset>

namespace weave::passes {

constexpr size_t kMaxLifetimes = 1024;

/// Positions in a list of at most `kMaxLifetimes` variables.
using VariableSet = std::bitset<kMaxLifetimes>;

/// For each of the `variables` of `function`, those that it cannot share its memory with, because one is written while
/// the other holds something that may yet be read. `paths` must know them all. Initializers are not looked at.
std::vector<VariableSet> findConflicts(const ir::Module& module, const ir::Function& function,
                                       llvm::ArrayRef<ir::Inst*> variables, const PointerPaths& paths);

} // namespace weave::passes
