/// Mutations that keep a binary a sequence of whole instructions, and often a valid module, so that they get past the
/// reader and the verifier to the passes.
#pragma once

#include <cstdint>
#include <span>
#include <vector>

namespace weave::fuzz {

/// Makes a few small edits. Empty if `module` is not a header followed by instructions.
std::vector<uint32_t> mutateModule(std::span<const uint32_t> module, uint32_t seed);

} // namespace weave::fuzz
