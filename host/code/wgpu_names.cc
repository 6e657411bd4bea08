#include "host/code/wgpu_names.h"

#include "host/code/text.h"

#include <llvm/ADT/STLExtras.h>
#include <llvm/ADT/StringExtras.h>

#include <algorithm>

namespace weave::host {
namespace {

using target::BindingType;

/// WebGPU's features that wgpu calls otherwise.
constexpr std::pair<std::string_view, std::string_view> kRenamedFeatures[] = {
    {"subgroups", "subgroup"},
    {"texture-formats-tier1", "texture-adapter-specific-format-features"},
    {"texture-formats-tier2", "texture-adapter-specific-format-features"},
};

constexpr std::pair<std::string_view, std::string_view> kViewDimensions[] = {
    {"1d", "D1"}, {"2d", "D2"}, {"2d-array", "D2Array"}, {"cube", "Cube"}, {"cube-array", "CubeArray"}, {"3d", "D3"}};

/// `key` itself if `table` lacks it.
std::string_view lookUp(llvm::ArrayRef<std::pair<std::string_view, std::string_view>> table, std::string_view key) {
  const auto* found = llvm::find_if(table, [&](const auto& row) { return row.first == key; });
  return found == table.end() ? key : found->second;
}

std::string capitalized(llvm::StringRef word) { return word.take_front().upper() + word.drop_front().str(); }

/// `Rgb10a2Unorm` for `rgb10a2unorm`.
std::string textureFormat(llvm::StringRef format) {
  const size_t encoding = format.find_last_of("0123456789") + 1;
  return capitalized(format.take_front(encoding)) + capitalized(format.drop_front(encoding));
}

std::string_view variantOf(BindingType type) {
  switch (type) {
  case BindingType::Uniform: return "Uniform";
  case BindingType::Storage: return "Storage { read_only: false }";
  case BindingType::ReadOnlyStorage: return "Storage { read_only: true }";
  case BindingType::Filtering: return "Filtering";
  case BindingType::NonFiltering: return "NonFiltering";
  case BindingType::Comparison: return "Comparison";
  case BindingType::Float: return "Float { filterable: true }";
  case BindingType::UnfilterableFloat: return "Float { filterable: false }";
  case BindingType::Depth: return "Depth";
  case BindingType::Sint: return "Sint";
  case BindingType::Uint: return "Uint";
  case BindingType::WriteOnly: return "WriteOnly";
  case BindingType::ReadOnly: return "ReadOnly";
  case BindingType::ReadWrite: return "ReadWrite";
  case BindingType::Atomic: return "Atomic";
  case BindingType::AccelerationStructure: break;
  }
  return "";
}

} // namespace

std::string wgpuStages(uint32_t visibility) {
  return concat("wgpu::ShaderStages::", visibility == target::kComputeStage    ? "COMPUTE"
                                        : visibility == target::kVertexStage   ? "VERTEX"
                                        : visibility == target::kFragmentStage ? "FRAGMENT"
                                                                               : "VERTEX_FRAGMENT");
}

std::string wgpuBindingType(const BindingLayout& layout) {
  const std::string_view variant = variantOf(layout.type);
  const std::string dimension =
      concat("view_dimension: wgpu::TextureViewDimension::", lookUp(kViewDimensions, layout.viewDimension));
  switch (classOf(layout.type)) {
  case target::BindingClass::Buffer:
    return concat("runtime::buffer_type(wgpu::BufferBindingType::", variant, ", ", layout.minBindingSize, ")");
  case target::BindingClass::Sampler:
    return concat("wgpu::BindingType::Sampler(wgpu::SamplerBindingType::", variant, ")");
  case target::BindingClass::Texture:
    return concat("wgpu::BindingType::Texture { sample_type: wgpu::TextureSampleType::", variant, ", ", dimension,
                  ", multisampled: ", layout.multisampled ? "true" : "false", " }");
  case target::BindingClass::AccelerationStructure:
    return "wgpu::BindingType::AccelerationStructure { vertex_return: false }";
  case target::BindingClass::StorageTexture: break;
  }
  return concat("wgpu::BindingType::StorageTexture { access: wgpu::StorageTextureAccess::", variant,
                ", format: wgpu::TextureFormat::", textureFormat(layout.format), ", ", dimension, " }");
}

std::string wgpuVertexFormat(std::string_view format) { return "wgpu::VertexFormat::" + capitalized(format); }

std::set<std::string> wgpuFeatures(const Interface& interface) {
  std::set<std::string> features;
  for (const std::string& feature : interface.features) {
    std::string name = llvm::StringRef(lookUp(kRenamedFeatures, feature)).upper();
    std::ranges::replace(name, '-', '_');
    features.insert(std::move(name));
  }
  if (interface.pushConstants && !interface.pushConstants->slot)
    features.emplace("IMMEDIATES");
  for (const Binding& binding : interface.bindings)
    if (binding.layout.format.ends_with("16unorm") || binding.layout.format.ends_with("16snorm"))
      features.emplace("TEXTURE_FORMAT_16BIT_NORM");
  return features;
}

} // namespace weave::host
