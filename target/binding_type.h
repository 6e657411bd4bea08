/// The kinds of GPUBindGroupLayoutEntry.
#pragma once

#include <cstdint>
#include <optional>
#include <string_view>

namespace weave::target {

/// Which member of a GPUBindGroupLayoutEntry is set.
enum class BindingClass : uint8_t { Buffer, Sampler, Texture, StorageTexture, AccelerationStructure };

/// A buffer's or a sampler's `type`, a texture's `sampleType`, or a storage texture's `access`.
enum class BindingType : uint8_t {
  Uniform,
  Storage,
  ReadOnlyStorage,

  Filtering,
  NonFiltering,
  Comparison,

  Float,
  UnfilterableFloat,
  Depth,
  Sint,
  Uint,

  WriteOnly,
  ReadOnly,
  ReadWrite,
  /// wgpu's alone.
  Atomic,

  /// wgpu's alone, and the only type of its class.
  AccelerationStructure,
};

constexpr BindingClass classOf(BindingType type) {
  if (type == BindingType::AccelerationStructure)
    return BindingClass::AccelerationStructure;
  return type < BindingType::Filtering   ? BindingClass::Buffer
         : type < BindingType::Float     ? BindingClass::Sampler
         : type < BindingType::WriteOnly ? BindingClass::Texture
                                         : BindingClass::StorageTexture;
}

constexpr bool isWritable(BindingType type) {
  return type == BindingType::Storage || type == BindingType::WriteOnly || type >= BindingType::ReadWrite;
}

/// WebGPU's word, such as "read-only-storage".
std::string_view nameOf(BindingType type);
std::optional<BindingType> findBindingType(std::string_view name);

} // namespace weave::target
