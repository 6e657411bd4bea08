/// Bounds on one diagnostic, so that many of them about a hostile module or map still take linear time and space.
#pragma once

#include <cstddef>

namespace weave::report {

constexpr size_t kMaxFrames = 64;
constexpr size_t kMaxLineBytes = 4096;

} // namespace weave::report
