/// What a consumer of WGSL has beyond the language that every one of them takes.
#pragma once

#include <cstdint>
#include <initializer_list>
#include <optional>
#include <string_view>

namespace weave::target {

enum class Capability : uint8_t {
  Int64,
  Float64,
  Int64Atomics,
  /// Storage textures of the format r64uint.
  Int64Images,
  /// Atomics on a texel, with no result.
  ImageAtomics,
  /// Reading and writing one storage texture, in any format for which the adapter can.
  AdapterFormats,
  /// `binding_array`.
  BindingArrays,
  Multiview,
  Barycentrics,
  /// `@interpolate(per_vertex)`.
  PerVertexInputs,
  RayQueries,
  /// `@early_depth_test`.
  EarlyDepthTest,
  /// `subgroupBarrier`.
  SubgroupBarrier,
  /// `subgroupElect`.
  SubgroupElect,
  /// `enable subgroups`, and the diagnostic `subgroup_uniformity`. A target without them has subgroups unasked.
  SubgroupsDirective,
  /// `subgroup_invocation_id` in a workgroup of more than one dimension.
  SubgroupIdsInAnyWorkgroup,
  /// Variables, types and functions past the limits that the WGSL specification guarantees.
  LargeShaders,
};

/// A set of capabilities. Code asks it what it has, never which target it is.
class Target {
public:
  /// Standard WGSL, as browsers take it.
  static constexpr Target web() {
    return {Capability::SubgroupElect, Capability::SubgroupsDirective, Capability::SubgroupIdsInAnyWorkgroup};
  }

  /// WGSL with the extensions of wgpu's native backends.
  static constexpr Target wgpu() {
    using enum Capability;
    return {Int64,     Float64,      Int64Atomics,   Int64Images,     ImageAtomics, AdapterFormats,  BindingArrays,
            Multiview, Barycentrics, EarlyDepthTest, SubgroupBarrier, LargeShaders, PerVertexInputs, RayQueries};
  }

  /// The target that `--wgsl-target` calls `name`.
  static constexpr std::optional<Target> named(std::string_view name) {
    return name == "web" ? web() : name == "wgpu" ? std::optional(wgpu()) : std::nullopt;
  }

  constexpr std::string_view name() const { return *this == wgpu() ? "wgpu" : "web"; }
  constexpr bool has(Capability capability) const { return (bits_ & bit(capability)) != 0; }

  bool operator==(const Target&) const = default;

private:
  constexpr Target(std::initializer_list<Capability> capabilities) {
    for (const Capability capability : capabilities)
      bits_ |= bit(capability);
  }

  static constexpr uint32_t bit(Capability capability) { return 1U << static_cast<uint32_t>(capability); }

  uint32_t bits_ = 0;
};

} // namespace weave::target
