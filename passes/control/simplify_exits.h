#pragma once

#include "ir/module.h"
#include "passes/control/control_summary.h"

namespace weave::passes {

/// Leaves only the branches that WGSL has statements for. No case falls through, and a branch leaves a construct only
/// for the innermost selection's merge block, as a `break` of the innermost loop or switch, or as a `continue`.
///
///   switch x {                        switch x { case 0: break; case 1: resume_at = 2; default: resume_at = 3 }
///     case 0: A; fallthrough    ->    if resume_at <= 1 { A }
///     case 1: B                       if resume_at <= 2 { B }
///   }
llvm::Error simplifyExits(ir::Module& module);

/// Whether some branch is no WGSL statement.
bool hasExitsToSimplify(const ControlSummary& control);

} // namespace weave::passes
