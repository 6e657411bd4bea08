#include "target/binding_type.h"

#include <algorithm>

namespace weave::target {
namespace {

/// In the order of `BindingType`.
constexpr std::string_view kNames[] = {"uniform",
                                       "storage",
                                       "read-only-storage",
                                       "filtering",
                                       "non-filtering",
                                       "comparison",
                                       "float",
                                       "unfilterable-float",
                                       "depth",
                                       "sint",
                                       "uint",
                                       "write-only",
                                       "read-only",
                                       "read-write",
                                       "atomic",
                                       "acceleration-structure"};
static_assert(std::size(kNames) == static_cast<size_t>(BindingType::AccelerationStructure) + 1);

} // namespace

std::string_view nameOf(BindingType type) { return kNames[static_cast<size_t>(type)]; }

std::optional<BindingType> findBindingType(std::string_view name) {
  const auto* found = std::ranges::find(kNames, name);
  return found == std::end(kNames) ? std::nullopt : std::optional(static_cast<BindingType>(found - kNames));
}

} // namespace weave::target
