/// Choosing the WGSL type that holds a buffer's bytes.
///
/// Each part gets the first of these that WGSL allows at its offset:
///  1. its own type, or for a row-major matrix the transposed one;
///  2. a type of the same build: a struct with other members, an array for a vector or a matrix, with elements that are
///     padded to the stride;
///  3. its own parts, as members of the struct around it;
///  4. plain words, which are allowed at any offset, and swallow every neighbour that they overlap.
#pragma once

#include "passes/support/budget.h"
#include "target/buffer_types.h"

#include <llvm/ADT/DenseMap.h>

#include <functional>
#include <map>

namespace weave::passes {

enum class BufferRules : uint8_t {
  Storage,
  /// Storage without vectors and matrices, whose components cannot be atomic.
  StorageScalars,
  /// Arrays, their elements and structs start at multiples of 16.
  Uniform,
  /// WGSL's push constants, which hold no arrays and only scalars of 32 bits.
  Immediate,
};

/// Which scalars a buffer may hold as they are, beside those of 32 bits and f64.
struct NativeScalars {
  bool int64 = false;
  bool f16 = true;
};

class BufferPlanner {
public:
  /// Whether an access may pick a part of this vector, matrix or array at run time.
  using IsIndexed = std::function<bool(const target::BufferType&)>;

  BufferPlanner(const ir::Module& module, target::BufferTypes& bufferTypes, BufferRules rules, NativeScalars native,
                IsIndexed isIndexed)
      : module_(module), bufferTypes_(bufferTypes), rules_(rules), native_(native), isIndexed_(std::move(isIndexed)) {}

  /// The buffer type that holds the bytes of all of `views`, which start at the same address. It is a struct, or else
  /// the one view itself.
  const target::BufferType& plan(llvm::ArrayRef<const target::BufferType*> views);

private:
  /// A future member of a struct.
  struct Piece {
    uint64_t begin = 0;
    uint64_t end = 0;
    /// Null for plain words.
    const target::BufferType* laidOut = nullptr;
    /// The type of those words.
    const target::BufferType* word = nullptr;
    std::string name;
  };

  /// Where a buffer type is to go, in a struct that is being planned.
  struct Slot {
    uint64_t offset = 0;
    /// Where the next member starts.
    uint64_t limit = target::BufferType::kUnbounded;
    /// The most that the struct itself may be aligned to.
    uint32_t align = 0;
    std::string name;
  };

  using Pieces = std::vector<Piece>;

  const target::BufferType& planAnew(llvm::ArrayRef<const target::BufferType*> views);
  const target::BufferType* fit(const target::BufferType& laidOut, uint32_t align);
  const target::BufferType* fitScalar(const target::BufferType& scalar, uint32_t align);
  const target::BufferType* fitAsArray(const target::BufferType& laidOut, uint32_t align);
  const target::BufferType* fitElement(const target::BufferType& element, uint32_t stride, uint32_t align);
  const target::BufferType* padElement(const target::BufferType& element, uint32_t stride, uint32_t align);
  const target::BufferType* fitStruct(const target::BufferType& laidOut, uint32_t align);

  void place(const target::BufferType& laidOut, const Slot& slot, Pieces& pieces);
  void placeParts(const target::BufferType& laidOut, const Slot& slot, Pieces& pieces);
  void placeScalar(const target::BufferType& scalar, const Slot& slot, Pieces& pieces);
  void placeMembers(const target::BufferType& laidOut, const Slot& slot, Pieces& pieces);
  void placeWords(const target::BufferType& laidOut, const Slot& slot, Pieces& pieces);

  Pieces mergeOverlaps(Pieces pieces) const;
  std::vector<target::Field> arrange(Pieces pieces);
  const target::BufferType& typeOfWords(const Piece& piece);

  bool isUniform() const { return rules_ == BufferRules::Uniform; }
  bool isImmediate() const { return rules_ == BufferRules::Immediate; }
  bool isStorage() const { return !isUniform() && !isImmediate(); }
  /// The size of an element of an array of plain words.
  uint32_t wordStride() const { return isUniform() ? target::kUniformAlign : 4; }

  const ir::Module& module_;
  target::BufferTypes& bufferTypes_;
  BufferRules rules_;
  NativeScalars native_;
  IsIndexed isIndexed_;
  llvm::DenseMap<std::pair<const target::BufferType*, uint32_t>, const target::BufferType*> fitted_;
  std::map<std::tuple<const target::BufferType*, uint32_t, uint32_t>, const target::BufferType*> padded_;
  std::map<std::vector<const target::BufferType*>, const target::BufferType*> planned_;
  Budget budget_{"placing the parts of buffers"};
};

} // namespace weave::passes
