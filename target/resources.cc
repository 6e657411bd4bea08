#include "target/resources.h"

#include "ir/decorations.h"
#include "ir/images.h"
#include "ir/types.h"
#include "target/layout.h"

namespace weave::target {

using namespace ir;

namespace {

/// What the UserTypeGOOGLE of `fixBindingType` starts with.
constexpr std::string_view kTypePrefix = "webgpu:";

ResourceKind kindOf(const Module& module, spv::StorageClass storage, Id type) {
  switch (storage) {
  case spv::StorageClass::PushConstant: return ResourceKind::PushConstants;
  case spv::StorageClass::StorageBuffer: return ResourceKind::StorageBuffer;
  case spv::StorageClass::Uniform:
    return hasDecoration(module, type, spv::Decoration::BufferBlock) ? ResourceKind::StorageBuffer
                                                                     : ResourceKind::UniformBuffer;
  case spv::StorageClass::UniformConstant: break;
  default: return ResourceKind::None;
  }
  switch (module.def(type).op) {
  case Op::OpTypeImage: return ResourceKind::Image;
  case Op::OpTypeSampler: return ResourceKind::Sampler;
  case Op::OpTypeSampledImage: return ResourceKind::CombinedSampler;
  case Op::OpTypeAccelerationStructureKHR: return ResourceKind::AccelerationStructure;
  default: return ResourceKind::Other;
  }
}

} // namespace

bool isResource(const Inst& inst) {
  const auto storage = inst.as<spv::StorageClass>(0);
  return inst.is(Op::OpVariable) && (storage == spv::StorageClass::UniformConstant || isBufferStorage(storage));
}

Resource resourceOf(const Module& module, Inst& variable) {
  if (!isResource(variable))
    return {};
  const auto storage = variable.as<spv::StorageClass>(0);
  Resource resource{.variable = &variable, .type = pointee(module, variable.type)};
  // An array of anything but blocks is the contents of one buffer, whose wrapping struct is missing.
  const auto isBlock = [&](Id type) {
    return hasDecoration(module, type, spv::Decoration::Block) ||
           hasDecoration(module, type, spv::Decoration::BufferBlock);
  };
  if (isArray(module, resource.type) &&
      (storage == spv::StorageClass::UniformConstant || isBlock(elementType(module, resource.type)))) {
    resource.array = resource.type;
    resource.type = elementType(module, resource.array);
  }
  resource.kind = kindOf(module, storage, resource.type);
  if (const std::optional<uint32_t> binding = decorationValue(module, variable.id, spv::Decoration::Binding))
    resource.slot = {decorationValue(module, variable.id, spv::Decoration::DescriptorSet).value_or(0), *binding};
  return resource;
}

llvm::SmallVector<Resource, 8> resources(const Module& module) {
  llvm::SmallVector<Resource, 8> list;
  for (Inst& inst : module.globals)
    if (isResource(inst))
      list.push_back(resourceOf(module, inst));
  return list;
}

void setSlot(Module& module, Id variable, BindingSlot slot) {
  decorate(module, variable, spv::Decoration::DescriptorSet, {slot.group});
  decorate(module, variable, spv::Decoration::Binding, {slot.binding});
}

void fixBindingType(Module& module, Id variable, BindingType type) {
  removeDecoration(module, variable, spv::Decoration::UserTypeGOOGLE);
  std::vector<uint32_t> operands{variable, word(spv::Decoration::UserTypeGOOGLE)};
  appendString(operands, std::string(kTypePrefix).append(nameOf(type)));
  module.attach(module.create(Op::OpDecorateString, 0, operands));
  module.addExtension("SPV_GOOGLE_user_type");
  if (module.version < version(1, 4))
    module.addExtension("SPV_GOOGLE_decorate_string");
}

std::optional<BindingType> fixedBindingType(const Module& module, Id variable) {
  const Inst* decoration = findDecoration(module, variable, spv::Decoration::UserTypeGOOGLE);
  const std::string_view text = decoration ? decoration->string(2) : "";
  return text.starts_with(kTypePrefix) ? findBindingType(text.substr(kTypePrefix.size())) : std::nullopt;
}

bool isDepthTexture(const Module& module, const VariableUse& use) {
  const std::optional<ImageType> image = use.variable ? imageIn(module, use.variable->type) : std::nullopt;
  return image && image->depth && (use.compares || fixedBindingType(module, use.variable->id) == BindingType::Depth);
}

bool canBeFiltered(const Module& module, const Inst& variable) {
  const std::optional<ImageType> image = imageIn(module, variable.type);
  return image && !image->depth && isFloat(module, image->sampledType) &&
         fixedBindingType(module, variable.id) != BindingType::UnfilterableFloat;
}

std::string describe(BindingSlot slot) {
  return "@group(" + std::to_string(slot.group) + ") @binding(" + std::to_string(slot.binding) + ")";
}

} // namespace weave::target
