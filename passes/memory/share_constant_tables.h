#pragma once

#include "ir/analysis/features.h"
#include "ir/module.h"
#include "target/target.h"

namespace weave::passes {

/// In a module that passes a limit on function or private memory, replaces the variables that only ever hold one
/// constant by a single NonWritable Private variable, which WGSL declares as `const` and counts against no limit. An
/// array that is too long for one constructor is cut into rows. Afterwards no other Private variable is NonWritable.
///
/// Only a function reads such a table, so that WGSL never evaluates the element, or what uses it, while compiling.
///
///   var copy = TABLE;  let x = copy[i];   ->   let x = table_at(i);
llvm::Error shareConstantTables(ir::Module& module, target::Target target);

/// Whether the pass may change anything.
bool mayHaveTablesToShare(const ir::Module& module, const ir::Features& features, target::Target target);

} // namespace weave::passes
