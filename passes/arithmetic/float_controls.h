/// The bits of FPFastMathMode, and the execution mode that gives them to every instruction. The oldest headers that we
/// build with lack some.
#pragma once

#include "ir/spirv.h"

namespace weave::passes::fast_math {

constexpr auto kDefaultMode = static_cast<spv::ExecutionMode>(6028);

/// NotNaN, NotInf and NSZ.
constexpr uint32_t kOnlyOrdinaryValues = 0x7;
constexpr uint32_t kFast = 0x10;
/// AllowContract and AllowReassoc.
constexpr uint32_t kRegrouping = 0x3'0000;

/// Whether `flags` grant all of `permissions`.
constexpr bool grants(uint64_t flags, uint32_t permissions) {
  return (flags & kFast) != 0 || (flags & permissions) == permissions;
}

} // namespace weave::passes::fast_math
