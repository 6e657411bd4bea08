#include "passes/memory/buffer_planner.h"

#include "ir/limits.h"
#include "ir/types.h"
#include "passes/memory/composites.h"

#include <llvm/ADT/SmallVector.h>
#include <llvm/Support/MathExtras.h>

#include <algorithm>

namespace weave::passes {

using namespace ir;
using namespace target;
using Kind = BufferType::Kind;

namespace {

/// The largest alignment in WGSL, which is that of `vec4<f64>`.
constexpr uint32_t kMaxAlign = 32;
/// The most members that SPIR-V and WGSL allow a struct.
constexpr size_t kMaxMembers = 16'383;
/// More than any device allows. It bounds the choice among the words of a spread array.
constexpr uint64_t kMaxImmediateArray = 4096;
/// Names grow with each level of a struct that is spread out. They are only for reading.
constexpr size_t kMaxNameLength = 64;

/// How well aligned an address is that lies `offset` bytes after a multiple of `align`.
uint32_t alignAt(uint32_t align, uint64_t offset) { return llvm::MinAlign(align, offset); }

/// The name of a member that is moved into the struct around it. Empty if both names are: the writer then makes one up.
std::string joinNames(const std::string& outer, const std::string& inner) {
  if (outer.empty() || inner.empty() || outer.size() + inner.size() > kMaxNameLength)
    return inner.empty() ? outer : inner;
  return outer + "_" + inner;
}

bool hasFields(const BufferType& laidOut, const std::vector<Field>& fields) {
  return std::ranges::equal(laidOut.fields, fields, [](const Field& a, const Field& b) {
    return a.offset == b.offset && a.laidOut == b.laidOut;
  });
}

} // namespace

const BufferType& BufferPlanner::plan(llvm::ArrayRef<const BufferType*> views) {
  const BufferType*& planned = planned_[views.vec()];
  if (!planned)
    planned = &planAnew(views);
  if (planned->layout.size > INT32_MAX)
    bufferTypes_.fail("it takes 2 GiB or more");
  return *planned;
}

const BufferType& BufferPlanner::planAnew(llvm::ArrayRef<const BufferType*> views) {
  const BufferType& first = *views.front();
  Pieces pieces;
  for (const BufferType* view : views) {
    if (!isStorage() && view->isUnbounded())
      bufferTypes_.fail("only a storage buffer can hold a runtime array");
    if (view->is(Kind::Struct))
      placeMembers(*view, {.align = kMaxAlign}, pieces);
    else
      place(*view, {.align = kMaxAlign, .name = "value"}, pieces);
  }
  std::vector<Field> fields = arrange(std::move(pieces));
  if (first.is(Kind::Struct) ? hasFields(first, fields) : fields.size() == 1 && fields[0].laidOut == &first)
    return first;
  return bufferTypes_.structure(std::move(fields), first.name);
}

/// One WGSL type for `laidOut` that needs no more alignment than `align`, or null.
const BufferType* BufferPlanner::fit(const BufferType& laidOut, uint32_t align) {
  if (laidOut.is(Kind::Scalar))
    return fitScalar(laidOut, align);
  if (laidOut.transposed)
    return fit(*laidOut.transposed, align);
  if (const auto known = fitted_.find({&laidOut, align}); known != fitted_.end())
    return known->second;
  const BufferType* result = nullptr;
  const bool isBuiltIn = laidOut.is(Kind::Vector) || laidOut.is(Kind::Matrix);
  if (isBuiltIn && rules_ != BufferRules::StorageScalars && laidOut.layout.align <= align &&
      laidOut.stride == laidOut.element->layout.stride() && fit(*laidOut.element, align) == laidOut.element)
    result = &laidOut;
  else if (laidOut.extent != 0 && (!isUniform() || align >= kUniformAlign))
    result = laidOut.is(Kind::Struct) ? fitStruct(laidOut, align) : fitAsArray(laidOut, align);
  return fitted_[{&laidOut, align}] = result;
}

const BufferType* BufferPlanner::fitScalar(const BufferType& scalar, uint32_t align) {
  if (scalar.extent > align)
    return nullptr;
  const bool isNative = isFloat(module_, scalar.type) ? scalar.extent == 8 || (scalar.extent == 2 && native_.f16)
                                                      : scalar.extent == 8 && native_.int64;
  if (scalar.extent == 4 || (isNative && !isImmediate()))
    return &scalar;
  return scalar.extent == 8 ? &bufferTypes_.vector(bufferTypes_.word(), 2) : nullptr;
}

const BufferType* BufferPlanner::fitAsArray(const BufferType& laidOut, uint32_t align) {
  if (isImmediate() || (isUniform() && laidOut.stride % kUniformAlign != 0))
    return nullptr;
  const BufferType* element = fitElement(*laidOut.element, laidOut.stride, alignAt(align, laidOut.stride));
  if (!element)
    return nullptr;
  const bool isOpened = laidOut.isUnbounded() && laidOut.count != 0;
  if (laidOut.is(Kind::Array) && element == laidOut.element && !isOpened)
    return &laidOut;
  return &bufferTypes_.array(*element, laidOut.isUnbounded() ? 0 : laidOut.count, laidOut.stride);
}

/// WGSL has no attribute for a stride: it comes from the element's size.
const BufferType* BufferPlanner::fitElement(const BufferType& element, uint32_t stride, uint32_t align) {
  if (const BufferType* whole = fit(element, align); whole && whole->layout.stride() == stride)
    return whole;
  const auto [entry, isNew] = padded_.try_emplace({&element, stride, align});
  if (isNew)
    entry->second = padElement(element, stride, align);
  return entry->second;
}

const BufferType* BufferPlanner::padElement(const BufferType& element, uint32_t stride, uint32_t align) {
  Pieces pieces;
  if (element.is(Kind::Struct))
    placeMembers(element, {.limit = stride, .align = align}, pieces);
  else
    place(element, {.limit = stride, .align = align, .name = "value"}, pieces);
  const BufferType& padded = bufferTypes_.structure(
      arrange(std::move(pieces)), element.is(Kind::Struct) ? element.name : "Stride" + std::to_string(stride), stride);
  if (padded.layout.align > align || padded.layout.size != stride)
    return nullptr;
  const BufferType& first = *padded.fields.front().laidOut;
  return !element.is(Kind::Struct) && padded.fields.size() == 1 && first.layout.stride() == stride ? &first : &padded;
}

const BufferType* BufferPlanner::fitStruct(const BufferType& laidOut, uint32_t align) {
  // WGSL allows a runtime array only in the outermost struct.
  if (laidOut.isUnbounded())
    return nullptr;
  Pieces pieces;
  placeMembers(laidOut, {.align = align}, pieces);
  std::vector<Field> fields = arrange(std::move(pieces));
  const BufferType& result =
      hasFields(laidOut, fields) ? laidOut : bufferTypes_.structure(std::move(fields), laidOut.name);
  return result.layout.align <= align ? &result : nullptr;
}

void BufferPlanner::place(const BufferType& laidOut, const Slot& slot, Pieces& pieces) {
  budget_.spend(1);
  if (budget_.isSpent())
    bufferTypes_.fail("it has more than the limit of " + std::to_string(limits::kAddedInstructions) + " parts");
  if (laidOut.extent == 0 || !bufferTypes_.failure().empty())
    return;
  if (const BufferType* whole = fit(laidOut, alignAt(slot.align, slot.offset))) {
    const uint64_t size = roomTaken(whole->layout, isUniform() && whole->is(Kind::Struct));
    const uint64_t end = whole->isUnbounded() ? BufferType::kUnbounded : slot.offset + size;
    if (end <= slot.limit)
      return pieces.push_back({slot.offset, end, whole, &bufferTypes_.word(), slot.name});
  }
  placeParts(laidOut.transposed ? *laidOut.transposed : laidOut, slot, pieces);
}

void BufferPlanner::placeParts(const BufferType& laidOut, const Slot& slot, Pieces& pieces) {
  if (laidOut.is(Kind::Scalar))
    return placeScalar(laidOut, slot, pieces);
  if (laidOut.is(Kind::Struct))
    return placeMembers(laidOut, slot, pieces);
  // Words in a storage buffer disturb no neighbour, and members cannot be picked at run time.
  if (isStorage() || (laidOut.is(Kind::Array) && !isUnrolled(module_, laidOut.type)) || isIndexed_(laidOut))
    return placeWords(laidOut, slot, pieces);
  for (uint32_t index = 0; index < laidOut.count; ++index) {
    const uint64_t offset = slot.offset + uint64_t{index} * laidOut.stride;
    const std::string part = laidOut.is(Kind::Vector) ? std::string(1, "xyzw"[index % 4]) : std::to_string(index);
    place(*laidOut.element,
          {offset, index + 1 < laidOut.count ? offset + laidOut.stride : slot.limit, slot.align,
           slot.name.empty() ? "" : joinNames(slot.name, part)},
          pieces);
  }
}

void BufferPlanner::placeScalar(const BufferType& scalar, const Slot& slot, Pieces& pieces) {
  if (scalar.extent != 8)
    return placeWords(scalar, slot, pieces);
  const BufferType* word = &bufferTypes_.word();
  pieces.push_back({slot.offset, slot.offset + 4, word, word, joinNames(slot.name, "low")});
  pieces.push_back({slot.offset + 4, slot.offset + 8, word, word, joinNames(slot.name, "high")});
}

void BufferPlanner::placeMembers(const BufferType& laidOut, const Slot& slot, Pieces& pieces) {
  llvm::SmallVector<const Field*, 16> order;
  for (const Field& field : laidOut.fields)
    if (field.laidOut->extent != 0)
      order.push_back(&field);
  budget_.spend(laidOut.fields.size());
  std::ranges::stable_sort(order, {}, &Field::offset);
  for (size_t index = 0; index < order.size(); ++index) {
    const Field& field = *order[index];
    const uint64_t limit = index + 1 < order.size() ? slot.offset + order[index + 1]->offset : slot.limit;
    // A member without a name would take that of its struct, like all its siblings.
    const std::string name = field.name.empty() && order.size() > 1 ? "" : joinNames(slot.name, field.name);
    place(*field.laidOut, {slot.offset + field.offset, limit, slot.align, name}, pieces);
  }
}

void BufferPlanner::placeWords(const BufferType& laidOut, const Slot& slot, Pieces& pieces) {
  const BufferType* scalar = &laidOut;
  while (scalar->element)
    scalar = scalar->element;
  pieces.push_back({.begin = llvm::alignDown(slot.offset, 4),
                    .end = std::min(llvm::alignTo(slot.offset + laidOut.extent, 4), BufferType::kUnbounded),
                    .word = scalar->is(Kind::Scalar) && scalar->extent == 4 ? scalar : &bufferTypes_.word(),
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
    if (!piece.laidOut)
      roundOut(piece);
    for (; !merged.empty() && merged.back().end > piece.begin; merged.pop_back()) {
      const Piece& earlier = merged.back();
      if (piece.laidOut && piece.laidOut == earlier.laidOut && piece.begin == earlier.begin)
        continue;
      const bool fitsName = earlier.name.size() + piece.name.size() <= kMaxNameLength;
      piece = {.begin = std::min(earlier.begin, piece.begin),
               .end = std::max(earlier.end, piece.end),
               .word = earlier.word == piece.word ? piece.word : &bufferTypes_.word(),
               .name = earlier.name == piece.name || !fitsName ? earlier.name : joinNames(earlier.name, piece.name)};
      roundOut(piece);
    }
    merged.push_back(std::move(piece));
  }
  return merged;
}

const BufferType& BufferPlanner::typeOfWords(const Piece& piece) {
  const uint64_t size = piece.end - piece.begin;
  if (size == 4)
    return *piece.word;
  if (isImmediate() && size > kMaxImmediateArray)
    bufferTypes_.fail("it holds an array of more than " + std::to_string(kMaxImmediateArray) + " bytes");
  else if (isImmediate())
    return bufferTypes_.spreadArray(*piece.word, size / 4);
  return bufferTypes_.array(isUniform() ? bufferTypes_.vector(*piece.word, 4) : *piece.word,
                            piece.end >= BufferType::kUnbounded ? 0 : size / wordStride(), wordStride());
}

/// The members of a struct: at least one, and the first at offset 0.
std::vector<Field> BufferPlanner::arrange(Pieces pieces) {
  pieces = mergeOverlaps(std::move(pieces));
  if (pieces.size() >= kMaxMembers)
    bufferTypes_.fail("a struct would reach WGSL's limit of " + std::to_string(kMaxMembers) + " members");
  std::vector<Field> fields;
  if (pieces.empty() || pieces.front().begin != 0) {
    // Only an f16, or what is made of them, can start within the first word.
    const BufferType* padding =
        pieces.empty() || pieces.front().begin >= 4 ? &bufferTypes_.word() : pieces.front().laidOut;
    while (!padding->is(Kind::Scalar))
      padding = padding->element ? padding->element : padding->fields.front().laidOut;
    fields.push_back({0, padding, "padding"});
  }
  for (Piece& piece : pieces)
    fields.push_back({static_cast<uint32_t>(piece.begin), piece.laidOut ? piece.laidOut : &typeOfWords(piece),
                      std::move(piece.name)});
  return fields;
}

} // namespace weave::passes
