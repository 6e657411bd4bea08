#include "passes/bindings/plan_bindings.h"

#include "ir/analysis/entry_points.h"
#include "ir/decorations.h"
#include "ir/images.h"
#include "target/resources.h"

#include <llvm/ADT/STLExtras.h>

#include <algorithm>

namespace weave::passes {
namespace {

using namespace ir;
using namespace target;
using namespace host;

/// Whether a binding of `bindingClass` is made of `resource`.
bool gives(const Module& module, const Resource& resource, BindingClass bindingClass) {
  if (bindingClass == BindingClass::Sampler)
    return resource.kind == ResourceKind::Sampler || resource.kind == ResourceKind::CombinedSampler;
  if (bindingClass == BindingClass::AccelerationStructure)
    return resource.kind == ResourceKind::AccelerationStructure;
  const std::optional<ImageType> image = imageIn(module, resource.type);
  if (bindingClass == BindingClass::Buffer)
    return resource.kind == ResourceKind::UniformBuffer || resource.kind == ResourceKind::StorageBuffer ||
           (image && image->dim == spv::Dim::Buffer);
  return image &&
         (image->storage && image->dim != spv::Dim::SubpassData) == (bindingClass == BindingClass::StorageTexture);
}

void warnAboutIdleFlags(Module& module, const WgslOptions& options, const SlotDemands& demands,
                        const BindingPlan& plan) {
  const auto warnUnless = [&](bool matches, llvm::StringRef flag, const llvm::Twine& lacking) {
    if (!matches)
      module.warnings.push_back(warning("`" + flag + "` changes nothing: there " + lacking));
  };
  const auto expect = [&](BindingSlot slot, std::initializer_list<BindingClass> classes, llvm::StringRef flag,
                          llvm::StringRef what) {
    const auto list = resources(module);
    const auto isThere = [&](const Resource& resource) { return resource.slot == slot; };
    const auto matches = [&](const Resource& resource) {
      return isThere(resource) &&
             llvm::any_of(classes, [&](BindingClass each) { return gives(module, resource, each); });
    };
    const bool wasRemoved = demands.declared.contains(slot) && llvm::none_of(list, isThere);
    warnUnless(wasRemoved || llvm::any_of(list, matches), flag, "is no " + what + " at " + describe(slot));
  };
  warnUnless(!options.pushConstantSlot || plan.hasAny(SlotPurpose::PushConstants), "--push-constants",
             "are no push constants");
  warnUnless(!options.drawParameterSlot || plan.hasAny(SlotPurpose::DrawParameters), "--draw-parameters",
             "is no BaseVertex, BaseInstance or DrawIndex");
  for (const SlotMove& move : options.samplers)
    expect(move.from, {BindingClass::Sampler}, "--sampler", "sampler");
  for (const StorageFormat& format : options.storageFormats)
    if (format.slot)
      expect(*format.slot, {BindingClass::StorageTexture, BindingClass::Buffer}, "--storage-format", "storage image");
  for (const FixedBindingType& fixed : options.bindingTypes)
    expect(fixed.slot, {classOf(fixed.type)}, "--binding-type",
           "resource that can be `" + std::string(nameOf(fixed.type)) + "`");
  for (const SlotMove& move : options.movedBindings)
    warnUnless(demands.declared.contains(move.from) || plan.movesNewSlot(move.from), "--move-binding",
               "is nothing at " + describe(move.from));
  for (const GroupMove& move : options.movedGroups)
    warnUnless(std::ranges::count(demands.declared, move.from, &BindingSlot::group) != 0, "--move-group",
               "is no group " + llvm::Twine(move.from));
}

/// Warns of each resource whose slot had to change, or may also be taken by the partner of a lone stage.
void warnAboutHighSlots(Module& module, const SlotDemands& demands, const BindingPlan& plan, const WgslOptions& options,
                        StageBit loneStage) {
  const auto isHigh = [&](BindingSlot slot) {
    return std::max(slot.binding, plan.moved(slot).binding) >= kFirstFixedBinding;
  };
  if (llvm::none_of(demands.declared, isHigh))
    return;
  for (const Resource& resource : resources(module)) {
    if (!resource.slot || resource.kind == ResourceKind::PushConstants)
      continue;
    const BindingSlot slot = plan.moved(*resource.slot);
    const std::string subject = describe(module, resource.id()) + " at " + describe(*resource.slot);
    const std::string flag = "--move-binding=" + std::to_string(resource.slot->group) + ":" +
                             std::to_string(resource.slot->binding) + ":GROUP:BINDING";
    if (std::ranges::count(options.movedBindings, *resource.slot, &SlotMove::from) != 0)
      continue;
    if (slot.binding != resource.slot->binding)
      module.warnings.push_back(warning(*resource.variable, subject + " is past WebGPU's maxBindingsPerBindGroup of " +
                                                                llvm::Twine(kBindingsPerGroup) + ", so it moves to " +
                                                                describe(slot))
                                    .help("bind it there, or choose its place with " + flag));
    else if (loneStage != kNoStage && slot.binding >= kFirstFixedBinding && slot.binding < kBindingsPerGroup)
      module.warnings.push_back(
          warning(*resource.variable, subject + " is where another stage, translated apart, may put a new binding")
              .help("translate the stages together with `spirv-weave link`, or move it below " +
                    llvm::Twine(kFirstFixedBinding) + " with " + flag));
  }
}

/// The uses of two variables that one entry point has at one slot. An image and a sampler may share theirs.
std::optional<std::pair<VariableUse, VariableUse>> findAliases(const Module& module) {
  const VariableUses uses(module);
  for (Inst& inst : module.entryPoints) {
    std::map<std::pair<BindingSlot, bool>, VariableUse> holders;
    for (const VariableUse& use : uses.below(module.function(ir::EntryPoint{inst}.function()))) {
      const Resource resource = resourceOf(module, *use.variable);
      if (!resource.slot || resource.kind == ResourceKind::PushConstants)
        continue;
      if (const auto [holder, isFree] =
              holders.try_emplace({*resource.slot, resource.kind == ResourceKind::Sampler}, use);
          !isFree)
        return std::pair(holder->second, use);
    }
  }
  return std::nullopt;
}

} // namespace

llvm::Error planBindings(Module& module, const WgslOptions& options, HostChanges& host) {
  // They would be taken for one resource, and the shader would read the one in place of the other.
  if (const auto aliases = host.inputsLackAliases ? findAliases(module) : std::nullopt) {
    const auto& [first, second] = *aliases;
    return error(*second.first, "spirv-opt's passes have put " + describe(module, first.variable->id) + " and " +
                                    describe(module, second.variable->id) + " both at " +
                                    describe(*resourceOf(module, *second.variable).slot))
        .help("leave room for them in the shader, or add --resolve-binding-conflicts after those passes");
  }
  Declarations declared = collectDeclarations(module, options, host.stages.pipelines);
  // A pass that has moved a binding has made the input's slots meaningless.
  if (!host.inputDemands.declared.empty() || !host.inputDemands.requests.empty()) {
    if (SlotDemands all = host.inputDemands; std::ranges::includes(all.declared, declared.demands.declared)) {
      all.add(declared.demands);
      declared.demands = std::move(all);
    }
  }
  const StageBit loneStage = host.isLinked ? kNoStage : loneStageOf(module);
  if (llvm::Error failure = BindingPlan::allocate(declared.demands, options, loneStage).moveInto(host.plan))
    return failure;
  for (auto& [slot, entries] : declared.comparedImages)
    host.comparedImages[host.plan.moved(slot)] = std::move(entries);
  for (auto& [slot, entries] : declared.samplingSamplers)
    host.samplingSamplers[host.plan.moved(slot)] = std::move(entries);
  warnAboutIdleFlags(module, options, declared.demands, host.plan);
  warnAboutHighSlots(module, declared.demands, host.plan, options, loneStage);
  return llvm::Error::success();
}

llvm::Error recordBindings(const Module& module, const WgslOptions& options, HostChanges& host) {
  host.inputDemands = collectDeclarations(module, options, {}).demands;
  host.inputsLackAliases = !findAliases(module);
  // The flags that move bindings speak of the slots after the passes.
  WgslOptions unmoved = options;
  unmoved.movedBindings.clear();
  unmoved.movedGroups.clear();
  return BindingPlan::allocate(host.inputDemands, unmoved, loneStageOf(module)).moveInto(host.plan);
}

llvm::Error expectFreeSlot(const Module& module, BindingSlot slot, std::string_view flag) {
  for (const Resource& resource : resources(module))
    if (resource.slot == slot && resource.kind != ResourceKind::PushConstants)
      return error(*resource.variable, std::string(flag) + " asks for " + describe(slot) + ", but " +
                                           describe(module, resource.id()) + " is there")
          .help("name a free binding");
  return llvm::Error::success();
}

} // namespace weave::passes
