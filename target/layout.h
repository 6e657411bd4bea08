/// Sizes and alignments by WGSL's rules, and the attributes that put a buffer's members at their SPIR-V offsets.
#pragma once

#include "ir/module.h"

#include <llvm/ADT/DenseMap.h>

namespace weave::target {

/// In bytes. A size that does not fit is UINT32_MAX.
struct Layout {
  uint32_t size = 0;
  uint32_t align = 1;
};

/// The arguments of `@size` and `@align`. 0 means no attribute.
struct MemberAttributes {
  uint32_t size = 0;
  uint32_t align = 0;
};

using StructAttributes = llvm::SmallVector<MemberAttributes, 16>;

/// Uniform, StorageBuffer or PushConstant.
constexpr bool isBufferStorage(spv::StorageClass storage) {
  return storage == spv::StorageClass::Uniform || storage == spv::StorageClass::StorageBuffer ||
         storage == spv::StorageClass::PushConstant;
}

/// The layout of a vector of `count` scalars of `scalarSize` bytes each.
constexpr Layout vectorLayout(uint32_t scalarSize, uint32_t count) {
  return {scalarSize * count, scalarSize * (count == 3 ? 4 : count)};
}

/// A snapshot. A struct has one layout wherever it is used. If a buffer holds it, each member is padded up to the next
/// one's Offset, and the last one up to the ArrayStride of the buffers' arrays of that struct. Other structs have no
/// padding of their own, whatever their decorations say.
///
/// Padding cannot express every SPIR-V layout. After `legalizeBufferLayouts` it does.
class Layouts {
public:
  explicit Layouts(const ir::Module& module);

  /// A runtime array counts as one element, and so does an array whose length can be specialized.
  Layout of(ir::Id type) const;
  /// One for each member. All are empty unless a buffer holds the struct.
  StructAttributes attributes(ir::Id structType) const;
  /// The fewest bytes that WebGPU lets the application bind to a buffer variable.
  uint32_t minBindingSize(ir::Id variable) const;

private:
  void markHeld(ir::Id type);
  Layout compute(ir::Id type) const;
  Layout layOutStruct(ir::Id type, StructAttributes& attributes) const;

  const ir::Module& module_;
  /// The arrays and structs that buffers hold. For a struct, the stride of the first array of it, or else 0.
  llvm::SmallDenseMap<ir::Id, uint32_t, 16> held_;
  mutable llvm::SmallDenseMap<ir::Id, Layout, 8> layouts_;
};

/// The type of one buffer: what `variable` points to, or the element if that is an array of bindings.
ir::Id blockType(const ir::Module& module, ir::Id variable);

} // namespace weave::target
