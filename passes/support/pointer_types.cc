#include "passes/support/pointer_types.h"

#include "ir/types.h"

namespace weave::passes {

using namespace ir;

bool pointsToOwnMemory(const Module& module, Id type) {
  return isPointer(module, type) && (storageClass(module, type) == spv::StorageClass::Function ||
                                     storageClass(module, type) == spv::StorageClass::Private);
}

bool isCopy(const Module& module, const Inst& inst) {
  if (!inst.is(Op::OpBitcast))
    return inst.is(Op::OpCopyObject);
  const Inst& from = module.def(module.typeOf(inst[0]));
  return from.is(Op::OpTypePointer) && isPointer(module, inst.type) &&
         from.operands() == module.def(inst.type).operands();
}

bool loadsHandle(const Module& module, const Inst& inst) {
  return inst.is(Op::OpLoad) && isReference(module, inst.type) && !isPointer(module, inst.type) &&
         storageClass(module, module.typeOf(inst[0])) == spv::StorageClass::UniformConstant;
}

PointerTypes::PointerTypes(const Module& module) : module_(module), holds_(module.bound()) {
  for (const Inst& inst : module.globals) {
    if (isBetween(inst.op, Op::OpTypeArray, Op::OpTypeStruct))
      holds_[inst.id] = llvm::any_of(inst.operands(), [&](Id part) { return holdsReference(part); });
    else if (!inst.type && isReference(module, inst.id))
      holds_[inst.id] = true;
  }
}

} // namespace weave::passes
