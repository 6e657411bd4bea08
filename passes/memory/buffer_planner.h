/// Choosing the WGSL type that holds a buffer's bytes.
///
/// Each part gets the first of these that WGSL allows at its offset:
///  1. its own type, or for a row-major matrix the transposed one;
///  2. a type of the same build: a struct with other members, an array for a vector or a matrix, with elements that are
///     padded to the stride;
///  3. its own parts, as members of the struct around it;
///  4. plain words, which swallow every neighbour that they overlap. Those always do.
#pragma once

#include "ir/host_interface.h"
#include "passes/memory/shapes.h"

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

class BufferPlanner {
public:
  /// Whether an access may pick a part of this vector, matrix or array at run time.
  using IsIndexed = std::function<bool(const Shape&)>;

  BufferPlanner(const ir::Module& module, Shapes& shapes, BufferRules rules, ir::WgslTarget target, IsIndexed isIndexed)
      : module_(module), shapes_(shapes), rules_(rules), target_(target), isIndexed_(std::move(isIndexed)) {}

  /// The shape that holds the bytes of all of `views`, which start at the same address. It is a struct, or else the one
  /// view itself.
  const Shape& plan(llvm::ArrayRef<const Shape*> views);

private:
  /// A future member of a struct.
  struct Piece {
    uint64_t begin = 0;
    uint64_t end = 0;
    /// Null for plain words.
    const Shape* shape = nullptr;
    /// The type of those words.
    const Shape* word = nullptr;
    std::string name;
  };

  /// Where a shape is to go, in a struct that is being planned.
  struct Slot {
    uint64_t offset = 0;
    /// Where the next member starts.
    uint64_t limit = Shape::kUnbounded;
    /// The most that the struct itself may be aligned to.
    uint32_t align = 0;
    std::string name;
  };

  using Pieces = std::vector<Piece>;

  const Shape& planAnew(llvm::ArrayRef<const Shape*> views);
  const Shape* fit(const Shape& shape, uint32_t align);
  const Shape* fitScalar(const Shape& scalar, uint32_t align);
  const Shape* fitAsArray(const Shape& shape, uint32_t align);
  const Shape* fitElement(const Shape& element, uint32_t stride, uint32_t align);
  const Shape* padElement(const Shape& element, uint32_t stride, uint32_t align);
  const Shape* fitStruct(const Shape& shape, uint32_t align);

  void place(const Shape& shape, const Slot& slot, Pieces& pieces);
  void placeParts(const Shape& shape, const Slot& slot, Pieces& pieces);
  void placeScalar(const Shape& scalar, const Slot& slot, Pieces& pieces);
  void placeMembers(const Shape& shape, const Slot& slot, Pieces& pieces);
  void placeWords(const Shape& shape, const Slot& slot, Pieces& pieces);

  Pieces mergeOverlaps(Pieces pieces) const;
  std::vector<Field> arrange(Pieces pieces);
  const Shape& wordsShape(const Piece& piece);

  bool isUniform() const { return rules_ == BufferRules::Uniform; }
  bool isImmediate() const { return rules_ == BufferRules::Immediate; }
  bool isStorage() const { return !isUniform() && !isImmediate(); }
  /// The size of an element of an array of plain words.
  uint32_t wordStride() const { return isUniform() ? 16 : 4; }

  const ir::Module& module_;
  Shapes& shapes_;
  BufferRules rules_;
  ir::WgslTarget target_;
  IsIndexed isIndexed_;
  llvm::DenseMap<std::pair<const Shape*, uint32_t>, const Shape*> fitted_;
  std::map<std::tuple<const Shape*, uint32_t, uint32_t>, const Shape*> padded_;
  std::map<std::vector<const Shape*>, const Shape*> planned_;
  size_t placed_ = 0;
};

} // namespace weave::passes
