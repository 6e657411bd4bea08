#pragma once

#include "ir/module.h"

namespace weave::passes {

/// Keeps only the entry points with one of these names, or all if there is no name. What only the others used is left
/// for `removeDeadCode`.
///
///   OpEntryPoint Vertex %vs "vs"
///   OpEntryPoint Fragment %fs "fs"   ->   OpEntryPoint Fragment %fs "fs"
llvm::Error selectEntryPoints(ir::Module& module, llvm::ArrayRef<std::string> names);

} // namespace weave::passes
