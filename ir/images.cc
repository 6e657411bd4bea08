#include "ir/images.h"

#include "ir/constants.h"
#include "ir/types.h"

#include <llvm/ADT/STLExtras.h>
#include <llvm/Support/MathExtras.h>

namespace weave::ir {
namespace {

/// The operands that the low bits of the mask announce, in order. Grad's second one follows its first.
constexpr Id ImageAccess::* kMaskedOperands[] = {
    &ImageAccess::bias,   &ImageAccess::lod,     &ImageAccess::gradientX, &ImageAccess::constOffset,
    &ImageAccess::offset, &ImageAccess::offsets, &ImageAccess::sample,    &ImageAccess::minLod,
};
constexpr uint32_t kMaskedBits = std::size(kMaskedOperands);

// The eight sampling opcodes are numbered by these three bits.
constexpr uint32_t kExplicitLod = 1;
constexpr uint32_t kDref = 2;
constexpr uint32_t kProj = 4;

} // namespace

uint32_t ImageType::coordinates() const {
  switch (dim) {
  case spv::Dim::Dim1D:
  case spv::Dim::Buffer: return 1;
  case spv::Dim::Dim3D:
  case spv::Dim::Cube: return 3;
  default: return 2;
  }
}

std::optional<ImageType> imageIn(const Module& module, Id type) {
  if (isPointer(module, type))
    type = pointee(module, type);
  while (isArray(module, type))
    type = elementType(module, type);
  if (module.def(type).is(Op::OpTypeSampledImage))
    type = module.def(type)[0];
  const Inst& inst = module.def(type);
  if (!inst.is(Op::OpTypeImage))
    return std::nullopt;
  return ImageType{.sampledType = inst[0],
                   .dim = inst.as<spv::Dim>(1),
                   .depth = inst[2] == 1,
                   .arrayed = inst[3] != 0,
                   .multisampled = inst[4] != 0,
                   .storage = inst[5] == 2,
                   .format = inst.as<spv::ImageFormat>(6)};
}

Id imageType(Module& module, const ImageType& image) {
  return module.intern(Op::OpTypeImage, 0,
                       {image.sampledType, word(image.dim), word(image.depth), word(image.arrayed),
                        word(image.multisampled), image.storage ? 2U : 1U, word(image.format)});
}

bool hasLayerCoordinate(const Module& module, const Inst& inst) {
  if (!ImageAccess::describes(inst.op) && !inst.is(Op::OpImageTexelPointer))
    return false;
  const std::optional<ImageType> image = imageIn(module, module.typeOf(inst[0]));
  return image && image->arrayed;
}

ImageAccess::ImageAccess(const Inst& inst) : image(inst[0]), coordinate(inst[1]) {
  size_t next = 2;
  switch (inst.op) {
  case Op::OpImageFetch: kind = Kind::Fetch; break;
  case Op::OpImageRead: kind = Kind::Read; break;
  case Op::OpImageWrite:
    kind = Kind::Write;
    texel = inst[next++];
    break;
  case Op::OpImageGather:
  case Op::OpImageDrefGather:
    kind = Kind::Gather;
    (inst.is(Op::OpImageGather) ? component : reference) = inst[next++];
    break;
  default: {
    const uint32_t form = word(inst.op) - word(Op::OpImageSampleImplicitLod);
    projective = (form & kProj) != 0;
    if (form & kDref)
      reference = inst[next++];
  }
  }
  const uint32_t mask = inst[next++];
  for (uint32_t bit = 0; bit < kMaskedBits; ++bit) {
    if (!(mask >> bit & 1))
      continue;
    this->*kMaskedOperands[bit] = inst[next++];
    if (kMaskedOperands[bit] == &ImageAccess::gradientX)
      gradientY = inst[next++];
  }
  otherBits = mask >> kMaskedBits << kMaskedBits;
  otherOperands = inst.operands(next);
  if (constexpr uint32_t kOffsets = word(spv::ImageOperandsMask::Offsets); mask & kOffsets && !otherOperands.empty()) {
    offsets = otherOperands.back();
    otherOperands = otherOperands.drop_back();
    otherBits &= ~kOffsets;
  }
}

Op ImageAccess::op() const {
  switch (kind) {
  case Kind::Fetch: return Op::OpImageFetch;
  case Kind::Read: return Op::OpImageRead;
  case Kind::Write: return Op::OpImageWrite;
  case Kind::Gather: return reference ? Op::OpImageDrefGather : Op::OpImageGather;
  case Kind::Sample: break;
  }
  return static_cast<Op>(word(Op::OpImageSampleImplicitLod) + (hasImplicitLod() ? 0 : kExplicitLod) +
                         (reference ? kDref : 0) + (projective ? kProj : 0));
}

llvm::SmallVector<uint32_t, 8> ImageAccess::operands() const {
  llvm::SmallVector<uint32_t, 8> words{image, coordinate};
  if (const Id third = reference | component | texel)
    words.push_back(third);
  const size_t maskAt = words.size();
  words.push_back(otherBits);
  for (uint32_t bit = 0; bit < kMaskedBits; ++bit) {
    if (!(this->*kMaskedOperands[bit]))
      continue;
    words[maskAt] |= 1U << bit;
    words.push_back(this->*kMaskedOperands[bit]);
    if (kMaskedOperands[bit] == &ImageAccess::gradientX)
      words.push_back(gradientY);
  }
  words.append(otherOperands.begin(), otherOperands.end());
  if (words[maskAt] == 0)
    words.truncate(maskAt);
  return words;
}

std::optional<llvm::SmallVector<int32_t, 3>> smallOffset(const Module& module, Id offset) {
  const Inst& inst = module.def(offset);
  const uint32_t width = bitWidth(module, inst.type);
  if (!isInt(module, inst.type) || width == 0 || width > 64)
    return std::nullopt;
  if (inst.is(Op::OpConstantNull))
    return llvm::SmallVector<int32_t, 3>(componentCount(module, inst.type), 0);
  llvm::SmallVector<int32_t, 3> components;
  for (const Id part : inst.is(Op::OpConstantComposite) ? inst.operands() : Words(offset)) {
    const std::optional<uint64_t> bits = constantValue(module, part);
    const int64_t value = llvm::SignExtend64(bits.value_or(0), width);
    if (!bits || value < -8 || value > 7)
      return std::nullopt;
    components.push_back(value);
  }
  return components;
}

bool isZero(const Module& module, Id value) {
  const Inst& inst = module.def(value);
  if (inst.is(Op::OpConstantComposite))
    return llvm::all_of(inst.operands(), [&](Id part) { return constantValue(module, part) == 0U; });
  return inst.is(Op::OpConstantNull) || constantValue(module, value) == 0U;
}

} // namespace weave::ir
