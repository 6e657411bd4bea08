#pragma once

#include "ir/analysis/features.h"
#include "ir/module.h"

namespace weave::passes {

/// Brings a module within WGSL's limits on function and private memory, as far as two things can. Variables of one type
/// and function that are never live together become one. A variable then moves to the other kind of memory if that has
/// room, which changes nothing in a language without recursion.
///
///   fn f() { var a: array<u32, 1500>; var b: array<u32, 1500>; }   ->   var<private> a: array<u32, 1500>;
///                                                                      fn f() { var b: array<u32, 1500>; }
llvm::Error fitVariables(ir::Module& module);

/// Only the first of those two. It leaves each value as uniform as it was, where a private variable never is.
void mergeVariables(ir::Module& module);

/// Whether a function's variables, or an entry point's private ones, are near their limit or past it.
bool hasVariablesToFit(const ir::Module& module, const ir::Features& features);

} // namespace weave::passes
