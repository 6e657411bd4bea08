/// Which types hold references: logical pointers, and the handles of images, samplers and acceleration structures.
#pragma once

#include "ir/module.h"

namespace weave::passes {

/// A physical address is a number like any other, and so no reference.
inline bool isReference(const ir::Module& module, ir::Id type) {
  const ir::Inst& inst = module.def(type);
  if (inst.is(ir::Op::OpTypePointer))
    return inst.as<spv::StorageClass>(0) != spv::StorageClass::PhysicalStorageBuffer;
  return ir::isBetween(inst.op, ir::Op::OpTypeImage, ir::Op::OpTypeSampledImage) ||
         inst.is(ir::Op::OpTypeAccelerationStructureKHR);
}

/// Whether `op` makes a reference from a handle. Such a result can only be used where it is made.
constexpr bool derivesHandle(ir::Op op) {
  return op == ir::Op::OpSampledImage || op == ir::Op::OpImage || op == ir::Op::OpImageTexelPointer;
}

constexpr bool isPtrAccessChain(ir::Op op) {
  return op == ir::Op::OpPtrAccessChain || op == ir::Op::OpInBoundsPtrAccessChain;
}

/// Whether `type` points to Function or Private storage, the only kinds that a reference can be stored in.
bool pointsToOwnMemory(const ir::Module& module, ir::Id type);

/// Whether `inst` gives its operand 0 unchanged.
bool isCopy(const ir::Module& module, const ir::Inst& inst);

/// Whether `inst` loads an image or a sampler from its binding.
bool loadsHandle(const ir::Module& module, const ir::Inst& inst);

/// A snapshot of the types of a module whose globals are in order.
class PointerTypes {
public:
  explicit PointerTypes(const ir::Module& module);

  /// A reference, or a composite with one at any depth.
  bool holdsReference(ir::Id type) const { return type < holds_.size() && holds_[type]; }
  /// A composite that holds a reference.
  bool isBundle(ir::Id type) const { return holdsReference(type) && !isReference(module_, type); }
  /// A pointer to Function or Private storage that holds a reference.
  bool pointsToReferences(ir::Id type) const {
    return pointsToOwnMemory(module_, type) && holdsReference(module_.def(type)[1]);
  }

private:
  const ir::Module& module_;
  std::vector<uint8_t> holds_;
};

} // namespace weave::passes
