/// The ids of overrides. A 64-bit integer takes two overrides, since WGSL has none that wide.
#pragma once

#include <cstdint>
#include <optional>

namespace weave::target {

constexpr uint32_t kLargestOverrideId = 65535;
/// How far the `@id` of a high word is above that of its low word.
constexpr uint32_t kHighWordDistance = 32768;

/// The SpecId that marks the high word of the constant with `specId`. No override has one that large.
constexpr uint32_t highWordSpecId(uint32_t specId) { return specId + kLargestOverrideId + 1; }

/// The inverse, or none if `specId` marks no high word.
constexpr std::optional<uint32_t> lowWordOf(uint32_t specId) {
  return specId > kLargestOverrideId ? std::optional(specId - highWordSpecId(0)) : std::nullopt;
}

/// The `@id` of the override for a SpecId that `makeOverrides` has left.
constexpr uint32_t overrideId(uint32_t specId) {
  const std::optional<uint32_t> low = lowWordOf(specId);
  return low ? *low + kHighWordDistance : specId;
}

} // namespace weave::target
