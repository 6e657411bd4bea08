#pragma once

#include "ir/module.h"

namespace weave::passes {

/// Inlines each call that `wanted` picks, including the calls that inlining brings in, in all that the entry points and
/// the exported functions reach. Functions that they no longer reach are removed.
///
/// Structured control flow stays structured. Each copied instruction gets a frame: its location says that it lies in
/// the callee, inlined at the call. Growth past `ir::limits::kAddedInstructions` is an error.
///
///   %r = OpFunctionCall %uint %twice %x     ->   %t = OpIMul %uint %x %uint_2
///                                                %r = OpCopyObject %uint %t
llvm::Error inlineCalls(ir::Module& module, llvm::function_ref<bool(const ir::Inst& call)> wanted);

/// The functions of entry points, and those that are exported.
std::vector<ir::Function*> rootFunctions(const ir::Module& module);

/// Removes the functions that no root reaches. Returns the others, callers before callees.
std::vector<ir::Function*> pruneFunctions(ir::Module& module);

} // namespace weave::passes
