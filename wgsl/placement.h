#pragma once

#include "wgsl/values.h"

namespace weave::wgsl {

/// Where a variable of the whole function is declared: an OpVariable, or a value that is `Form::Hoisted`.
struct Placement {
  const ir::Inst* variable;
  /// A step that is in no construct, so the declaration runs once and all later steps see it.
  uint32_t step;
  /// If that step is code, the instruction that the declaration precedes.
  const ir::Inst* before;
};

/// Puts each just before the outermost statement that first needs it. The result is in the order of printing.
llvm::SmallVector<Placement, 8> placeVariables(const ir::Module& module, const ir::Function& function,
                                               const Values& values, std::span<const Step> steps);

} // namespace weave::wgsl
