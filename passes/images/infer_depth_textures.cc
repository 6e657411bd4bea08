#include "passes/images/infer_depth_textures.h"

#include "ir/analysis/uses.h"
#include "ir/builder.h"
#include "ir/constants.h"
#include "ir/decorations.h"
#include "ir/types.h"
#include "passes/bindings/rebinder.h"

#include <llvm/ADT/SmallPtrSet.h>

namespace weave::passes {
namespace {

using namespace ir;
using namespace target;
using namespace host;

bool worksOnDepthTexture(const Module& module, const Inst& user) {
  if (!ImageAccess::describes(user.op))
    return true;
  const ImageAccess access(user);
  return access.reference ||
         (!access.bias && !access.gradientX && (!access.component || isZero(module, access.component)));
}

/// Whether all that is used of `user`'s result is the one channel that a depth format has.
bool readsOnlyDepth(const Module& module, const Uses& uses, const Inst& user) {
  if (!ImageAccess::describes(user.op) || !isVector(module, user.type))
    return true;
  if (const ImageAccess access(user); access.kind == ImageAccess::Kind::Gather)
    return !access.component || isZero(module, access.component);
  return llvm::all_of(uses.of(user.id), [&](const Inst* reader) {
    if (reader->is(Op::OpVectorShuffle))
      return (*reader)[0] == user.id && llvm::count(reader->operands(2), 0U) == reader->size() - 2;
    return reader->is(Op::OpCompositeExtract) && (*reader)[1] == 0;
  });
}

/// Vulkan reads a depth as (depth, 0, 0, 1). WebGPU leaves the last three open, unless it is bound as a depth texture.
void fillOtherChannels(Module& module, Inst& user) {
  const ImageAccess access(user);
  const Id scalar = scalarOf(module, user.type).id;
  const Id zero = constant(module, scalar, 0);
  const Id one = bitWidth(module, scalar) == 16 ? constant(module, scalar, 0x3c00) : f32Constant(module, 1);
  if (access.component) {
    const Id channel = constantValue(module, access.component) == 3U ? one : zero;
    return module.rewrite(user, Op::OpCompositeConstruct, {channel, channel, channel, channel});
  }
  Builder b(module, user);
  module.rewrite(user, Op::OpCompositeConstruct,
                 {b.extract(b.emit(user.op, user.type, user.operands()), {0}), zero, zero, one});
}

class DepthInference {
public:
  DepthInference(Module& module, const WgslOptions& options, HostChanges& host)
      : module_(module), options_(options), host_(host), rebinder_(module),
        comparedByPartner_(variablesIn(host.comparedImages)), sampledByPartner_(variablesIn(host.samplingSamplers)) {}

  llvm::Error run() {
    std::optional<Uses> uses;
    for (const Inst* user : rebinder_.users()) {
      Inst* variable = rebinder_.uses().root((*user)[0]);
      if (!mustBeDepth(*variable)) {
        const std::optional<ImageType> image = imageIn(module_, variable->type);
        if (image && image->depth && !readsOnlyDepth(module_, uses ? *uses : uses.emplace(module_), *user))
          holdsColors_.insert(variable);
      } else if (!worksOnDepthTexture(module_, *user) && !ImageAccess(*user).component) {
        neededAsFloats_.insert(variable);
      }
    }
    for (const Resource& resource : resources(module_)) {
      if (resource.kind == ResourceKind::Sampler)
        settleSampler(resource);
      else if (const std::optional<ImageType> image = imageIn(module_, resource.type); image && !image->storage)
        settleImage(resource, *image);
    }
    for (Inst* user : rebinder_.users()) {
      Inst* variable = rebinder_.uses().root((*user)[0]);
      const Choice images = choices_.lookup(variable);
      const bool isSpecial = !worksOnDepthTexture(module_, *user);
      const Id image = isSpecial ? images.special : images.usual;
      const bool compares = ImageAccess::describes(user->op) && ImageAccess(*user).reference;
      const Id sampler = compares ? choices_.lookup(rebinder_.uses().samplerRoot((*user)[0])).special : 0;
      if (image || sampler)
        rebinder_.rebind(*user, image, sampler);
      if (isSpecial && mustBeDepth(*variable) && isFloat(module_, user->type))
        fillOtherChannels(module_, *user);
    }
    return rebinder_.finish();
  }

private:
  /// The variables that take the place of one, or 0 where it stays. `special` is for the uses of an image that need a
  /// float texture, and for the comparisons of a sampler.
  struct Choice {
    Id usual = 0;
    Id special = 0;
  };

  llvm::SmallPtrSet<const Inst*, 4> variablesIn(const PartnerUses& partnerUses) const {
    llvm::SmallPtrSet<const Inst*, 4> variables;
    if (partnerUses.empty())
      return variables;
    for (Inst& inst : module_.entryPoints) {
      for (const VariableUse& use : rebinder_.uses().below(module_.function(ir::EntryPoint{inst}.function()))) {
        const std::optional<BindingSlot> slot = resourceOf(module_, *use.variable).slot;
        const auto found = slot ? partnerUses.find(host_.sourceOf(*slot)) : partnerUses.end();
        if (found != partnerUses.end() && found->second.contains(EntryKey::of({inst})))
          variables.insert(use.variable);
      }
    }
    return variables;
  }

  std::optional<BindingType> askedType(Inst& variable) const {
    const std::optional<BindingSlot> slot =
        options_.bindingTypes.empty() ? std::nullopt : resourceOf(module_, variable).slot;
    return slot ? host_.fixedType(options_, *slot, BindingClass::Texture) : std::nullopt;
  }

  bool mustBeDepth(Inst& variable) const {
    return rebinder_.uses().of(variable.id).compares || comparedByPartner_.contains(&variable) ||
           askedType(variable) == BindingType::Depth;
  }

  Id bindAgain(const Resource& resource, Id copy, SlotPurpose purpose) {
    const bool isSampler = purpose == SlotPurpose::ComparisonSampler;
    const std::string_view suffix = isSampler ? "_comparison" : "_color";
    const std::string_view why = isSampler ? "as a comparison sampler" : "as a float texture";
    if (const std::string_view name = nameOf(module_, resource.id()); !name.empty())
      setName(module_, copy, std::string(name) + std::string(suffix));
    if (resource.slot)
      setSlot(module_, copy, addDuplicateBinding(host_, {purpose, *resource.slot}, why));
    return copy;
  }

  void settleSampler(const Resource& resource) {
    const VariableUse& use = rebinder_.uses().of(resource.id());
    if (use.compares && (use.samples || sampledByPartner_.contains(resource.variable)))
      choices_[resource.variable].special =
          bindAgain(resource, rebinder_.copy(resource, resource.type), SlotPurpose::ComparisonSampler);
  }

  void settleImage(const Resource& resource, ImageType image) {
    const bool canBeDepth =
        isFloat(module_, image.sampledType) && (image.dim == spv::Dim::Dim2D || image.dim == spv::Dim::Cube);
    const bool depth =
        canBeDepth && (mustBeDepth(*resource.variable) || (image.depth && !holdsColors_.contains(resource.variable) &&
                                                           askedType(*resource.variable) != BindingType::Float));
    Choice& choice = choices_[resource.variable];
    if (depth != image.depth) {
      image.depth = depth;
      choice.usual = choice.special = rebinder_.copy(resource, image);
      rebinder_.retire(resource);
    }
    if (depth && mustBeDepth(*resource.variable) && !rebinder_.uses().of(resource.id()).compares)
      fixBindingType(module_, choice.usual ? choice.usual : resource.id(), BindingType::Depth);
    if (depth && neededAsFloats_.contains(resource.variable)) {
      choice.special = bindAgain(resource, rebinder_.copy(resource, image), SlotPurpose::FloatTexture);
      removeDecoration(module_, choice.special, spv::Decoration::UserTypeGOOGLE);
    }
  }

  Module& module_;
  const WgslOptions& options_;
  HostChanges& host_;
  Rebinder rebinder_;
  /// A pipeline has one layout for a slot, so what one stage does there decides the type in the other too.
  const llvm::SmallPtrSet<const Inst*, 4> comparedByPartner_;
  const llvm::SmallPtrSet<const Inst*, 4> sampledByPartner_;
  /// Declared with depth, never compared, and read for more than one channel.
  llvm::SmallPtrSet<const Inst*, 8> holdsColors_;
  /// Compared, and also sampled in a way that depth textures lack.
  llvm::SmallPtrSet<const Inst*, 8> neededAsFloats_;
  llvm::SmallDenseMap<const Inst*, Choice, 8> choices_;
};

} // namespace

llvm::Error inferDepthTextures(Module& module, const WgslOptions& options, HostChanges& host) {
  return DepthInference(module, options, host).run();
}

bool mayHaveDepthTextures(const ir::Module& module, const ir::Features& features, const WgslOptions& options,
                          const HostChanges& host) {
  if (!host.comparedImages.empty() || !options.bindingTypes.empty())
    return true;
  if (features.hasBetween(ir::Op::OpImageSampleDrefImplicitLod, ir::Op::OpImageSampleDrefExplicitLod) ||
      features.has(ir::Op::OpImageDrefGather))
    return true;
  if (!features.has(ir::Op::OpTypeImage))
    return false;
  return llvm::any_of(module.globals,
                      [&](const Inst& inst) { return inst.is(Op::OpTypeImage) && imageIn(module, inst.id)->depth; });
}

} // namespace weave::passes
