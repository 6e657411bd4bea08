#include "passes/bindings/separate_aliased_images.h"

#include "ir/analysis/entry_points.h"
#include "ir/analysis/uses.h"
#include "ir/decorations.h"
#include "ir/types.h"
#include "passes/bindings/rebinder.h"

#include <llvm/ADT/DenseSet.h>

#include <map>
#include <set>

namespace weave::passes {
namespace {

using namespace ir;
using namespace target;
using namespace host;

bool isBoundHandle(const Resource& resource) {
  return resource.slot && (resource.kind == ResourceKind::Image || resource.kind == ResourceKind::Sampler);
}

/// An interface may not list a variable twice.
void removeRepeats(Module& module, Inst& entryPoint) {
  const EntryPoint entry{entryPoint};
  std::vector<uint32_t> operands = entryPoint.operands().take_front(entry.firstInterfaceIndex()).vec();
  llvm::SmallDenseSet<Id, 16> seen;
  llvm::copy_if(entry.interface(), std::back_inserter(operands), [&](Id id) { return seen.insert(id).second; });
  module.setOperands(entryPoint, operands);
}

} // namespace

llvm::Error separateAliasedImages(Module& module, HostChanges& host) {
  const VariableUses uses(module);
  Replacements replacements(module);
  for (Inst& inst : module.entryPoints) {
    std::map<BindingSlot, const VariableUse*> holders;
    std::map<std::pair<BindingSlot, Id>, Id> byType;
    const auto used = uses.below(module.function(EntryPoint{inst}.function()));
    for (const VariableUse& use : used) {
      const Resource resource = resourceOf(module, module.def(replacements(use.variable->id)));
      if (!isBoundHandle(resource))
        continue;
      const auto [same, isNewType] = byType.try_emplace({*resource.slot, resource.variable->type}, resource.id());
      if (!isNewType) {
        if (same->second != resource.id())
          replacements.replace(*resource.variable, same->second);
        continue;
      }
      const auto [holder, isFree] = holders.try_emplace(*resource.slot, &use);
      if (isFree)
        continue;
      if (const Inst* write = use.firstWrite ? use.firstWrite : holder->second->firstWrite)
        return error(*write, "WGSL cannot write to a texture that is bound twice, as " +
                                 describe(module, holder->second->variable->id) + " and " +
                                 describe(module, use.variable->id) + " at " + describe(*resource.slot) + " would be")
            .help("give them one type, or different bindings");
      const SlotRequest request{SlotPurpose::Alias, *resource.slot, aliasKey(module, resource.type)};
      setSlot(module, resource.id(), addDuplicateBinding(host, request, "for " + describe(module, resource.id())));
    }
  }
  replacements.apply();
  for (Inst& inst : module.entryPoints)
    removeRepeats(module, inst);
  return llvm::Error::success();
}

bool hasAliasedImages(const ir::Module& module, const ir::Features& features) {
  if (!features.has(spv::StorageClass::UniformConstant))
    return false;
  std::set<BindingSlot> slots;
  return llvm::any_of(resources(module), [&](const Resource& resource) {
    return isBoundHandle(resource) && !slots.insert(*resource.slot).second;
  });
}

} // namespace weave::passes
