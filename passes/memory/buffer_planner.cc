#include "passes/memory/buffer_planner.h"

#include "ir/limits.h"
#include "ir/types.h"
#include "passes/memory/composites.h"

#include <llvm/ADT/SmallVector.h>
#include <llvm/Support/MathExtras.h>

#include <algorithm>

namespace weave::passes {

using namespace ir;
using Kind = Shape::Kind;

namespace {

/// That of vec4<f64>.
constexpr uint32_t kMaxAlign = 32;
constexpr uint32_t kUniformAlign = 16;
/// The most members that SPIR-V and WGSL allow a struct.
constexpr size_t kMaxMembers = 16'383;
/// More than any device allows. It bounds the choice among the words of a spread array.
constexpr uint64_t kMaxImmediateArray = 4096;
/// Names grow with each level of a struct that is spread out. They are only for reading.
constexpr size_t kMaxNameLength = 64;

/// How well aligned an address is that lies `offset` bytes after a multiple of `align`.
uint32_t alignAt(uint32_t align, uint64_t offset) { return llvm::MinAlign(align, offset); }

uint64_t strideOf(const Shape& shape) { return llvm::alignTo(uint64_t{shape.layout.size}, shape.layout.align); }

/// Empty if both are: the writer then makes up a name.
std::string joinNames(const std::string& outer, const std::string& inner) {
  if (outer.empty() || inner.empty() || outer.size() + inner.size() > kMaxNameLength)
    return inner.empty() ? outer : inner;
  return outer + "_" + inner;
}

bool hasFields(const Shape& shape, const std::vector<Field>& fields) {
  return std::ranges::equal(shape.fields, fields,
                            [](const Field& a, const Field& b) { return a.offset == b.offset && a.shape == b.shape; });
}

} // namespace

const Shape& BufferPlanner::plan(llvm::ArrayRef<const Shape*> views) {
  const Shape*& planned = planned_[views.vec()];
  if (!planned)
    planned = &planAnew(views);
  if (planned->layout.size > INT32_MAX)
    shapes_.fail("it takes 2 GiB or more");
  return *planned;
}

const Shape& BufferPlanner::planAnew(llvm::ArrayRef<const Shape*> views) {
  const Shape& first = *views.front();
  Pieces pieces;
  for (const Shape* view : views) {
    if (!isStorage() && view->isUnbounded())
      shapes_.fail("only a storage buffer can hold a runtime array");
    if (view->is(Kind::Struct))
      placeMembers(*view, {.align = kMaxAlign}, pieces);
    else
      place(*view, {.align = kMaxAlign, .name = "value"}, pieces);
  }
  std::vector<Field> fields = arrange(std::move(pieces));
  if (first.is(Kind::Struct) ? hasFields(first, fields) : fields.size() == 1 && fields[0].shape == &first)
    return first;
  return shapes_.structure(std::move(fields), first.name);
}

/// One WGSL type for `shape` that needs no more alignment than `align`, or null.
const Shape* BufferPlanner::fit(const Shape& shape, uint32_t align) {
  if (shape.is(Kind::Scalar))
    return fitScalar(shape, align);
  if (shape.transposed)
    return fit(*shape.transposed, align);
  if (const auto known = fitted_.find({&shape, align}); known != fitted_.end())
    return known->second;
  const Shape* result = nullptr;
  const bool isBuiltIn = shape.is(Kind::Vector) || shape.is(Kind::Matrix);
  if (isBuiltIn && rules_ != BufferRules::StorageScalars && shape.layout.align <= align &&
      shape.stride == strideOf(*shape.element) && fit(*shape.element, align) == shape.element)
    result = &shape;
  else if (shape.extent != 0 && (!isUniform() || align >= kUniformAlign))
    result = shape.is(Kind::Struct) ? fitStruct(shape, align) : fitAsArray(shape, align);
  return fitted_[{&shape, align}] = result;
}

const Shape* BufferPlanner::fitScalar(const Shape& scalar, uint32_t align) {
  if (scalar.extent > align)
    return nullptr;
  const bool isNative =
      isFloat(module_, scalar.type) ? scalar.extent > 1 : scalar.extent == 8 && target_ == WgslTarget::Wgpu;
  if (scalar.extent == 4 || (isNative && !isImmediate()))
    return &scalar;
  return scalar.extent == 8 ? &shapes_.vector(shapes_.word(), 2) : nullptr;
}

const Shape* BufferPlanner::fitAsArray(const Shape& shape, uint32_t align) {
  if (isImmediate() || (isUniform() && shape.stride % kUniformAlign != 0))
    return nullptr;
  const Shape* element = fitElement(*shape.element, shape.stride, alignAt(align, shape.stride));
  if (!element)
    return nullptr;
  const bool isOpened = shape.isUnbounded() && shape.count != 0;
  if (shape.is(Kind::Array) && element == shape.element && !isOpened)
    return &shape;
  return &shapes_.array(*element, shape.isUnbounded() ? 0 : shape.count, shape.stride);
}

/// WGSL has no attribute for a stride: it comes from the element's size.
const Shape* BufferPlanner::fitElement(const Shape& element, uint32_t stride, uint32_t align) {
  if (const Shape* whole = fit(element, align); whole && strideOf(*whole) == stride)
    return whole;
  const auto [entry, isNew] = padded_.try_emplace({&element, stride, align});
  if (isNew)
    entry->second = padElement(element, stride, align);
  return entry->second;
}

const Shape* BufferPlanner::padElement(const Shape& element, uint32_t stride, uint32_t align) {
  Pieces pieces;
  if (element.is(Kind::Struct))
    placeMembers(element, {.limit = stride, .align = align}, pieces);
  else
    place(element, {.limit = stride, .align = align, .name = "value"}, pieces);
  const Shape& padded = shapes_.structure(
      arrange(std::move(pieces)), element.is(Kind::Struct) ? element.name : "Stride" + std::to_string(stride), stride);
  if (padded.layout.align > align || padded.layout.size != stride)
    return nullptr;
  const Shape& first = *padded.fields.front().shape;
  return !element.is(Kind::Struct) && padded.fields.size() == 1 && strideOf(first) == stride ? &first : &padded;
}

const Shape* BufferPlanner::fitStruct(const Shape& shape, uint32_t align) {
  // WGSL allows a runtime array only in the outermost struct.
  if (shape.isUnbounded())
    return nullptr;
  Pieces pieces;
  placeMembers(shape, {.align = align}, pieces);
  std::vector<Field> fields = arrange(std::move(pieces));
  const Shape& result = hasFields(shape, fields) ? shape : shapes_.structure(std::move(fields), shape.name);
  return result.layout.align <= align ? &result : nullptr;
}

void BufferPlanner::place(const Shape& shape, const Slot& slot, Pieces& pieces) {
  if (++placed_ > limits::kAddedInstructions)
    shapes_.fail("it has more than the limit of " + std::to_string(limits::kAddedInstructions) + " parts");
  if (shape.extent == 0 || !shapes_.failure().empty())
    return;
  if (const Shape* whole = fit(shape, alignAt(slot.align, slot.offset))) {
    const uint64_t size =
        llvm::alignTo(uint64_t{whole->layout.size}, isUniform() && whole->is(Kind::Struct) ? kUniformAlign : 1);
    const uint64_t end = whole->isUnbounded() ? Shape::kUnbounded : slot.offset + size;
    if (end <= slot.limit)
      return pieces.push_back({slot.offset, end, whole, &shapes_.word(), slot.name});
  }
  placeParts(shape.transposed ? *shape.transposed : shape, slot, pieces);
}

void BufferPlanner::placeParts(const Shape& shape, const Slot& slot, Pieces& pieces) {
  if (shape.is(Kind::Scalar))
    return placeScalar(shape, slot, pieces);
  if (shape.is(Kind::Struct))
    return placeMembers(shape, slot, pieces);
  // Words in a storage buffer disturb no neighbour, and members cannot be picked at run time.
  if (isStorage() || (shape.is(Kind::Array) && !isUnrolled(module_, shape.type)) || isIndexed_(shape))
    return placeWords(shape, slot, pieces);
  for (uint32_t index = 0; index < shape.count; ++index) {
    const uint64_t offset = slot.offset + uint64_t{index} * shape.stride;
    const std::string part = shape.is(Kind::Vector) ? std::string(1, "xyzw"[index % 4]) : std::to_string(index);
    place(*shape.element,
          {offset, index + 1 < shape.count ? offset + shape.stride : slot.limit, slot.align,
           slot.name.empty() ? "" : joinNames(slot.name, part)},
          pieces);
  }
}

void BufferPlanner::placeScalar(const Shape& scalar, const Slot& slot, Pieces& pieces) {
  if (scalar.extent != 8)
    return placeWords(scalar, slot, pieces);
  const Shape* word = &shapes_.word();
  pieces.push_back({slot.offset, slot.offset + 4, word, word, joinNames(slot.name, "low")});
  pieces.push_back({slot.offset + 4, slot.offset + 8, word, word, joinNames(slot.name, "high")});
}

void BufferPlanner::placeMembers(const Shape& shape, const Slot& slot, Pieces& pieces) {
  llvm::SmallVector<const Field*, 16> order;
  for (const Field& field : shape.fields)
    if (field.shape->extent != 0)
      order.push_back(&field);
  placed_ += shape.fields.size();
  std::ranges::stable_sort(order, {}, &Field::offset);
  for (size_t index = 0; index < order.size(); ++index) {
    const Field& field = *order[index];
    const uint64_t limit = index + 1 < order.size() ? slot.offset + order[index + 1]->offset : slot.limit;
    // A member without a name would take that of its struct, like all its siblings.
    const std::string name = field.name.empty() && order.size() > 1 ? "" : joinNames(slot.name, field.name);
    place(*field.shape, {slot.offset + field.offset, limit, slot.align, name}, pieces);
  }
}

void BufferPlanner::placeWords(const Shape& shape, const Slot& slot, Pieces& pieces) {
  const Shape* scalar = &shape;
  while (scalar->element)
    scalar = scalar->element;
  pieces.push_back({.begin = llvm::alignDown(slot.offset, 4),
                    .end = std::min(llvm::alignTo(slot.offset + shape.extent, 4), Shape::kUnbounded),
                    .word = scalar->is(Kind::Scalar) && scalar->extent == 4 ? scalar : &shapes_.word(),
                    .name = slot.name});
}

/// Puts `pieces` in order, turns those that overlap into plain words, and rounds words out to whole elements.
BufferPlanner::Pieces BufferPlanner::mergeOverlaps(Pieces pieces) const {
  const auto roundOut = [&](Piece& piece) {
    const bool isOneWord = piece.end <= llvm::alignDown(piece.begin, 4) + 4;
    piece.begin = llvm::alignDown(piece.begin, isOneWord ? 4 : wordStride());
    piece.end = llvm::alignTo(piece.end, isOneWord ? 4 : wordStride());
  };
  std::ranges::stable_sort(pieces, {}, &Piece::begin);
  Pieces merged;
  for (Piece& piece : pieces) {
    if (!piece.shape)
      roundOut(piece);
    for (; !merged.empty() && merged.back().end > piece.begin; merged.pop_back()) {
      const Piece& earlier = merged.back();
      if (piece.shape && piece.shape == earlier.shape && piece.begin == earlier.begin)
        continue;
      const bool fitsName = earlier.name.size() + piece.name.size() <= kMaxNameLength;
      piece = {.begin = std::min(earlier.begin, piece.begin),
               .end = std::max(earlier.end, piece.end),
               .word = earlier.word == piece.word ? piece.word : &shapes_.word(),
               .name = earlier.name == piece.name || !fitsName ? earlier.name : joinNames(earlier.name, piece.name)};
      roundOut(piece);
    }
    merged.push_back(std::move(piece));
  }
  return merged;
}

const Shape& BufferPlanner::wordsShape(const Piece& piece) {
  const uint64_t size = piece.end - piece.begin;
  if (size == 4)
    return *piece.word;
  if (isImmediate() && size > kMaxImmediateArray)
    shapes_.fail("it holds an array of more than " + std::to_string(kMaxImmediateArray) + " bytes");
  else if (isImmediate())
    return shapes_.spreadArray(*piece.word, size / 4);
  return shapes_.array(isUniform() ? shapes_.vector(*piece.word, 4) : *piece.word,
                       piece.end >= Shape::kUnbounded ? 0 : size / wordStride(), wordStride());
}

/// The members of a struct: at least one, and the first at offset 0.
std::vector<Field> BufferPlanner::arrange(Pieces pieces) {
  pieces = mergeOverlaps(std::move(pieces));
  if (pieces.size() >= kMaxMembers)
    shapes_.fail("a struct would reach WGSL's limit of " + std::to_string(kMaxMembers) + " members");
  std::vector<Field> fields;
  if (pieces.empty() || pieces.front().begin != 0) {
    // Only an f16, or what is made of them, can start within the first word.
    const Shape* padding = pieces.empty() || pieces.front().begin >= 4 ? &shapes_.word() : pieces.front().shape;
    while (!padding->is(Kind::Scalar))
      padding = padding->element ? padding->element : padding->fields.front().shape;
    fields.push_back({0, padding, "padding"});
  }
  for (Piece& piece : pieces)
    fields.push_back(
        {static_cast<uint32_t>(piece.begin), piece.shape ? piece.shape : &wordsShape(piece), std::move(piece.name)});
  return fields;
}

} // namespace weave::passes
