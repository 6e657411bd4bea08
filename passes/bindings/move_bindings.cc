#include "passes/bindings/move_bindings.h"

#include "target/resources.h"

namespace weave::passes {

using namespace target;
using namespace host;

llvm::Error moveBindings(ir::Module& module, WgslOptions& options, HostChanges& host) {
  std::set<BindingSlot> reported;
  for (const Resource& resource : resources(module)) {
    if (!resource.slot || resource.kind == ResourceKind::PushConstants || !host.plan.moves().contains(*resource.slot))
      continue;
    const BindingSlot slot = host.plan.moved(*resource.slot);
    setSlot(module, resource.id(), slot);
    if (reported.insert(slot).second) {
      host.bindings.push_back({.kind = OriginKind::Moved, .slot = slot, .from = slot});
      host.notes.push_back(describe(*resource.slot) + " moved to " + describe(slot));
    }
  }
  for (StorageFormat& format : options.storageFormats)
    if (format.slot)
      format.slot = host.plan.moved(*format.slot);
  return llvm::Error::success();
}

bool hasBindingsToMove(const HostChanges& host) { return !host.plan.moves().empty(); }

} // namespace weave::passes
