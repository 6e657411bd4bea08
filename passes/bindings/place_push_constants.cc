#include "passes/bindings/place_push_constants.h"

#include "passes/bindings/plan_bindings.h"
#include "target/resources.h"

namespace weave::passes {

using namespace ir;
using namespace target;
using namespace host;

llvm::Error placePushConstants(Module& module, HostChanges& host) {
  const std::optional<BindingSlot> planned = host.plan.find({SlotPurpose::PushConstants});
  if (!planned)
    return llvm::Error::success();
  const BindingSlot slot = *planned;
  if (llvm::Error failure = expectFreeSlot(module, slot, "--push-constants"))
    return failure;

  bool placed = false;
  for (Inst& inst : module.globals) {
    if ((!inst.is(Op::OpTypePointer) && !inst.is(Op::OpVariable)) || inst[0] != word(spv::StorageClass::PushConstant))
      continue;
    inst.set(0, word(spv::StorageClass::Uniform));
    if (inst.is(Op::OpVariable)) {
      setSlot(module, inst.id, slot);
      placed = true;
    }
  }
  if (module.hasCapability(spv::Capability::StoragePushConstant16))
    module.addCapability(spv::Capability::UniformAndStorageBuffer16BitAccess);
  if (module.hasCapability(spv::Capability::StoragePushConstant8))
    module.addCapability(spv::Capability::UniformAndStorageBuffer8BitAccess);
  if (placed) {
    host.bindings.push_back({.kind = OriginKind::PushConstants, .slot = slot});
    host.notes.push_back("the push constants are the uniform buffer at " + describe(slot));
  }
  return llvm::Error::success();
}

bool hasPushConstants(const ir::Features& features) { return features.has(spv::StorageClass::PushConstant); }

} // namespace weave::passes
