/// What the user asks of the WGSL's interface to the application, and what the translation changed in it.
#pragma once

#include "ir/spirv.h"

#include <compare>
#include <optional>
#include <string>
#include <vector>

namespace weave::ir {

enum class WgslTarget : uint8_t { Web, Wgpu };

/// WGSL's `@group` and `@binding`, which are SPIR-V's DescriptorSet and Binding.
struct BindingSlot {
  uint32_t group = 0;
  uint32_t binding = 0;

  auto operator<=>(const BindingSlot&) const = default;
};

struct SamplerPlacement {
  /// The binding of the combined image sampler, or of the sampler, in the SPIR-V.
  BindingSlot from;
  BindingSlot to;
};

struct StorageFormat {
  /// None means every storage image that has no format and is not named by another entry.
  std::optional<BindingSlot> slot;
  spv::ImageFormat format = spv::ImageFormat::Unknown;
};

enum class PushConstants : uint8_t { Uniform, Immediate };

/// Where BaseVertex, BaseInstance and DrawIndex come from.
enum class DrawParameters : uint8_t { Uniform, Zero };

struct WgslOptions {
  WgslTarget target = WgslTarget::Web;
  /// The entry points to keep. Empty means all.
  std::vector<std::string> entryPoints;
  PushConstants pushConstants = PushConstants::Uniform;
  std::optional<BindingSlot> pushConstantSlot;
  DrawParameters drawParameters = DrawParameters::Uniform;
  std::optional<BindingSlot> drawParameterSlot;
  std::vector<SamplerPlacement> samplers;
  std::vector<StorageFormat> storageFormats;
  bool flipY = false;
  /// Accept that WebGPU draws each point as one pixel.
  bool ignorePointSize = false;
};

/// The slots that are set aside before any pass can remove a binding, so that they do not depend on what is kept.
struct BindingPlan {
  std::optional<BindingSlot> pushConstants;
  std::optional<BindingSlot> drawParameters;
  /// Sorted by `from`.
  std::vector<SamplerPlacement> samplers;
  /// Those of `samplers` that also apply to a sampler with a variable of its own. Sorted.
  std::vector<BindingSlot> movedSamplers;
  /// For each group, the highest binding that is in use or set aside. Sorted.
  std::vector<BindingSlot> highest;
};

/// A binding that the application must fill differently than for the SPIR-V.
struct BindingChange {
  enum class Kind : uint8_t {
    PushConstants,
    DrawParameters,
    /// The sampler of the combined image sampler at `from`.
    SplitSampler,
    /// The sampler at `from`.
    MovedSampler,
    /// The resource at `from` once more, since WGSL cannot use it in both ways through one binding.
    Duplicate,
    /// A subpass input that is now a texture.
    InputAttachment,
  };

  Kind kind = Kind::PushConstants;
  BindingSlot slot;
  /// The binding in the SPIR-V, if there is one.
  std::optional<BindingSlot> from;
  /// The InputAttachmentIndex.
  uint32_t attachment = 0;
};

struct HostChanges {
  std::optional<BindingPlan> plan;
  std::vector<BindingChange> bindings;
  /// One line each, for the comment at the top of the WGSL. They may hold any text of the module's.
  std::vector<std::string> notes;
};

} // namespace weave::ir
