#pragma once

#include "ir/module.h"
#include "passes/control/control_summary.h"

namespace weave::passes {

/// The most braces that may nest inside a function. Tint refuses 64, and `makeBarriersUniform` may add a few.
constexpr uint32_t kNestingLimit = 40;
/// The limit of `--pass=limit-nesting=low`, which a test that is short enough to read can pass.
constexpr uint32_t kLowNestingLimit = 7;

/// Makes every function nest at most `limit` deep as WGSL. Pyramids and else-if chains become early exits.
/// Loops stay as they are, unless they are themselves nested too deeply; the inner ones then share one loop.
///
///   if a { A; if b { B; if c { C } } }     ->     switch 0 { default: if !a { break } A; if !b { break } B; ... }
llvm::Error limitNesting(ir::Module& module, uint32_t limit);
llvm::Error limitNestingIn(ir::Module& module, ir::Function& function, uint32_t limit = kNestingLimit);

/// Whether some function nests deeper than `kNestingLimit`.
bool nestsTooDeeply(const ControlSummary& control);

} // namespace weave::passes
