/// What the translation changed in the interface to the application.
#pragma once

#include "target/options.h"

namespace weave::host {

/// The slots that are set aside before any pass can remove a binding, so that they do not depend on what is kept.
struct BindingPlan {
  std::optional<target::BindingSlot> pushConstants;
  std::optional<target::BindingSlot> drawParameters;
  /// Sorted by `from`.
  std::vector<target::SamplerPlacement> samplers;
  /// Those of `samplers` that also apply to a sampler with a variable of its own. Sorted.
  std::vector<target::BindingSlot> movedSamplers;
  /// For each group, the highest binding that is in use or set aside. Sorted.
  std::vector<target::BindingSlot> highest;

  bool operator==(const BindingPlan&) const = default;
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
  target::BindingSlot slot;
  /// The binding in the SPIR-V, if there is one.
  std::optional<target::BindingSlot> from;
  /// The InputAttachmentIndex.
  uint32_t attachment = 0;

  bool operator==(const BindingChange&) const = default;
};

struct HostChanges {
  std::optional<BindingPlan> plan;
  std::vector<BindingChange> bindings;
  /// One line each, for the comment at the top of the WGSL. They may hold any text of the module's.
  std::vector<std::string> notes;

  bool operator==(const HostChanges&) const = default;
};

} // namespace weave::host
