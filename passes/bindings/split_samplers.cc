#include "passes/bindings/split_samplers.h"

#include "ir/decorations.h"
#include "passes/bindings/plan_bindings.h"
#include "passes/bindings/rebinder.h"

#include <llvm/ADT/STLExtras.h>
#include <llvm/ADT/SmallPtrSet.h>

#include <set>

namespace weave::passes {
namespace {

using namespace ir;
using namespace target;
using namespace host;

class Splitter {
public:
  Splitter(Module& module, const WgslOptions& options, HostChanges& host)
      : module_(module), options_(options), host_(host), plan_(host.plan) {}

  llvm::Error run() {
    llvm::SmallVector<Resource, 8> combined;
    llvm::SmallVector<Resource, 8> moved;
    for (const Resource& resource : resources(module_)) {
      if (!resource.slot || !target(resource))
        continue;
      if (resource.kind == ResourceKind::CombinedSampler)
        combined.push_back(resource);
      else if (resource.kind == ResourceKind::Sampler && *target(resource) != *resource.slot &&
               plan_.movesSampler(*resource.slot))
        moved.push_back(resource);
    }
    if (llvm::Error failure = checkPlacements(combined, moved))
      return failure;
    for (const Resource& sampler : moved)
      place(sampler.id(), sampler, OriginKind::MovedSampler);
    return combined.empty() ? llvm::Error::success() : split(combined);
  }

private:
  std::optional<BindingSlot> target(const Resource& resource) const {
    return plan_.find({SlotPurpose::Sampler, *resource.slot});
  }

  /// A flag may send a sampler to a slot that another is leaving, but not to one that stays taken.
  llvm::Error checkPlacements(llvm::ArrayRef<Resource> combined, llvm::ArrayRef<Resource> moved) const {
    if (options_.samplers.empty())
      return llvm::Error::success();
    std::set<BindingSlot> targets;
    llvm::SmallPtrSet<const Inst*, 8> leaving;
    for (const Resource& resource : llvm::concat<const Resource>(combined, moved))
      targets.insert(*target(resource));
    for (const Resource& resource : moved)
      leaving.insert(resource.variable);
    for (const Resource& resource : resources(module_))
      if (resource.slot && targets.contains(*resource.slot) && !leaving.contains(resource.variable))
        return expectFreeSlot(module_, *resource.slot, "--sampler");
    return llvm::Error::success();
  }

  void place(Id sampler, const Resource& source, OriginKind kind) {
    const BindingSlot slot = *target(source);
    setSlot(module_, sampler, slot);
    if (!reported_.emplace(*source.slot, kind).second)
      return;
    host_.bindings.push_back({.kind = kind, .slot = slot, .from = source.slot});
    host_.notes.push_back((kind == OriginKind::SplitSampler ? "the sampler of " : "the sampler at ") +
                          describe(*source.slot) + (kind == OriginKind::SplitSampler ? " is at " : " moved to ") +
                          describe(slot));
  }

  llvm::Error split(llvm::ArrayRef<Resource> combined) {
    Rebinder rebinder(module_);
    llvm::SmallDenseMap<const Inst*, std::pair<Id, Id>, 8> halves;
    for (const Resource& resource : combined) {
      const Id image = rebinder.copy(resource, module_.def(resource.type)[0]);
      Id sampler = 0;
      if (const VariableUse& use = rebinder.uses().of(resource.id()); use.samples || use.compares)
        sampler = addSampler(rebinder, resource);
      halves[resource.variable] = {image, sampler};
      rebinder.retire(resource);
    }
    for (Inst* user : rebinder.users()) {
      Inst* variable = rebinder.uses().root((*user)[0]);
      const auto found = halves.find(variable);
      if (found == halves.end())
        continue;
      auto& [image, sampler] = found->second;
      if (!sampler && user->is(Op::OpImageQueryLod))
        sampler = addSampler(rebinder, resourceOf(module_, *variable));
      // The image of a combined sampler can be paired with another sampler.
      rebinder.rebind(*user, image, rebinder.uses().samplerRoot((*user)[0]) ? 0 : sampler);
    }
    return rebinder.finish();
  }

  Id addSampler(Rebinder& rebinder, const Resource& resource) {
    const Id sampler = rebinder.copy(resource, module_.intern(Op::OpTypeSampler, 0, {}));
    const std::string_view name = nameOf(module_, resource.id());
    setName(module_, sampler, name.empty() ? "" : std::string(name) + "_sampler");
    place(sampler, resource, OriginKind::SplitSampler);
    return sampler;
  }

  Module& module_;
  const WgslOptions& options_;
  HostChanges& host_;
  const BindingPlan& plan_;
  std::set<std::pair<BindingSlot, OriginKind>> reported_;
};

} // namespace

llvm::Error splitSamplers(Module& module, const WgslOptions& options, HostChanges& host) {
  return Splitter(module, options, host).run();
}

bool hasSamplersToPlace(const host::HostChanges& host) { return host.plan.hasAny(SlotPurpose::Sampler); }

} // namespace weave::passes
