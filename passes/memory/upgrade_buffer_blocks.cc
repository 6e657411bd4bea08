#include "passes/memory/upgrade_buffer_blocks.h"

#include "ir/decorations.h"
#include "ir/types.h"
#include "passes/memory/pointer_paths.h"
#include "target/layout.h"

namespace weave::passes {

using namespace ir;
using namespace target;

llvm::Error upgradeBufferBlocks(Module& module) {
  std::vector<Id> variables;
  for (const Inst& inst : module.globals)
    if (inst.is(Op::OpVariable) && inst.as<spv::StorageClass>(0) == spv::StorageClass::Uniform &&
        hasDecoration(module, blockType(module, inst.id), spv::Decoration::BufferBlock))
      variables.push_back(inst.id);
  PointerPaths paths(module, variables);
  if (llvm::Error failure = paths.simplifyUsers(module))
    return failure;

  const auto retype = [&](Inst& pointer) {
    pointer.type = pointerType(module, spv::StorageClass::StorageBuffer, pointee(module, pointer.type));
  };
  for (const Id variable : variables) {
    module.def(variable).set(0, word(spv::StorageClass::StorageBuffer));
    retype(module.def(variable));
  }
  for (Inst* chain : paths.chains())
    retype(*chain);
  for (Inst& inst : module.annotations)
    if (inst.is(Op::OpDecorate) && inst.as<spv::Decoration>(1) == spv::Decoration::BufferBlock)
      inst.set(1, word(spv::Decoration::Block));
  if (!variables.empty() && module.version < version(1, 3))
    module.addExtension("SPV_KHR_storage_buffer_storage_class");
  return llvm::Error::success();
}

bool hasBufferBlocks(const ir::Features& features) { return features.has(spv::Decoration::BufferBlock); }

} // namespace weave::passes
