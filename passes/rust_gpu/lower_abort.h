#pragma once

#include "ir/analysis/features.h"
#include "ir/extension_ops.h"
#include "ir/module.h"

namespace weave::passes {

enum class AbortStrategy : uint8_t {
  /// The invocation ends silently.
  Return,
  /// A panic is undefined behaviour, which lets the driver remove the check.
  Unreachable,
  /// The message and the backtrace are printed, and the invocation ends.
  DebugPrintf,
  /// Like `DebugPrintf` for rust-gpu's Abort, while an OpAbortKHR stays. `addLog` can read both afterwards.
  KeepMessages,
};

/// Leaves none of rust-gpu's Aborts, no OpAbortKHR, and no zombie. The message of an OpAbortKHR is never printed.
///
///   %a = OpExtInst %void %rust 4 %kind %format %i    ->    OpReturn
///        OpUnreachable
///
/// Only an entry point can end the invocation by returning, so each function that may abort is first inlined. That adds
/// a frame, and structurizes the module. Functions that no entry point reaches are removed.
llvm::Error lowerAbort(ir::Module& module, AbortStrategy strategy);

/// Whether the module is one of rust-gpu's dumps, or has an OpAbortKHR.
bool mayHaveAborts(const ir::Module& module, const ir::Features& features);

/// Whether `inst` is rust-gpu's Abort or an OpAbortKHR.
bool isAbort(const ir::Module& module, const ir::Inst& inst);

/// Reports an early dump, a malformed Abort, and the zombies that an entry point needs. The other zombies are removed.
llvm::Error checkAborts(ir::Module& module);

/// Inlines each call that leads to an instruction that `isWanted`, so that all of those lie in entry points, with their
/// callers among their frames. Functions that no entry point reaches are removed.
llvm::Error inlineIntoEntryPoints(ir::Module& module, bool (*isWanted)(const ir::Module&, const ir::Inst&));

} // namespace weave::passes
