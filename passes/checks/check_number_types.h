#pragma once

#include "ir/analysis/features.h"
#include "ir/module.h"
#include "target/options.h"

namespace weave::passes {

/// Reports the uses of numbers that the target lacks and that no pass emulates: f64 on the web, floats of other widths
/// or encodings than IEEE 754's, and 128-bit integers. Each location is reported once, and so is each function whose
/// uses have none. Changes nothing.
llvm::Error checkNumberTypes(const ir::Module& module, target::Target target);

/// Whether the result and the operands of `inst` are free of numbers that no target has, and of types that only
/// extensions know. Passes leave other instructions to be reported.
bool hasOrdinaryTypes(const ir::Module& module, const ir::Inst& inst);

/// Whether any type is one that a target may lack.
bool hasUnusualNumberTypes(const ir::Features& features);

} // namespace weave::passes
