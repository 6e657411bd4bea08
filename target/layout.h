/// WGSL's rules for sizes, alignments and offsets. Nothing else states them.
#pragma once

#include "ir/module.h"

#include <llvm/ADT/DenseMap.h>
#include <llvm/Support/MathExtras.h>

namespace weave::ir {
struct Member;
} // namespace weave::ir

namespace weave::target {

/// In bytes. A size that does not fit is UINT32_MAX.
struct Layout {
  uint32_t size = 0;
  uint32_t align = 1;

  /// The distance between the elements of an array of the type. WGSL has no attribute for another.
  uint64_t stride() const { return llvm::alignTo(uint64_t{size}, align); }
};

/// In a uniform buffer, each array, array element and struct starts at a multiple of this.
constexpr uint32_t kUniformAlign = 16;

/// The layout of a vector of `count` scalars of `scalarSize` bytes each.
constexpr Layout vectorLayout(uint32_t scalarSize, uint32_t count) {
  return {scalarSize * count, scalarSize * (count == 3 ? 4 : count)};
}

/// The layout of an array, or of a matrix, which is an array of its columns.
Layout arrayLayout(Layout element, uint64_t count);

/// The layout of a struct whose last member ends at `end`, and whose most aligned member has `align`.
Layout structLayout(uint64_t end, uint32_t align);

/// How many bytes after its start a member keeps the next member away.
inline uint64_t roomTaken(Layout member, bool isStructInUniform) {
  return llvm::alignTo(uint64_t{member.size}, isStructInUniform ? kUniformAlign : 1);
}

/// Uniform, StorageBuffer or PushConstant.
constexpr bool isBufferStorage(spv::StorageClass storage) {
  return storage == spv::StorageClass::Uniform || storage == spv::StorageClass::StorageBuffer ||
         storage == spv::StorageClass::PushConstant;
}

/// For each member of a struct, the argument of `@size`, or 0 for no attribute.
using MemberSizes = llvm::SmallVector<uint32_t, 16>;

/// A snapshot. A struct has one layout wherever it is used. If a buffer holds it, each member is padded up to the next
/// one's Offset, and the last one up to the ArrayStride of the buffers' arrays of that struct. Other structs have no
/// padding of their own, whatever their decorations say.
///
/// Padding cannot express every SPIR-V layout, and `findMismatch` tells where it does not.
class Layouts {
public:
  explicit Layouts(const ir::Module& module);

  /// The variables for which `isBufferStorage` holds.
  llvm::ArrayRef<ir::Inst*> buffers() const { return buffers_; }

  /// A runtime array counts as one element, and so does an array whose length can be specialized.
  Layout of(ir::Id type) const;
  /// All are 0 unless a buffer holds the struct.
  MemberSizes memberSizes(ir::Id structType) const;
  /// The fewest bytes that WebGPU lets the application bind to a buffer variable.
  uint32_t minBindingSize(ir::Id variable) const;

  /// A struct, an array or a matrix in `buffer` whose parts WGSL would not put where the decorations do, or does not
  /// allow there. 0 if there is none.
  ir::Id findMismatch(const ir::Inst& buffer) const;

private:
  /// What is known of an array or a struct.
  struct Composite {
    std::optional<Layout> layout;
    /// For a struct, the stride of the first array of it that a buffer holds, or else 0.
    uint32_t stride = 0;
    bool isInBuffer = false;
    /// Whether `findMismatch` has found none in it, by the rules for storage buffers and for uniform buffers.
    bool matches[2] = {};
  };

  void markInBuffer(ir::Id type);
  Layout compute(ir::Id type) const;
  /// Calls `place(index, layout, offset)` for each of `members`, which are those of `type`.
  template <class Place>
  Layout layOutStruct(ir::Id type, llvm::ArrayRef<ir::Member> members, Place&& place) const;
  /// `member` is the struct member that `type` is in, whose decorations apply to its matrices.
  ir::Id findMismatch(ir::Id type, const ir::Member& member, bool isUniform) const;
  ir::Id findMismatchInStruct(ir::Id type, bool isUniform) const;

  const ir::Module& module_;
  llvm::SmallVector<ir::Inst*, 8> buffers_;
  mutable llvm::SmallDenseMap<ir::Id, Composite, 16> composites_;
};

/// The type of one buffer: what `variable` points to, or the element if that is an array of bindings.
ir::Id blockType(const ir::Module& module, ir::Id variable);

} // namespace weave::target
