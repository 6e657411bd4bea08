#include "wgsl/binding_layouts.h"

#include "ir/constants.h"
#include "ir/types.h"
#include "target/texel_formats.h"
#include "wgsl/resources.h"

namespace weave::wgsl {

using llvm::StringRef;
using target::ResourceKind;

BindingLayouts::BindingLayouts(const ir::Module& module, const ir::VariableUses& uses, Requirements& requirements)
    : module_(module), uses_(uses), requirements_(requirements), layouts_(module), atomics_(module) {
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
    if (image->depth || !ir::isFloat(module_, image->sampledType))
      nonFilteringSamplers_.insert(sampler);
  });
  for (const auto& [texture, sampler] : pairs)
    if (!nonFilteringSamplers_.contains(sampler))
      filteredTextures_.insert(texture);
}

void BindingLayouts::write(llvm::json::OStream& json, const target::Resource& resource, uint32_t visibility) {
  json.attribute("binding", resource.slot->binding);
  json.attribute("visibility", visibility);
  if (resource.kind == ResourceKind::Sampler) {
    const char* type = uses_.of(resource.id()).compares                    ? "comparison"
                       : nonFilteringSamplers_.contains(resource.variable) ? "non-filtering"
                                                                           : "filtering";
    json.attributeObject("sampler", [&] { json.attribute("type", type); });
  } else if (resource.kind != ResourceKind::Image) {
    json.attributeObject("buffer", [&] { writeBuffer(json, resource); });
  } else if (ir::imageIn(module_, resource.type)->storage) {
    json.attributeObject("storageTexture", [&] { writeStorageTexture(json, resource); });
  } else {
    json.attributeObject("texture", [&] { writeTexture(json, resource); });
  }
  if (resource.array) {
    const std::optional<uint32_t> count = ir::elementCount(module_, resource.array);
    json.attribute("count", count ? llvm::json::Value(*count) : nullptr);
    requireArray(resource);
  }
}

void BindingLayouts::writeBuffer(llvm::json::OStream& json, const target::Resource& resource) {
  const bool isWritable = bufferAccess(module_, atomics_, uses_.of(resource.id())) != Access::Read;
  json.attribute("type", resource.kind == ResourceKind::UniformBuffer ? "uniform"
                         : isWritable                                 ? "storage"
                                                                      : "read-only-storage");
  json.attribute("minBindingSize", size(resource));
}

void BindingLayouts::writeTexture(llvm::json::OStream& json, const target::Resource& resource) {
  const ir::ImageType image = *ir::imageIn(module_, resource.type);
  const char* type = filteredTextures_.contains(resource.variable) ? "float" : "unfilterable-float";
  if (isDepthTexture(image, uses_.of(resource.id())))
    type = "depth";
  else if (!ir::isFloat(module_, image.sampledType))
    type = texelSign(module_, image) == Sign::Signed ? "sint" : "uint";
  json.attribute("sampleType", type);
  json.attribute("viewDimension", StringRef(viewDimension(image)));
  json.attribute("multisampled", image.multisampled);
}

void BindingLayouts::writeStorageTexture(llvm::json::OStream& json, const target::Resource& resource) {
  constexpr const char* kAccessNames[] = {"read-only", "write-only", "read-write", "atomic"};
  const ir::ImageType image = *ir::imageIn(module_, resource.type);
  const target::TexelFormat& format = *target::findTexelFormat(image.format);
  const Access access = textureAccess(module_, uses_, uses_.of(resource.id()));
  json.attribute("access", kAccessNames[ir::word(access)]);
  json.attribute("format", StringRef(format.name));
  json.attribute("viewDimension", StringRef(viewDimension(image)));

  if (!format.feature.empty())
    requirements_.features.emplace(format.feature);
  if (access == Access::ReadWrite && !format.readWriteFeature.empty())
    requirements_.features.emplace(format.readWriteFeature);
  if (access == Access::Atomic)
    requirements_.features.emplace("texture-atomic");
  if (access != Access::Write)
    requirements_.languageFeatures.emplace("readonly_and_readwrite_storage_textures");
  if (format.feature == target::kTier1Formats)
    requirements_.languageFeatures.emplace("texture_formats_tier1");
}

void BindingLayouts::requireArray(const target::Resource& resource) {
  const std::optional<ir::ImageType> image = ir::imageIn(module_, resource.type);
  const bool isStorageTexture = image && image->storage;
  const bool isUniform = resource.kind == ResourceKind::UniformBuffer;
  const bool isBuffer = isUniform || resource.kind == ResourceKind::StorageBuffer;
  requirements_.features.emplace(isBuffer ? "buffer-binding-array" : "texture-binding-array");
  if (isUniform)
    requirements_.features.emplace("uniform-buffer-binding-arrays");
  else if (isBuffer || isStorageTexture)
    requirements_.features.emplace("storage-resource-binding-array");
  if (nonUniformArrays_.contains(resource.variable) && !isUniform)
    requirements_.features.emplace(isStorageTexture ? "storage-texture-array-non-uniform-indexing"
                                                    : "sampled-texture-and-storage-buffer-array-non-uniform-indexing");
}

} // namespace weave::wgsl
