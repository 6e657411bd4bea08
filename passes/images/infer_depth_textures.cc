#include "passes/images/infer_depth_textures.h"

#include "ir/decorations.h"
#include "ir/types.h"
#include "passes/bindings/plan_bindings.h"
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

class DepthInference {
public:
  DepthInference(Module& module, HostChanges& host) : module_(module), host_(host), rebinder_(module) {}

  llvm::Error run() {
    for (const Inst* user : rebinder_.users())
      if (!worksOnDepthTexture(module_, *user))
        neededAsColor_.insert(rebinder_.uses().root((*user)[0]));
    for (const Resource& resource : resources(module_)) {
      if (resource.kind == ResourceKind::Sampler)
        settleSampler(resource);
      else if (const std::optional<ImageType> image = imageIn(module_, resource.type); image && !image->storage)
        settleImage(resource, *image);
    }
    for (Inst* user : rebinder_.users()) {
      const Choice images = choices_.lookup(rebinder_.uses().root((*user)[0]));
      const Id image = worksOnDepthTexture(module_, *user) ? images.usual : images.special;
      const bool compares = ImageAccess::describes(user->op) && ImageAccess(*user).reference;
      const Id sampler = compares ? choices_.lookup(rebinder_.uses().samplerRoot((*user)[0])).special : 0;
      if (image || sampler)
        rebinder_.rebind(*user, image, sampler);
    }
    return rebinder_.finish();
  }

private:
  /// The variables that take the place of one, or 0 where it stays. `special` is for the uses of an image that need a
  /// color texture, and for the comparisons of a sampler.
  struct Choice {
    Id usual = 0;
    Id special = 0;
  };

  Id bindAgain(const Resource& resource, Id copy, std::string_view suffix, std::string_view why) {
    if (const std::string_view name = nameOf(module_, resource.id()); !name.empty())
      setName(module_, copy, std::string(name) + std::string(suffix));
    if (resource.slot)
      setSlot(module_, copy, addDuplicateBinding(host_, *resource.slot, why));
    return copy;
  }

  void settleSampler(const Resource& resource) {
    if (const VariableUse& use = rebinder_.uses().of(resource.id()); use.compares && use.samples)
      choices_[resource.variable].special =
          bindAgain(resource, rebinder_.copy(resource, resource.type), "_comparison", "as a comparison sampler");
  }

  void settleImage(const Resource& resource, ImageType image) {
    const bool compares = rebinder_.uses().of(resource.id()).compares;
    const bool asColor = neededAsColor_.contains(resource.variable);
    const bool canBeDepth =
        isFloat(module_, image.sampledType) && (image.dim == spv::Dim::Dim2D || image.dim == spv::Dim::Cube);
    const bool depth = canBeDepth && (compares || (image.depth && !asColor));
    Choice& choice = choices_[resource.variable];
    if (depth != image.depth) {
      image.depth = depth;
      choice.usual = choice.special = rebinder_.copy(resource, image);
      rebinder_.retire(resource);
    }
    if (depth && asColor) {
      image.depth = false;
      choice.special = bindAgain(resource, rebinder_.copy(resource, image), "_color", "as a float texture");
    }
  }

  Module& module_;
  HostChanges& host_;
  Rebinder rebinder_;
  llvm::SmallPtrSet<const Inst*, 8> neededAsColor_;
  llvm::SmallDenseMap<const Inst*, Choice, 8> choices_;
};

} // namespace

llvm::Error inferDepthTextures(Module& module, const WgslOptions& options, HostChanges& host) {
  planBindings(module, options, host);
  return DepthInference(module, host).run();
}

bool mayHaveDepthTextures(const ir::Module& module, const ir::Features& features) {
  if (features.hasBetween(ir::Op::OpImageSampleDrefImplicitLod, ir::Op::OpImageSampleDrefExplicitLod) ||
      features.has(ir::Op::OpImageDrefGather))
    return true;
  if (!features.has(ir::Op::OpTypeImage))
    return false;
  return llvm::any_of(module.globals,
                      [&](const Inst& inst) { return inst.is(Op::OpTypeImage) && imageIn(module, inst.id)->depth; });
}

} // namespace weave::passes
