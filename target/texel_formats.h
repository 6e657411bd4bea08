/// The formats of storage images, by their WGSL names.
#pragma once

#include "ir/spirv.h"

#include <string_view>

namespace weave::target {

struct TexelFormat {
  enum class Channel : uint8_t { Float, Sint, Uint };

  spv::ImageFormat format;
  /// In WGSL and in WebGPU.
  std::string_view name;
  Channel channel;
  /// The WebGPU feature without which no storage texture has this format. Empty if it needs none.
  std::string_view feature;
  /// The feature that `read_write` access needs. None of WebGPU's gives it if this is `kAdapterFormats`.
  std::string_view readWriteFeature;
};

constexpr std::string_view kTier1Formats = "texture-formats-tier1";
/// wgpu's feature that allows whatever the adapter can do with a format.
constexpr std::string_view kAdapterFormats = "texture-adapter-specific-format-features";

/// Null if WGSL has no such format.
const TexelFormat* findTexelFormat(spv::ImageFormat format);
const TexelFormat* findTexelFormat(std::string_view name);

} // namespace weave::target
