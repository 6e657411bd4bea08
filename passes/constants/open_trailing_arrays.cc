#include "passes/constants/open_trailing_arrays.h"

#include "ir/decorations.h"
#include "ir/types.h"
#include "passes/constants/freeze_spec_constants.h"
#include "target/resources.h"

#include <llvm/ADT/DenseSet.h>
#include <llvm/ADT/STLExtras.h>

namespace weave::passes {
namespace {

using namespace ir;

bool isStorageBuffer(const Module& module, Inst& inst) {
  return inst.is(Op::OpVariable) && target::resourceOf(module, inst).kind == target::ResourceKind::StorageBuffer;
}

/// The struct of the storage buffer `inst`, if its last member has a length that can be specialized.
Inst* blockToOpen(const Module& module, Inst& inst) {
  if (!isStorageBuffer(module, inst))
    return nullptr;
  Inst& block = module.def(pointee(module, inst.type));
  if (!block.is(Op::OpTypeStruct) || block.size() == 0)
    return nullptr;
  const Inst& last = module.def(block.operands().back());
  return last.is(Op::OpTypeArray) && isSpecConstant(module.def(last[1]).op) ? &block : nullptr;
}

/// The types that something other than a storage buffer's variable needs as they are.
llvm::DenseSet<Id> findFixedTypes(const Module& module) {
  llvm::DenseSet<Id> fixed;
  for (Inst& inst : module.globals) {
    if (inst.is(Op::OpVariable) && !isStorageBuffer(module, inst))
      fixed.insert(pointee(module, inst.type));
    else if (isBetween(inst.op, Op::OpTypeArray, Op::OpTypeStruct))
      for (const Id part : inst.operands())
        if (module.def(part).is(Op::OpTypeStruct))
          fixed.insert(part);
  }
  module.forEachBodyInst([&](const Inst& inst) {
    if (inst.type)
      fixed.insert(isPointer(module, inst.type) ? pointee(module, inst.type) : inst.type);
    if (inst.is(Op::OpStore) || inst.is(Op::OpCopyMemory))
      fixed.insert(pointee(module, module.typeOf(inst[0])));
  });
  return fixed;
}

} // namespace

llvm::Error openTrailingArrays(Module& module) {
  const llvm::DenseSet<Id> fixed = findFixedTypes(module);
  for (Inst& inst : module.globals) {
    Inst* block = blockToOpen(module, inst);
    if (!block || fixed.contains(block->id) || fixed.contains(block->operands().back()))
      continue;
    const Inst& array = module.def(block->operands().back());
    Inst& open = module.create(Op::OpTypeRuntimeArray, 0, {array[0]}, array.loc);
    module.globals.insert(block, open);
    copyAttached(module, array.id, open.id);
    block->set(block->size() - 1, open.id);
  }
  return llvm::Error::success();
}

bool hasTrailingArraysToOpen(const Module& module, const Features& features) {
  return hasSpecConstants(features) &&
         llvm::any_of(module.globals, [&](Inst& inst) { return blockToOpen(module, inst) != nullptr; });
}

} // namespace weave::passes
