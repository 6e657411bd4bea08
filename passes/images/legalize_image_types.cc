#include "passes/images/legalize_image_types.h"

#include "ir/analysis/entry_points.h"
#include "ir/constants.h"
#include "ir/decorations.h"
#include "passes/bindings/rebinder.h"
#include "passes/images/components.h"
#include "passes/stages/lower_built_ins.h"
#include "target/texel_formats.h"

#include <llvm/ADT/SmallPtrSet.h>

#include <set>

namespace weave::passes {
namespace {

using namespace ir;
using namespace target;
using namespace host;
using spv::Dim;

constexpr uint32_t kCubeFaces = 6;

bool isSizeQuery(const Inst& inst) { return inst.is(Op::OpImageQuerySize) || inst.is(Op::OpImageQuerySizeLod); }

/// WebGPU's 1D textures have one level. They can be loaded from, and sampled in the plainest way.
bool worksOn1D(const Module& module, const Inst& user) {
  if (!ImageAccess::describes(user.op))
    return user.is(Op::OpImageQuerySizeLod) ? isZero(module, user[1])
                                            : !user.is(Op::OpImageQueryLevels) && !user.is(Op::OpImageQueryLod);
  const ImageAccess access(user);
  if (!access.hasSampler())
    return !access.lod || isZero(module, access.lod);
  return access.hasImplicitLod() && !access.bias && !access.constOffset && !access.reference;
}

/// The signedness that Vulkan asks of the texels when `user` reads or writes an image of integers.
bool accessesAsSigned(const Module& module, const Inst& user, const ImageType& image) {
  const uint32_t bits = ImageAccess(user).otherBits;
  if (bits & (word(spv::ImageOperandsMask::SignExtend) | word(spv::ImageOperandsMask::ZeroExtend)))
    return (bits & word(spv::ImageOperandsMask::SignExtend)) != 0;
  const TexelFormat* format = findTexelFormat(image.format);
  return format ? format->channel == TexelFormat::Channel::Sint : isSigned(module, image.sampledType);
}

class ImageSettler {
public:
  ImageSettler(Module& module, const WgslOptions& options, HostChanges& host)
      : module_(module), options_(options), host_(host), rebinder_(module) {}

  llvm::Error run() {
    for (const Inst* user : rebinder_.users()) {
      Inst& variable = *rebinder_.uses().root((*user)[0]);
      if (!worksOn1D(module_, *user))
        noteNeeds2D(variable);
      if (llvm::Error failure = noteSignedness(*user, variable))
        return failure;
    }
    for (const Resource& resource : resources(module_))
      if (const std::optional<ImageType> image = imageIn(module_, resource.type))
        settle(resource, *image);
    for (Inst* user : rebinder_.users()) {
      const auto found = changes_.find(rebinder_.uses().root((*user)[0]));
      if (found == changes_.end())
        continue;
      const Change& change = found->second;
      rebinder_.rebind(*user, change.variable);
      const bool leavesStorage = change.before.storage && !change.after.storage;
      if (leavesStorage && user->is(Op::OpImageQuerySize) && !change.after.multisampled)
        module_.rewrite(*user, Op::OpImageQuerySizeLod, {(*user)[0], u32Constant(module_, 0)});
      if (change.before.dim == Dim::SubpassData)
        fetchAtFragment(*user);
      else if (change.before.dim == Dim::Dim1D && change.after.dim == Dim::Dim2D)
        addRow(*user, change.after);
      else if (change.before.dim == Dim::Cube && change.after.dim == Dim::Dim2D && isSizeQuery(*user))
        measureCubes(*user, change.before);
      if (leavesStorage && user->is(Op::OpImageRead))
        fetch(*user, ImageAccess(*user));
    }
    if (llvm::Error failure = rebinder_.finish())
      return failure;
    if (fragCoord_)
      completeInterfaces(module_);
    return llvm::Error::success();
  }

private:
  struct Change {
    Id variable;
    ImageType before;
    ImageType after;
  };

  llvm::Error noteSignedness(const Inst& user, const Inst& variable) {
    const std::optional<ImageType> image = imageIn(module_, variable.type);
    // The format of a storage texture says it all.
    if (!image || !isInt(module_, image->sampledType) || !ImageAccess::describes(user.op) ||
        (image->storage && image->format != spv::ImageFormat::Unknown))
      return llvm::Error::success();
    const bool wanted = accessesAsSigned(module_, user, *image);
    if (holdsSigned_.try_emplace(&variable, wanted).first->second == wanted)
      return llvm::Error::success();
    return error(user, describe(module_, variable.id) + " is used both with signed and with unsigned texels, but " +
                           "a WebGPU texture has one or the other")
        .help("use it in one way, and convert the values");
  }

  /// A pipeline has one layout for a slot, so the other stage's variable there follows.
  void noteNeeds2D(Inst& variable) {
    if (!needs2D_.insert(&variable).second || host_.stages.pipelines.empty())
      return;
    if (const Resource resource = resourceOf(module_, variable);
        resource.slot && imageIn(module_, resource.type)->dim == Dim::Dim1D)
      slotsThatNeed2D_.insert(*resource.slot);
  }

  void settle(const Resource& resource, const ImageType& before) {
    ImageType image = before;
    if (const auto found = holdsSigned_.find(resource.variable); found != holdsSigned_.end())
      image.sampledType = intType(module_, bitWidth(module_, image.sampledType), found->second);
    const BindingSlot slot = resource.slot.value_or(BindingSlot{});
    if (image.dim == Dim::SubpassData) {
      const uint32_t index = decorationValue(module_, resource.id(), spv::Decoration::InputAttachmentIndex).value_or(0);
      removeDecoration(module_, resource.id(), spv::Decoration::InputAttachmentIndex);
      image = {.sampledType = image.sampledType, .multisampled = image.multisampled};
      host_.bindings.push_back({OriginKind::InputAttachment, slot, slot, index});
      host_.notes.push_back("input attachment " + std::to_string(index) + " is the texture at " + describe(slot));
    } else if (image.dim == Dim::Dim1D &&
               (image.arrayed || needs2D_.contains(resource.variable) || slotsThatNeed2D_.contains(slot))) {
      image.dim = Dim::Dim2D;
      host_.notes.push_back("the 1D image at " + describe(slot) + " is a 2D texture with one row");
    } else if (image.dim == Dim::Cube && image.storage) {
      image.dim = Dim::Dim2D;
      image.arrayed = true;
      host_.notes.push_back("the cube storage image at " + describe(slot) +
                            " is a 2D array with a layer for each face");
    }
    if (image.storage && image.format == spv::ImageFormat::Unknown) {
      image.format = requestedFormat(module_, options_, image, resource.slot);
      if (const TexelFormat* format = findTexelFormat(image.format); format && !format->feature.empty())
        module_.addCapability(spv::Capability::StorageImageExtendedFormats);
    }
    if (image.format == spv::ImageFormat::Unknown &&
        needsNoFormat(module_, image, rebinder_.uses().of(resource.id()))) {
      image.storage = false;
      host_.notes.push_back("the storage image at " + describe(slot) + " is a sampled texture, which needs no format");
    }
    if (image == before)
      return;
    changes_[resource.variable] = {rebinder_.copy(resource, image), before, image};
    rebinder_.retire(resource);
  }

  void replace(Inst& user, const ImageAccess& access) { module_.rewrite(user, access.op(), access.operands()); }

  /// A fetch always gives four components, and a read may give fewer.
  void fetch(Inst& user, ImageAccess access) {
    Builder b(module_, user);
    access.kind = ImageAccess::Kind::Fetch;
    if (componentCount(module_, user.type) == 4)
      return replace(user, access);
    const Id texel = b.emit(access.op(), vectorType(module_, scalarOf(module_, user.type).id, 4), access.operands());
    module_.rewrite(user, Op::OpCopyObject, {leadingComponents(b, texel, componentCount(module_, user.type))});
  }

  /// The coordinate of a subpass read is always zero.
  void fetchAtFragment(Inst& user) {
    if (!user.is(Op::OpImageRead))
      return;
    if (!fragCoord_)
      fragCoord_ =
          builtInInput(module_, spv::BuiltIn::FragCoord, vectorType(module_, floatType(module_), 4), "frag_coord");
    Builder b(module_, user);
    ImageAccess access(user);
    access.coordinate = b.emit(Op::OpConvertFToS, vectorType(module_, intType(module_, 32, true), 2),
                               {leadingComponents(b, b.load(fragCoord_), 2)});
    fetch(user, std::move(access));
  }

  /// The size that `query` gives once its image is a 2D one.
  Components measure(Builder& b, const Inst& query, bool arrayed) {
    const Id type = vectorType(module_, scalarOf(module_, query.type).id, arrayed ? 3 : 2);
    return componentsOf(b, b.emit(query.op, type, query.operands()));
  }

  void measureCubes(Inst& query, const ImageType& cube) {
    Builder b(module_, query);
    Components size = measure(b, query, true);
    if (cube.arrayed)
      size[2] = b.binary(Op::OpSDiv, size[2], constant(module_, module_.typeOf(size[2]), kCubeFaces));
    else
      size.pop_back();
    module_.rewrite(query, Op::OpCompositeConstruct, size);
  }

  void addRow(Inst& user, const ImageType& image) {
    Builder b(module_, user);
    const auto withY = [&](Id value, bool isCentre, bool arrayed) {
      Components components = componentsOf(b, value);
      components.truncate(std::min<size_t>(components.size(), arrayed ? 2 : 1));
      const Id scalar = module_.typeOf(components.front());
      const bool isF32 = isFloat(module_, scalar) && bitWidth(module_, scalar) == 32;
      components.insert(components.begin() + 1,
                        isCentre && isF32 ? f32Constant(module_, 0.5F) : constant(module_, scalar, 0));
      return vectorOf(b, components);
    };
    if (isSizeQuery(user)) {
      Components size = measure(b, user, image.arrayed);
      size.erase(size.begin() + 1);
      module_.rewrite(user, Op::OpCopyObject, {vectorOf(b, size)});
    } else if (ImageAccess::describes(user.op)) {
      ImageAccess access(user);
      access.coordinate = withY(access.coordinate, true, image.arrayed);
      for (Id* operand : {&access.gradientX, &access.gradientY, &access.offset})
        if (*operand)
          *operand = withY(*operand, false, false);
      if (const Id scalar = module_.typeOf(access.constOffset))
        access.constOffset = compositeConstant(module_, vectorType(module_, scalar, 2),
                                               {access.constOffset, constant(module_, scalar, 0)});
      replace(user, access);
    } else if (user.is(Op::OpImageTexelPointer) || user.is(Op::OpImageQueryLod)) {
      user.set(1, withY(user[1], true, image.arrayed && user.is(Op::OpImageTexelPointer)));
    }
  }

  Module& module_;
  const WgslOptions& options_;
  HostChanges& host_;
  Rebinder rebinder_;
  llvm::SmallPtrSet<const Inst*, 8> needs2D_;
  std::set<BindingSlot> slotsThatNeed2D_;
  llvm::SmallDenseMap<const Inst*, bool> holdsSigned_;
  llvm::SmallDenseMap<const Inst*, Change> changes_;
  Id fragCoord_ = 0;
};

} // namespace

llvm::Error legalizeImageTypes(Module& module, const WgslOptions& options, HostChanges& host) {
  return ImageSettler(module, options, host).run();
}

bool hasImageTypesToLegalize(const Module& module) {
  return llvm::any_of(module.globals, [&](const Inst& inst) {
    if (!inst.is(Op::OpTypeImage))
      return false;
    const ImageType image = *imageIn(module, inst.id);
    return image.dim == Dim::Dim1D || (!image.storage && isInt(module, image.sampledType)) ||
           (image.storage && (image.dim == Dim::Cube || image.format == spv::ImageFormat::Unknown));
  });
}

bool needsNoFormat(const Module& module, const ImageType& image, const VariableUse& use) {
  return image.storage && image.dim != Dim::Buffer && !image.multisampled &&
         bitWidth(module, image.sampledType) == 32 && !use.firstWrite && !use.atomic && !use.firstEscape;
}

spv::ImageFormat requestedFormat(const Module& module, const WgslOptions& options, const ImageType& image,
                                 std::optional<BindingSlot> slot) {
  // Of the formats for all images, one that fits wins, so that floats and integers can each be given one.
  const auto rank = [&](const StorageFormat& request) {
    if (request.slot)
      return request.slot == slot ? 3 : 0;
    const TexelFormat* format = findTexelFormat(request.format);
    if (!format || (format->channel == TexelFormat::Channel::Float) != isFloat(module, image.sampledType))
      return 0;
    return (format->channel == TexelFormat::Channel::Sint) == isSigned(module, image.sampledType) ? 2 : 1;
  };
  const StorageFormat* best = nullptr;
  for (const StorageFormat& request : options.storageFormats)
    if (rank(request) >= (best ? rank(*best) : 1))
      best = &request;
  return best ? best->format : spv::ImageFormat::Unknown;
}

} // namespace weave::passes
