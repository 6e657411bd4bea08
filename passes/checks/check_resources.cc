#include "ir/decorations.h"
#include "ir/images.h"
#include "ir/types.h"
#include "passes/checks/support_check.h"
#include "passes/images/legalize_image_types.h"
#include "target/resources.h"
#include "target/texel_formats.h"

#include <llvm/ADT/MapVector.h>

namespace weave::passes {
namespace {

using namespace ir;
using namespace target;
using spv::Dim;

class ResourceCheck {
public:
  ResourceCheck(SupportCheck& check, const Resource& resource, const VariableUse& use)
      : check_(check), module_(check.module), resource_(resource), use_(use) {}

  void run() {
    if (resource_.kind == ResourceKind::PushConstants)
      return;
    if (!resource_.slot)
      fail(name() + " has no binding", "give it a descriptor set and a binding");
    else if (std::max(resource_.slot->group, resource_.slot->binding) >= kSlotLimit)
      fail(name() + " is at " + describe(*resource_.slot) + ", which is too high for WGSL", "give it a lower binding");
    if (resource_.array && isArray(module_, resource_.type))
      fail("WGSL has no arrays of arrays of resources, such as " + name(), "make it one array");
    else if (resource_.kind == ResourceKind::Other)
      fail("WGSL cannot bind " + describeType(module_, resource_.type) + ", as " + name() + " is",
           "put it in a uniform buffer");
    if (const std::optional<ImageType> image = imageIn(module_, resource_.type))
      checkImage(*image);
  }

private:
  /// WGSL takes a slot as an i32. This leaves room for the bindings that are added.
  static constexpr uint32_t kSlotLimit = 1U << 30;

  std::string name() const { return describe(module_, resource_.id()); }
  void fail(const llvm::Twine& message, const llvm::Twine& advice) {
    check_.report(error(*use_.first, message).help(advice));
  }

  void checkImage(const ImageType& image) {
    if (image.dim == Dim::Buffer)
      return checkFormat(image);
    const bool isKnown = image.dim == Dim::Dim1D || image.dim == Dim::Dim2D || image.dim == Dim::Cube ||
                         ((image.dim == Dim::Dim3D || image.dim == Dim::SubpassData) && !image.arrayed);
    if (!isKnown)
      return fail("WGSL has no " + enumName("Dim", word(image.dim)) + (image.arrayed ? " array" : "") +
                      " textures, such as " + name(),
                  "use a 2D texture");
    const bool isStorage = image.storage && image.dim != Dim::SubpassData;
    if (image.multisampled && (isStorage || image.arrayed || image.coordinates() != 2))
      return fail(llvm::Twine("WGSL has no multisampled ") + (isStorage ? "storage textures" : "texture arrays") +
                      ", such as " + name(),
                  "use a plain multisampled texture for each layer, and render to it");
    if (isStorage)
      checkFormat(image);
    else if (use_.firstWrite)
      check_.report(error(*use_.firstWrite, "this writes to " + name() + ", which is no storage image")
                        .help("declare it as a storage image"));
    else if (bitWidth(module_, image.sampledType) > 32 || isBool(module_, image.sampledType) ||
             !isScalar(module_, image.sampledType))
      fail("WGSL has no textures of " + describeType(module_, image.sampledType) + ", such as " + name(),
           "use 32-bit texels");
  }

  void checkFormat(const ImageType& image) {
    const bool isDeclared = image.format != spv::ImageFormat::Unknown;
    const spv::ImageFormat wanted =
        isDeclared ? image.format : requestedFormat(module_, check_.options, image, resource_.slot);
    const bool isBuffer = image.dim == Dim::Buffer;
    const bool holdsFloats = isFloat(module_, image.sampledType);
    if (wanted == spv::ImageFormat::Unknown) {
      if (needsNoFormat(module_, image, check_.uses.of(resource_.id())))
        return;
      const BindingSlot slot = resource_.slot.value_or(BindingSlot{});
      const std::string_view example = holdsFloats                            ? "rgba8unorm"
                                       : isSigned(module_, image.sampledType) ? "r32sint"
                                                                              : "r32uint";
      return fail(llvm::Twine("WGSL needs the format of the ") + (isBuffer ? "texel buffer " : "storage image ") +
                      name(),
                  "declare it in the shader, or pass it as in --storage-format=" + llvm::Twine(slot.group) + ":" +
                      llvm::Twine(slot.binding) + ":" + example);
    }
    const TexelFormat* format = findTexelFormat(wanted);
    if (!format)
      return fail("WGSL has no storage format like " + enumName("ImageFormat", word(wanted)) + ", which " + name() +
                      " has",
                  "use another format");
    const std::string formatName(format->name);
    if ((format->channel == TexelFormat::Channel::Float) != holdsFloats)
      fail("the format " + formatName + " does not fit " + name() + ", which holds " +
               describeType(module_, image.sampledType),
           holdsFloats ? "use a float or normalized format" : "use an integer format");
    else if (isBuffer && wanted == spv::ImageFormat::R64ui)
      fail("WGSL has no texel buffers of 64-bit integers, such as " + name(), "use a storage buffer");
    else if (!check_.has(Capability::Int64Images) && wanted == spv::ImageFormat::R64ui)
      fail("standard WGSL has no 64-bit textures, such as " + name(), kUseWgpu);
    else if (!isBuffer && !check_.has(Capability::AdapterFormats) && use_.read && use_.firstWrite &&
             format->readWriteFeature == kAdapterFormats)
      fail("WebGPU cannot both read and write a texture of the format " + formatName + ", as is done with " + name(),
           "read one texture and write another, or " + std::string(kUseWgpu));
  }

  SupportCheck& check_;
  const Module& module_;
  const Resource& resource_;
  const VariableUse& use_;
};

} // namespace

void checkResources(SupportCheck& check, llvm::ArrayRef<const Function*> functions) {
  llvm::SmallMapVector<Inst*, VariableUse, 16> used;
  for (const Function* function : functions)
    for (const VariableUse& use : check.uses.in(*function))
      if (isResource(*use.variable))
        used[use.variable].merge(use);
  for (const auto& [variable, use] : used)
    ResourceCheck(check, resourceOf(check.module, *variable), use).run();
}

} // namespace weave::passes
