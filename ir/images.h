/// Views of image types and of the instructions that use images.
#pragma once

#include "ir/module.h"

#include <llvm/ADT/SmallVector.h>

namespace weave::ir {

/// The operands of an OpTypeImage.
struct ImageType {
  Id sampledType = 0;
  spv::Dim dim = spv::Dim::Dim2D;
  /// Declared as a depth image. False also where the module leaves that open.
  bool depth = false;
  bool arrayed = false;
  bool multisampled = false;
  /// Used without a sampler. That includes subpass inputs.
  bool storage = false;
  spv::ImageFormat format = spv::ImageFormat::Unknown;

  bool operator==(const ImageType&) const = default;

  /// How many components address a texel, without the layer. A cube is addressed by a direction, or by a face.
  uint32_t coordinates() const;
  /// How many components its size has, without the layers.
  uint32_t extents() const { return dim == spv::Dim::Cube ? 2 : coordinates(); }
};

/// The image in `type`, looking through a pointer, an array and a sampled image.
std::optional<ImageType> imageIn(const Module& module, Id type);
/// Finds the type, or adds it.
Id imageType(Module& module, const ImageType& image);

/// An instruction that reads, writes or measures the image or sampled image that is its operand 0.
constexpr bool usesImage(Op op) {
  return isBetween(op, Op::OpImageSampleImplicitLod, Op::OpImageQuerySamples) && op != Op::OpImage;
}

/// The ordinary form of a sparse access. Any other `op` stays as it is.
constexpr Op withoutResidency(Op op) {
  // Both runs of opcodes are in the same order.
  if (isBetween(op, Op::OpImageSparseSampleImplicitLod, Op::OpImageSparseDrefGather))
    return static_cast<Op>(word(op) - word(Op::OpImageSparseSampleImplicitLod) + word(Op::OpImageSampleImplicitLod));
  return op == Op::OpImageSparseRead ? Op::OpImageRead : op;
}

/// Whether operand 1 of `inst` is a coordinate that ends with a layer.
bool hasLayerCoordinate(const Module& module, const Inst& inst);

/// An instruction from OpImageSampleImplicitLod to OpImageWrite, with its operands by name. Absent ones are 0.
struct ImageAccess {
  enum class Kind : uint8_t { Sample, Gather, Fetch, Read, Write };

  static constexpr bool describes(Op op) { return isBetween(op, Op::OpImageSampleImplicitLod, Op::OpImageWrite); }
  explicit ImageAccess(const Inst& inst);

  /// The instruction that has these operands.
  Op op() const;
  llvm::SmallVector<uint32_t, 8> operands() const;

  bool hasSampler() const { return kind == Kind::Sample || kind == Kind::Gather; }
  bool hasImplicitLod() const { return kind == Kind::Sample && !lod && !gradientX; }

  Kind kind = Kind::Sample;
  bool projective = false;
  Id image = 0;
  Id coordinate = 0;
  Id reference = 0;
  Id component = 0;
  Id texel = 0;
  Id bias = 0;
  Id lod = 0;
  Id gradientX = 0;
  Id gradientY = 0;
  Id constOffset = 0;
  Id offset = 0;
  /// An array with an offset for each gathered texel, constant or not.
  Id offsets = 0;
  Id sample = 0;
  Id minLod = 0;
  /// The bits for memory semantics and hints, and their operands.
  uint32_t otherBits = 0;
  Words otherOperands;
};

/// The components of a constant offset, if WGSL can take it as one: each from -8 to 7.
std::optional<llvm::SmallVector<int32_t, 3>> smallOffset(const Module& module, Id offset);

/// Whether `value` is a constant scalar or vector that is zero.
bool isZero(const Module& module, Id value);

} // namespace weave::ir
