#include "host/slot_demands.h"

#include "ir/analysis/fold.h"
#include "ir/images.h"
#include "ir/types.h"
#include "target/resources.h"

#include <llvm/ADT/IntEqClasses.h>
#include <llvm/ADT/STLExtras.h>

namespace weave::host {
namespace {

using ir::Id;
using ir::Inst;
using ir::Op;
using target::BindingSlot;
using target::Resource;
using target::ResourceKind;

/// What is done with an image or a sampler, as far as that decides its type in WGSL.
enum HandleUse : uint8_t {
  kImageIsCompared = 1,
  /// With a bias or with gradients, which WGSL's depth textures do not take.
  kImageNeedsFloats = 2,
  kSamplerCompares = 4,
  kSamplerSamples = 8,

  kImageUses = kImageIsCompared | kImageNeedsFloats,
  kSamplerUses = kSamplerCompares | kSamplerSamples,
};

/// Follows each sampling instruction back to its variables. Unlike `ir::VariableUses`, it looks through parameters
/// and local variables, which no pass has taken out yet.
class HandleUses {
public:
  explicit HandleUses(const ir::Module& module) : module_(module) {
    std::vector<const Inst*> samplings;
    module.forEachBodyInst([&](const Inst& inst) {
      if (ir::ImageAccess::describes(inst.op))
        samplings.push_back(&inst);
      else if (inst.is(Op::OpStore) &&
               ir::isBetween(module.def(module.typeOf(inst[1])).op, Op::OpTypeImage, Op::OpTypeSampledImage))
        sources_[inst[0]].push_back(inst[1]);
      else if (const ir::Function* callee = inst.is(Op::OpFunctionCall) ? module.def(inst[0]).function() : nullptr)
        for (const auto& [parameter, argument] :
             llvm::zip(llvm::make_range(callee->parameters().begin(), callee->parameters().end()), inst.operands(1)))
          sources_[parameter.id].push_back(argument);
    });
    for (const Inst* inst : samplings) {
      if (const ir::ImageAccess access(*inst); access.reference)
        mark(access.image, kImageIsCompared | kSamplerCompares);
      else if (access.hasSampler())
        mark(access.image, kSamplerSamples | (access.bias || access.gradientX ? kImageNeedsFloats : 0));
    }
    while (!pending_.empty())
      markSources(module.def(pending_.pop_back_val()));
  }

  uint8_t of(Id variable) const { return uses_.lookup(variable); }

private:
  void mark(Id value, uint8_t uses) {
    if (uint8_t& known = uses_[value]; (known | uses) != known) {
      known |= uses;
      pending_.push_back(value);
    }
  }

  void markSources(const Inst& inst) {
    const uint8_t uses = of(inst.id);
    if (inst.is(Op::OpSampledImage)) {
      mark(inst[0], uses & kImageUses);
      mark(inst[1], uses & kSamplerUses);
    } else if (inst.is(Op::OpLoad) || inst.is(Op::OpCopyObject) || inst.is(Op::OpImage) || ir::isAccessChain(inst.op)) {
      mark(inst[0], uses);
    } else if (inst.is(Op::OpSelect) || inst.is(Op::OpPhi)) {
      for (const Id operand : inst.operands())
        if (module_.typeOf(operand) == inst.type)
          mark(operand, uses);
    } else if (const auto found = sources_.find(inst.id); found != sources_.end()) {
      for (const Id source : found->second)
        mark(source, uses);
    }
  }

  const ir::Module& module_;
  /// The arguments for each parameter, and the handles that are stored to each variable.
  llvm::DenseMap<Id, llvm::SmallVector<Id, 2>> sources_;
  llvm::DenseMap<Id, uint8_t> uses_;
  llvm::SmallVector<Id, 16> pending_;
};

bool isHandle(const Resource& resource) {
  return resource.slot && (resource.kind == ResourceKind::Image || resource.kind == ResourceKind::Sampler ||
                           resource.kind == ResourceKind::CombinedSampler);
}

bool hasDrawParameters(const ir::Module& module) {
  return llvm::any_of(module.annotations, [](const Inst& inst) {
    const auto builtIn = inst.as<spv::BuiltIn>(2);
    return inst.is(Op::OpDecorate) && inst[1] == ir::word(spv::Decoration::BuiltIn) &&
           (builtIn == spv::BuiltIn::BaseVertex || builtIn == spv::BuiltIn::BaseInstance ||
            builtIn == spv::BuiltIn::DrawIndex);
  });
}

bool comparesDepth(const ir::Module& module) {
  bool found = false;
  module.forEachBodyInst([&](const Inst& inst) {
    found = found || (ir::ImageAccess::describes(inst.op) && ir::ImageAccess(inst).reference);
  });
  return found;
}

class Collector {
public:
  Collector(const ir::Module& module, const target::WgslOptions& options)
      : module_(module), options_(options), resources_(target::resources(module)), demands_(result_.demands) {}

  Declarations run(llvm::ArrayRef<RenderPipeline> pipelines) {
    bool sharesSlots = false;
    for (const Resource& resource : resources_)
      sharesSlots |= !add(resource);
    if (options_.drawParameters == target::DrawParameters::Uniform && hasDrawParameters(module_))
      demands_.requests.push_back({SlotPurpose::DrawParameters});
    if (options_.log)
      demands_.requests.push_back({SlotPurpose::Log});
    if (llvm::none_of(resources_, isHandle))
      return std::move(result_);
    if (sharesSlots)
      for (Inst& inst : module_.entryPoints)
        addSharedSlots(usedBy(ir::EntryPoint{inst}));
    if (comparesDepth(module_))
      addSecondBindings(pipelines);
    return std::move(result_);
  }

private:
  /// False if another resource has its slot.
  bool add(const Resource& resource) {
    if (resource.kind == ResourceKind::PushConstants && options_.pushConstants == target::PushConstants::Uniform)
      demands_.requests.push_back({SlotPurpose::PushConstants});
    if (resource.kind == ResourceKind::PushConstants || !resource.slot)
      return true;
    if (resource.kind == ResourceKind::CombinedSampler)
      demands_.requests.push_back({SlotPurpose::Sampler, *resource.slot});
    if (const Inst& array = module_.def(resource.array);
        array.is(Op::OpTypeArray) && isHandle(resource) && !options_.target.has(target::Capability::BindingArrays)) {
      uint32_t& length = demands_.arrays[*resource.slot];
      length = std::max<uint32_t>(length, ir::defaultValue(module_, array[1]).value_or(0));
    }
    return demands_.declared.insert(*resource.slot).second;
  }

  /// The resources with a slot, in the order of their first use.
  llvm::SmallVector<Resource, 8> usedBy(ir::EntryPoint entry) {
    if (!uses_)
      uses_.emplace(module_);
    llvm::SmallVector<Resource, 8> used;
    for (const ir::VariableUse& use : uses_->below(module_.function(entry.function())))
      if (const Resource resource = target::resourceOf(module_, *use.variable); resource.slot)
        used.push_back(resource);
    return used;
  }

  void addSharedSlots(llvm::ArrayRef<Resource> used) {
    // For each slot, the first resource that is no sampler.
    std::map<BindingSlot, const Resource*> holders;
    for (const Resource& resource : used) {
      if (resource.kind == ResourceKind::Sampler)
        continue;
      const Resource& holder = *holders.try_emplace(*resource.slot, &resource).first->second;
      if (isHandle(resource) && isHandle(holder) && aliasKey(module_, holder.type) != aliasKey(module_, resource.type))
        demands_.requests.push_back({SlotPurpose::Alias, *resource.slot, aliasKey(module_, resource.type)});
    }
    for (const Resource& resource : used)
      if (resource.kind == ResourceKind::Sampler && holders.contains(*resource.slot))
        demands_.crowdedSamplers.insert(*resource.slot);
  }

  void addSecondBindings(llvm::ArrayRef<RenderPipeline> pipelines) {
    const HandleUses own(module_);
    std::map<EntryKey, llvm::SmallVector<Resource, 8>> used;
    if (!pipelines.empty())
      for (Inst& inst : module_.entryPoints)
        used[EntryKey::of({inst})] = usedBy({inst});

    llvm::IntEqClasses sameResource(module_.bound());
    for (const RenderPipeline& pipeline : pipelines) {
      std::map<BindingSlot, Id> holders;
      for (const EntryKey& entry : {pipeline.vertex, pipeline.fragment.value_or(pipeline.vertex)})
        for (const Resource& resource : used[entry])
          sameResource.join(holders.try_emplace(*resource.slot, resource.id()).first->second, resource.id());
    }
    llvm::SmallDenseMap<Id, uint8_t> joined;
    for (const Resource& resource : resources_)
      joined[sameResource.findLeader(resource.id())] |= own.of(resource.id());
    const auto usesOf = [&](const Resource& resource) { return joined.lookup(sameResource.findLeader(resource.id())); };

    // The halves of a combined image sampler are declared after all else by the time that they get second bindings.
    for (const bool combined : {false, true}) {
      for (const Resource& resource : resources_) {
        if (!isHandle(resource) || (resource.kind == ResourceKind::CombinedSampler) != combined)
          continue;
        if (resource.kind != ResourceKind::Sampler && (usesOf(resource) & kImageUses) == kImageUses)
          demands_.requests.push_back({SlotPurpose::FloatTexture, *resource.slot});
        if (resource.kind != ResourceKind::Image && (usesOf(resource) & kSamplerUses) == kSamplerUses)
          demands_.requests.push_back({SlotPurpose::ComparisonSampler, *resource.slot});
      }
    }
    for (const auto& [entry, resources] : used) {
      for (const Resource& resource : resources) {
        const uint8_t partnersAlone = usesOf(resource) & ~own.of(resource.id());
        if (partnersAlone & kImageIsCompared)
          result_.comparedImages[*resource.slot].insert(entry);
        if ((partnersAlone & kSamplerSamples) && (own.of(resource.id()) & kSamplerCompares))
          result_.samplingSamplers[*resource.slot].insert(entry);
      }
    }
  }

  const ir::Module& module_;
  const target::WgslOptions& options_;
  const llvm::SmallVector<Resource, 8> resources_;
  std::optional<ir::VariableUses> uses_;
  Declarations result_;
  SlotDemands& demands_;
};

} // namespace

Declarations collectDeclarations(const ir::Module& module, const target::WgslOptions& options,
                                 llvm::ArrayRef<RenderPipeline> pipelines) {
  return Collector(module, options).run(pipelines);
}

target::StageBit loneStageOf(const ir::Module& module) {
  uint32_t stages = 0;
  for (Inst& inst : module.entryPoints)
    stages |= target::stageOf(ir::EntryPoint{inst}.model());
  stages &= ~target::kComputeStage;
  return stages == target::kVertexStage || stages == target::kFragmentStage ? static_cast<target::StageBit>(stages)
                                                                            : target::kNoStage;
}

uint32_t aliasKey(const ir::Module& module, Id type) {
  const std::optional<ir::ImageType> image = ir::imageIn(module, type);
  if (!image)
    return 0;
  uint32_t key = ir::word(image->format) << 16 | ir::word(image->dim);
  for (const bool trait : {image->depth, image->arrayed, image->multisampled, image->storage,
                           ir::isFloat(module, image->sampledType), ir::isSigned(module, image->sampledType)})
    key = key << 1 | (trait ? 1 : 0);
  return key;
}

} // namespace weave::host
