#pragma once

#include "ir/module.h"

namespace weave::passes {

enum class AbortStrategy : uint8_t {
  /// The invocation ends silently.
  Return,
  /// A panic is undefined behaviour, which lets the driver remove the check.
  Unreachable,
  /// The message and the backtrace are printed, and the invocation ends.
  DebugPrintf,
};

/// Leaves none of rust-gpu's Aborts, and no zombie.
///
///   %a = OpExtInst %void %rust 4 %kind %format %i    ->    OpReturn
///        OpUnreachable
///
/// Only an entry point can end the invocation by returning, so each function that may abort is first inlined. That adds
/// a frame, and structurizes the module. Functions that no entry point reaches are removed.
llvm::Error lowerAbort(ir::Module& module, AbortStrategy strategy);

} // namespace weave::passes
