#pragma once

#include "ir/module.h"

#include <array>

namespace weave::ir {

/// The constant that is decorated BuiltIn WorkgroupSize, or 0.
Id workgroupSizeConstant(const Module& module);

struct Extent {
  /// The scalar constant that gives it, or 0 for a literal.
  Id id = 0;
  /// What it is when nothing is specialized. 0 if the module does not say.
  uint32_t value = 0;
};

/// The workgroup size of the entry point that runs `function`: the built-in, or else LocalSizeId or LocalSize.
std::array<Extent, 3> workgroupSize(const Module& module, Id function);

} // namespace weave::ir
