#pragma once

#include "target/options.h"

namespace weave::host {

/// Why the application must fill a binding differently than for the SPIR-V.
enum class OriginKind : uint8_t {
  PushConstants,
  DrawParameters,
  Log,
  /// The sampler of a combined image sampler.
  SplitSampler,
  /// A sampler that left a binding that it shared.
  MovedSampler,
  /// A resource once more, since WGSL cannot use it in both ways through one binding.
  Duplicate,
  /// A subpass input that is now a texture.
  InputAttachment,
  /// A resource that is as it was, at another slot.
  Moved,
  /// One element of an array of textures or samplers.
  ArrayElement,
  /// A texel buffer that is now a storage buffer.
  TexelBuffer,
};

/// Where a binding is in an array of resources that has become a binding for each element.
struct ArrayElement {
  uint32_t index = 0;
  uint32_t length = 0;

  bool operator==(const ArrayElement&) const = default;
};

/// What stands behind the binding at `slot`.
struct Origin {
  OriginKind kind = OriginKind::PushConstants;
  target::BindingSlot slot;
  /// The binding in the SPIR-V, if there is one.
  std::optional<target::BindingSlot> from;
  /// The InputAttachmentIndex.
  uint32_t attachment = 0;
  /// With `ArrayElement`, and with the split samplers and duplicates of such elements.
  std::optional<ArrayElement> element;
  /// The format of a texel buffer.
  spv::ImageFormat format = spv::ImageFormat::Unknown;

  bool operator==(const Origin&) const = default;
};

} // namespace weave::host
