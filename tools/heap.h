#pragma once

#include <cstddef>

namespace weave::tool {

/// Sets the C library's allocator up for a short process that translates inputs of at most `inputBytes`. Call it before
/// any thread starts. It changes only how fast memory is had, and does nothing without glibc.
void prepareHeap(size_t inputBytes);

} // namespace weave::tool
