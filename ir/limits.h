/// Bounds on input, and on what a small input may expand to. docs/limits.md lists them for users.
#pragma once

#include <cstddef>
#include <cstdint>

namespace weave::ir::limits {

constexpr size_t kFileBytes = size_t{128} << 20;
/// SPIR-V's universal limit.
constexpr uint32_t kIdBound = 4'194'304;
/// SPIR-V's universal limit for structs. It is what makes recursion on types and constants safe.
constexpr uint32_t kTypeDepth = 255;
constexpr uint32_t kControlFlowDepth = 100'000;
/// The most scalars that one value may be taken apart into, or be spelled out as.
constexpr uint32_t kExpandedScalars = 65'536;
/// The most instructions that one pass may add by copying (inlining, specializing, unrolling).
constexpr uint32_t kAddedInstructions = 1'000'000;

} // namespace weave::ir::limits
