#include "wgsl/binding_layouts.h"

#include "ir/constants.h"
#include "ir/types.h"
#include "target/texel_formats.h"
#include "wgsl/resources.h"

namespace weave::wgsl {

using target::BindingType;
using target::ResourceKind;

BindingLayouts::BindingLayouts(const ir::Module& module, const ir::VariableUses& uses, host::Interface& interface)
    : module_(module), uses_(uses), interface_(interface), layouts_(module), atomics_(module) {
  findFiltering();
  module.forEachBodyInst([&](const Inst& inst) {
    if (ir::isAccessChain(inst.op) && module.def(inst[0]).is(Op::OpVariable) && !ir::constantValue(module, inst[1]))
      nonUniformArrays_.insert(&module.def(inst[0]));
  });
}

/// WebGPU lets no filtering sampler meet a texture that cannot be filtered.
void BindingLayouts::findFiltering() {
  std::vector<std::pair<const Inst*, const Inst*>> pairs;
  module_.forEachBodyInst([&](const Inst& inst) {
    if (!ir::ImageAccess::describes(inst.op))
      return;
    const Inst* sampler = uses_.samplerRoot(inst[0]);
    const Inst* texture = uses_.root(inst[0]);
    const std::optional<ir::ImageType> image = ir::imageIn(module_, texture ? texture->type : 0);
    if (!sampler || !image || ir::ImageAccess(inst).reference)
      return;
    pairs.emplace_back(texture, sampler);
    if (!target::canBeFiltered(module_, *texture) ||
        target::fixedBindingType(module_, sampler->id) == BindingType::NonFiltering)
      nonFilteringSamplers_.insert(sampler);
  });
  for (const auto& [texture, sampler] : pairs)
    if (!nonFilteringSamplers_.contains(sampler))
      filteredTextures_.insert(texture);
}

host::BindingLayout BindingLayouts::of(const target::Resource& resource) {
  host::BindingLayout layout;
  if (resource.kind == ResourceKind::Sampler) {
    layout.type = samplerType(resource);
  } else if (resource.kind == ResourceKind::AccelerationStructure) {
    layout.type = BindingType::AccelerationStructure;
  } else if (resource.kind != ResourceKind::Image) {
    layout.type = bufferType(resource);
    layout.minBindingSize = size(resource);
  } else if (const ir::ImageType image = *ir::imageIn(module_, resource.type); image.storage) {
    const target::TexelFormat& format = *target::findTexelFormat(image.format);
    layout = {.type = storageAccess(resource, format), .viewDimension = viewDimension(image), .format = format.name};
  } else {
    layout = {
        .type = sampleType(resource, image), .viewDimension = viewDimension(image), .multisampled = image.multisampled};
  }
  if (resource.array) {
    layout.count = ir::elementCount(module_, resource.array).value_or(0);
    requireArray(resource);
  }
  return layout;
}

BindingType BindingLayouts::bufferType(const target::Resource& resource) const {
  if (resource.kind == ResourceKind::UniformBuffer)
    return BindingType::Uniform;
  return bufferAccess(module_, atomics_, uses_.of(resource.id())) == Access::Read ? BindingType::ReadOnlyStorage
                                                                                  : BindingType::Storage;
}

BindingType BindingLayouts::samplerType(const target::Resource& resource) const {
  if (uses_.of(resource.id()).compares)
    return BindingType::Comparison;
  return nonFilteringSamplers_.contains(resource.variable) ? BindingType::NonFiltering : BindingType::Filtering;
}

BindingType BindingLayouts::sampleType(const target::Resource& resource, const ir::ImageType& image) const {
  if (target::isDepthTexture(module_, uses_.of(resource.id())))
    return BindingType::Depth;
  if (!ir::isFloat(module_, image.sampledType))
    return texelSign(module_, image) == Sign::Signed ? BindingType::Sint : BindingType::Uint;
  return filteredTextures_.contains(resource.variable) ||
                 target::fixedBindingType(module_, resource.id()) == BindingType::Float
             ? BindingType::Float
             : BindingType::UnfilterableFloat;
}

BindingType BindingLayouts::storageAccess(const target::Resource& resource, const target::TexelFormat& format) {
  // In the order of `Access`.
  constexpr BindingType kTypes[] = {BindingType::ReadOnly, BindingType::WriteOnly, BindingType::ReadWrite,
                                    BindingType::Atomic};
  const Access access = textureAccess(module_, uses_, uses_.of(resource.id()));
  if (!format.feature.empty())
    interface_.features.emplace(format.feature);
  if (access == Access::ReadWrite && !format.readWriteFeature.empty())
    interface_.features.emplace(format.readWriteFeature);
  if (access == Access::Atomic)
    interface_.features.emplace("texture-atomic");
  if (access != Access::Write)
    interface_.languageFeatures.emplace("readonly_and_readwrite_storage_textures");
  if (format.feature == target::kTier1Formats)
    interface_.languageFeatures.emplace("texture_formats_tier1");
  return kTypes[ir::word(access)];
}

void BindingLayouts::requireArray(const target::Resource& resource) {
  if (resource.kind == ResourceKind::AccelerationStructure) {
    interface_.features.emplace("acceleration-structure-binding-array");
    return;
  }
  const std::optional<ir::ImageType> image = ir::imageIn(module_, resource.type);
  const bool isStorageTexture = image && image->storage;
  const bool isUniform = resource.kind == ResourceKind::UniformBuffer;
  const bool isBuffer = isUniform || resource.kind == ResourceKind::StorageBuffer;
  interface_.features.emplace(isBuffer ? "buffer-binding-array" : "texture-binding-array");
  if (isUniform)
    interface_.features.emplace("uniform-buffer-binding-arrays");
  else if (isBuffer || isStorageTexture)
    interface_.features.emplace("storage-resource-binding-array");
  if (nonUniformArrays_.contains(resource.variable) && !isUniform)
    interface_.features.emplace(isStorageTexture ? "storage-texture-array-non-uniform-indexing"
                                                 : "sampled-texture-and-storage-buffer-array-non-uniform-indexing");
}

} // namespace weave::wgsl
