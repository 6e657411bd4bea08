#include "passes/bindings/plan_bindings.h"

#include "ir/analysis/entry_points.h"
#include "ir/analysis/variable_uses.h"
#include "ir/decorations.h"
#include "target/resources.h"

#include <llvm/ADT/STLExtras.h>

#include <algorithm>
#include <map>
#include <set>

namespace weave::passes {
namespace {

using namespace ir;
using namespace target;
using namespace host;

/// WebGPU promises four bind groups.
constexpr uint32_t kLastGroup = 3;

void reserve(BindingPlan& plan, BindingSlot slot) {
  const auto at = std::ranges::lower_bound(plan.highest, slot.group, {}, &BindingSlot::group);
  if (at == plan.highest.end() || at->group != slot.group)
    plan.highest.insert(at, slot);
  else
    *at = std::max(*at, slot);
}

bool hasDrawParameters(const Module& module) {
  return llvm::any_of(module.annotations, [](const Inst& inst) {
    const auto builtIn = inst.as<spv::BuiltIn>(2);
    return inst.is(Op::OpDecorate) && inst[1] == word(spv::Decoration::BuiltIn) &&
           (builtIn == spv::BuiltIn::BaseVertex || builtIn == spv::BuiltIn::BaseInstance ||
            builtIn == spv::BuiltIn::DrawIndex);
  });
}

/// The slots that hold both a sampler and something else.
std::set<BindingSlot> mixedSlots(llvm::ArrayRef<Resource> list) {
  std::set<BindingSlot> samplers;
  std::set<BindingSlot> mixed;
  for (const Resource& resource : list)
    if (resource.slot && resource.kind == ResourceKind::Sampler)
      samplers.insert(*resource.slot);
  for (const Resource& resource : list)
    if (resource.slot && resource.kind != ResourceKind::Sampler && samplers.contains(*resource.slot))
      mixed.insert(*resource.slot);
  return mixed;
}

/// Those where one entry point uses both.
std::set<BindingSlot> clashingSlots(const Module& module, llvm::ArrayRef<Resource> all) {
  std::set<BindingSlot> clashing;
  if (mixedSlots(all).empty())
    return clashing;
  const VariableUses uses(module);
  for (Inst& inst : module.entryPoints) {
    llvm::SmallVector<Resource, 8> used;
    for (const VariableUse& use : uses.below(module.function(EntryPoint{inst}.function())))
      used.push_back(resourceOf(module, *use.variable));
    clashing.merge(mixedSlots(used));
  }
  return clashing;
}

class Planner {
public:
  Planner(const Module& module, const WgslOptions& options)
      : module_(module), options_(options), resources_(resources(module)) {}

  BindingPlan run() {
    for (const Resource& resource : resources_)
      if (resource.slot && resource.kind != ResourceKind::PushConstants)
        reserve(plan_, *resource.slot);
    for (const std::optional<BindingSlot>& slot : {options_.pushConstantSlot, options_.drawParameterSlot})
      if (slot)
        requested_.insert(*slot);
    for (const SlotMove& placement : options_.samplers)
      requested_.insert(placement.to);
    planBuffers();
    planSamplers();
    for (const BindingSlot slot : requested_)
      reserve(plan_, slot);
    return std::move(plan_);
  }

private:
  BindingSlot take(uint32_t group) {
    BindingSlot slot = takeNextSlot(plan_, group);
    while (requested_.contains(slot))
      slot = takeNextSlot(plan_, group);
    return slot;
  }

  void planBuffers() {
    const uint32_t group = plan_.highest.empty() ? 0 : std::min(plan_.highest.back().group, kLastGroup - 1) + 1;
    const auto isPushConstants = [](const Resource& resource) { return resource.kind == ResourceKind::PushConstants; };
    if (options_.pushConstants == PushConstants::Uniform && llvm::any_of(resources_, isPushConstants))
      plan_.pushConstants = options_.pushConstantSlot ? *options_.pushConstantSlot : take(group);
    if (options_.drawParameters == DrawParameters::Uniform && hasDrawParameters(module_))
      plan_.drawParameters = options_.drawParameterSlot ? *options_.drawParameterSlot : take(group);
  }

  void planSamplers() {
    std::map<BindingSlot, BindingSlot> placed;
    std::set<BindingSlot> moved = clashingSlots(module_, resources_);
    for (const SlotMove& placement : options_.samplers) {
      placed[placement.from] = placement.to;
      moved.insert(placement.from);
    }
    std::set<BindingSlot> sources = moved;
    for (const Resource& resource : resources_)
      if (resource.slot && resource.kind == ResourceKind::CombinedSampler)
        sources.insert(*resource.slot);
    for (const BindingSlot from : sources)
      plan_.samplers.push_back({from, placed.contains(from) ? placed[from] : take(from.group)});
    plan_.movedSamplers.assign(moved.begin(), moved.end());
  }

  const Module& module_;
  const WgslOptions& options_;
  const llvm::SmallVector<Resource, 8> resources_;
  /// The slots that flags name.
  std::set<BindingSlot> requested_;
  BindingPlan plan_;
};

} // namespace

void planBindings(const Module& module, const WgslOptions& options, HostChanges& host) {
  if (!host.plan)
    host.plan = Planner(module, options).run();
}

BindingSlot takeNextSlot(BindingPlan& plan, uint32_t group) {
  const auto at = std::ranges::lower_bound(plan.highest, group, {}, &BindingSlot::group);
  const BindingSlot slot{group, at != plan.highest.end() && at->group == group ? at->binding + 1 : 0};
  if (at != plan.highest.end() && at->group == group)
    *at = slot;
  else
    plan.highest.insert(at, slot);
  return slot;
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
