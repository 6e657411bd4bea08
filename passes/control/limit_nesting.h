#pragma once

#include "ir/module.h"
#include "passes/control/control_summary.h"

namespace weave::passes {

/// The most braces that may nest inside a function. Tint refuses 64, and `makeBarriersUniform` may add a few.
constexpr uint32_t kNestingLimit = 40;

/// Makes every function nest at most `kNestingLimit` deep as WGSL. Pyramids and else-if chains become early exits.
/// Loops stay as they are, unless they are themselves nested too deeply; the inner ones then share one loop.
///
///   if a { A; if b { B; if c { C } } }     ->     switch 0 { default: if !a { break } A; if !b { break } B; ... }
llvm::Error limitNesting(ir::Module& module);
llvm::Error limitNestingIn(ir::Module& module, ir::Function& function);

/// Whether some function nests deeper than `kNestingLimit`.
bool nestsTooDeeply(const ControlSummary& control);

} // namespace weave::passes
