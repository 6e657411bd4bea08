#pragma once

#include "ir/analysis/features.h"
#include "ir/module.h"
#include "target/options.h"

namespace weave::passes {

/// Gives each conversion to a narrower float the FPRoundingMode that it asks for. WGSL may round either way, so the
/// operand is first rounded, by integer arithmetic, to a value that converts exactly. A rounding mode on a conversion
/// from an integer, which Vulkan does not have, is an error without `Difference::FloatControls`.
///
///   %h = OpFConvert %f16 %x   ; FPRoundingMode RTZ   ->   h = f16(round_toward_zero_f16(x))
llvm::Error roundConversions(ir::Module& module, const target::WgslOptions& options);

bool hasRoundingModes(const ir::Features& features);

} // namespace weave::passes
