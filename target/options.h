/// What the user asks of the WGSL's interface to the application.
#pragma once

#include "ir/spirv.h"
#include "target/binding_type.h"
#include "target/target.h"

#include <compare>
#include <optional>
#include <string>
#include <vector>

namespace weave::target {

/// WGSL's `@group` and `@binding`, which are SPIR-V's DescriptorSet and Binding.
struct BindingSlot {
  uint32_t group = 0;
  uint32_t binding = 0;

  auto operator<=>(const BindingSlot&) const = default;
};

struct SlotMove {
  BindingSlot from;
  BindingSlot to;

  bool operator==(const SlotMove&) const = default;
};

struct GroupMove {
  uint32_t from = 0;
  uint32_t to = 0;
};

/// What the application's layout has for the resource at `slot` of the SPIR-V.
struct FixedBindingType {
  BindingSlot slot;
  BindingType type = BindingType::Storage;
};

/// The entry points of a render pipeline, by name. `fragment` may be empty.
struct PipelineStages {
  std::string name;
  std::string vertex;
  std::string fragment;
};

struct StorageFormat {
  /// None means every storage image that has no format and is not named by another entry.
  std::optional<BindingSlot> slot;
  spv::ImageFormat format = spv::ImageFormat::Unknown;
};

enum class PushConstants : uint8_t { Uniform, Immediate };

/// Where BaseVertex, BaseInstance and DrawIndex come from.
enum class DrawParameters : uint8_t { Uniform, Zero };

/// How 16-bit floats are computed: as f32 where they are only stored, always as f16, or always as f32.
enum class HalfFloats : uint8_t { Auto, Native, F32 };

/// A difference from the SPIR-V's meaning, which is an error unless `--allow=KIND` accepts it.
enum class Difference : uint8_t;

/// The releases of wgpu that take the WGSL for `Target::wgpu()`.
constexpr uint32_t kOldestWgpu = 30;
constexpr uint32_t kNewestWgpu = 31;
/// The first release that needs `enable wgpu_f64`, which earlier ones refuse.
constexpr uint32_t kWgpuWithF64Directive = 31;

struct WgslOptions {
  Target target = Target::web();
  uint32_t wgpuVersion = kOldestWgpu;
  /// The entry points to keep. Empty means all.
  std::vector<std::string> entryPoints;
  PushConstants pushConstants = PushConstants::Uniform;
  std::optional<BindingSlot> pushConstantSlot;
  DrawParameters drawParameters = DrawParameters::Uniform;
  std::optional<BindingSlot> drawParameterSlot;
  /// From the binding of a combined image sampler, or of a sampler, in the SPIR-V.
  std::vector<SlotMove> samplers;
  std::vector<SlotMove> movedBindings;
  std::vector<GroupMove> movedGroups;
  std::vector<FixedBindingType> bindingTypes;
  std::vector<PipelineStages> pipelines;
  HalfFloats halfFloats = HalfFloats::Auto;
  std::vector<StorageFormat> storageFormats;
  bool flipY = false;
  bool optimize = true;
  /// Accept that WebGPU draws each point as one pixel.
  bool ignorePointSize = false;
  /// Panics and DebugPrintf write records to a storage buffer.
  bool log = false;
  std::optional<BindingSlot> logSlot;
  /// One bit for each `Difference`.
  uint64_t allowed = 0;

  bool allows(Difference difference) const { return (allowed >> static_cast<uint8_t>(difference) & 1) != 0; }
};

} // namespace weave::target
