#include "passes/images/lower_image_operations.h"

#include "ir/constants.h"
#include "ir/images.h"
#include "ir/operands.h"
#include "passes/images/components.h"
#include "target/differences.h"

#include <llvm/ADT/STLExtras.h>
#include <spirv/unified1/GLSL.std.450.h>

#include <array>
#include <bit>

namespace weave::passes {
namespace {

using namespace ir;
using namespace target;
using Kind = ImageAccess::Kind;

/// The component of a gather that holds the texel with the lowest coordinates.
constexpr uint32_t kFirstGathered = 3;

bool needsLowering(const Module& module, const Inst& inst) {
  if (!ImageAccess::describes(inst.op))
    return inst.is(Op::OpImageQueryLod);
  const ImageAccess access(inst);
  return access.projective || access.offset || access.offsets || access.minLod ||
         (access.constOffset && (!access.hasSampler() || !smallOffset(module, access.constOffset))) ||
         (access.kind == Kind::Sample && isInt(module, inst.type));
}

bool hasOnly32BitOperands(const Module& module, const Inst& inst) {
  const auto fits = [&](Id type) {
    return (!isInt(module, type) && !isFloat(module, type)) || bitWidth(module, type) == 32;
  };
  bool all = !inst.is(Op::OpImageQueryLod) || fits(inst.type);
  forEachId(module, inst, [&](Id operand) { all &= fits(module.typeOf(operand)); });
  return all;
}

/// `inst` is an `ImageAccess`. A cube of integers is left to the support check.
bool samplesIntegers(const Module& module, const Inst& inst, const ImageType& image) {
  return ImageAccess(inst).kind == Kind::Sample && isInt(module, inst.type) && image.dim != spv::Dim::Cube;
}

llvm::Error checkExact(const Module& module, const Inst& inst, const ImageType& image, const WgslOptions& options) {
  if (inst.is(Op::OpImageQueryLod))
    return refuseUnlessAllowed(
        options, Difference::QueryLod,
        error(inst, "WGSL cannot ask a sampler for the level of detail")
            .note("derivatives give that of a sampler that filters between levels, without anisotropy or limits")
            .help("compute it from the coordinate's derivatives"));
  if (!ImageAccess::describes(inst.op) || !samplesIntegers(module, inst, image))
    return llvm::Error::success();
  llvm::Error failure = llvm::Error::success();
  if (image.dim != spv::Dim::Dim2D)
    failure =
        refuseUnlessAllowed(options, Difference::IntegerTextureEdge,
                            error(inst, "WGSL can apply a sampler's address mode to integers only in a 2D texture")
                                .note("that makes no difference for coordinates from 0 to 1")
                                .help("fetch the texel"));
  if (isZero(module, ImageAccess(inst).lod))
    return failure;
  return llvm::joinErrors(
      std::move(failure),
      refuseUnlessAllowed(options, Difference::IntegerTextureLevel,
                          error(inst, "WGSL can apply a sampler to an integer texture at level 0 only")
                              .note("that makes no difference if the texture has one level")
                              .help("sample at the constant level 0, or fetch the texel")));
}

class ImageLowering {
public:
  ImageLowering(Module& module, Inst& inst, const ImageType& image)
      : module_(module), inst_(inst), image_(image), b_(module, inst), float_(floatType(module)),
        position_(vectorType(module, float_, image.coordinates())) {}

  void run() {
    if (inst_.is(Op::OpImageQueryLod))
      return queryLod();
    ImageAccess access(inst_);
    if (access.projective)
      project(access);
    if (access.offsets && access.kind == Kind::Gather)
      return gatherEach(access);
    settleOffset(access);
    if (access.minLod && isZero(module_, access.minLod))
      access.minLod = 0;
    if (samplesIntegers(module_, inst_, image_))
      image_.dim == spv::Dim::Dim2D ? sampleIntegers(access) : fetchNearest(access);
    else if (access.minLod && access.kind == Kind::Sample)
      clampLod(access);
    else
      module_.rewrite(inst_, access.op(), access.operands());
  }

private:
  Id emit(const ImageAccess& access) { return b_.emit(access.op(), inst_.type, access.operands()); }
  Id position(Id coordinate) { return leadingComponents(b_, coordinate, image_.coordinates()); }

  /// `coordinate` with another position, and the same layer.
  Id withPosition(Id coordinate, Id moved) {
    if (!image_.arrayed)
      return moved;
    const Id type = vectorType(module_, scalarOf(module_, module_.typeOf(coordinate)).id, image_.coordinates() + 1);
    return b_.construct(type, {moved, b_.extract(coordinate, {image_.coordinates()})});
  }

  Id query(Op op, Id type, Words further) {
    module_.addCapability(spv::Capability::ImageQuery);
    llvm::SmallVector<Id, 2> operands{b_.emit(Op::OpImage, module_.def(module_.typeOf(inst_[0]))[0], {inst_[0]})};
    llvm::append_range(operands, further);
    return b_.emit(op, type, operands);
  }

  /// The size of level 0, with the number of layers last.
  Id sizeInTexels() {
    const Id type = vectorType(module_, intType(module_), image_.extents() + (image_.arrayed ? 1 : 0));
    return query(Op::OpImageQuerySizeLod, type, {b_.u32(0)});
  }

  /// The size of level 0 in floats, without the layers. The image must be no cube.
  Id size() { return b_.emit(Op::OpConvertUToF, position_, {position(sizeInTexels())}); }

  void project(ImageAccess& access) {
    const Id divisor = b_.extract(access.coordinate, {image_.coordinates()});
    const Id point = position(access.coordinate);
    access.coordinate = b_.binary(Op::OpFDiv, point, vectorOf(b_, Components(image_.coordinates(), divisor)));
    if (access.reference)
      access.reference = b_.binary(Op::OpFDiv, access.reference, divisor);
    access.projective = false;
  }

  void settleOffset(ImageAccess& access) {
    const Id offset = access.offset ? access.offset : access.constOffset;
    if (!offset)
      return;
    const bool isSmall = access.hasSampler() && smallOffset(module_, offset);
    // A texel's size is known only where the level is.
    if (!isSmall && access.kind == Kind::Sample && !isZero(module_, access.lod))
      return;
    access.offset = 0;
    access.constOffset = isSmall ? offset : 0;
    if (isSmall || isZero(module_, offset))
      return;
    Id step = offset;
    if (access.hasSampler()) {
      const Id texels = b_.emit(Op::OpConvertSToF, position_, {offset});
      step = b_.binary(Op::OpFDiv, texels, size());
    }
    const Id moved = b_.binary(access.hasSampler() ? Op::OpFAdd : Op::OpIAdd, position(access.coordinate), step);
    access.coordinate = withPosition(access.coordinate, moved);
  }

  void gatherEach(const ImageAccess& access) {
    Components texels;
    for (uint32_t index = 0; index < 4; ++index) {
      ImageAccess one = access;
      const Inst& offsets = module_.def(std::exchange(one.offsets, 0));
      one.offset = offsets.is(Op::OpConstantComposite) ? offsets[index] : b_.extract(offsets.id, {index});
      settleOffset(one);
      texels.push_back(b_.extract(emit(one), {kFirstGathered}));
    }
    module_.rewrite(inst_, Op::OpCompositeConstruct, texels);
  }

  /// An integer image is never filtered. A gather, unlike a fetch, applies the sampler's address mode. It is made
  /// at the far corner of the nearest texel, where rounding cannot pick another.
  void sampleIntegers(const ImageAccess& access) {
    const Id extent = size();
    const Id texel = b_.glsl(GLSLstd450Floor, position_, {b_.binary(Op::OpFMul, position(access.coordinate), extent)});
    const Id corner = b_.binary(Op::OpFAdd, texel, constant(module_, position_, std::bit_cast<uint32_t>(1.0F)));
    ImageAccess gather = access;
    gather.kind = Kind::Gather;
    gather.coordinate = withPosition(access.coordinate, b_.binary(Op::OpFDiv, corner, extent));
    gather.bias = gather.lod = gather.gradientX = gather.gradientY = gather.minLod = gather.reference = 0;
    Components channels;
    for (uint32_t channel = 0; channel < 4; ++channel) {
      gather.component = b_.u32(channel);
      channels.push_back(b_.extract(emit(gather), {kFirstGathered}));
    }
    module_.rewrite(inst_, Op::OpCompositeConstruct, channels);
  }

  /// Samples integers as a sampler that clamps to the edge does, where there is no gather.
  void fetchNearest(const ImageAccess& access) {
    const Components extents = componentsOf(b_, sizeInTexels());
    const Components coordinate = componentsOf(b_, access.coordinate);
    const Components offset = access.constOffset ? componentsOf(b_, access.constOffset) : Components();
    Components texel;
    for (uint32_t axis = 0; axis < extents.size(); ++axis) {
      const Id extent = b_.emit(Op::OpConvertUToF, float_, {extents[axis]});
      Id at = axis == image_.coordinates() ? b_.glsl(GLSLstd450RoundEven, float_, {coordinate[axis]})
                                           : b_.binary(Op::OpFMul, coordinate[axis], extent);
      if (axis < offset.size())
        at = b_.binary(Op::OpFAdd, at, b_.emit(Op::OpConvertSToF, float_, {offset[axis]}));
      const Id last = b_.binary(Op::OpFSub, extent, f32Constant(module_, 1));
      const Id clamped = b_.glsl(GLSLstd450FClamp, float_, {at, f32Constant(module_, 0), last});
      texel.push_back(b_.emit(Op::OpConvertFToU, intType(module_), {clamped}));
    }
    ImageAccess fetch = access;
    fetch.kind = Kind::Fetch;
    fetch.image = b_.emit(Op::OpImage, module_.def(module_.typeOf(access.image))[0], {access.image});
    fetch.coordinate = vectorOf(b_, texel);
    fetch.lod = b_.u32(0);
    fetch.bias = fetch.gradientX = fetch.gradientY = fetch.minLod = fetch.constOffset = fetch.offset = 0;
    module_.rewrite(inst_, fetch.op(), fetch.operands());
  }

  /// How far the point where `direction` meets a cube moves along its face, in texels of level 0, if `direction`
  /// changes by `gradient`.
  Id stepOnFace(Id direction, Id gradient) {
    const Components along = componentsOf(b_, direction);
    const Components changes = componentsOf(b_, gradient);
    Id major = along[2];
    Id majorChange = changes[2];
    for (const uint32_t axis : {1, 0}) {
      const Id length = b_.glsl(GLSLstd450FAbs, float_, {along[axis]});
      const Id isLonger = b_.compare(Op::OpFOrdGreaterThan, length, b_.glsl(GLSLstd450FAbs, float_, {major}));
      major = b_.select(isLonger, along[axis], major);
      majorChange = b_.select(isLonger, changes[axis], majorChange);
    }
    // The derivative of `direction / major`, which runs from -1 to 1 across a face.
    const Id outward = b_.binary(Op::OpVectorTimesScalar, direction, b_.binary(Op::OpFDiv, majorChange, major));
    const Id side = b_.emit(Op::OpConvertUToF, float_, {b_.extract(sizeInTexels(), {0})});
    const Id scale = b_.binary(Op::OpFDiv, side, b_.binary(Op::OpFAdd, major, major));
    return b_.binary(Op::OpVectorTimesScalar, b_.binary(Op::OpFSub, gradient, outward), scale);
  }

  /// How a coordinate changes from one pixel to the next.
  struct Footprint {
    std::array<Id, 2> gradients;
    /// Their lengths, in texels of level 0. WGSL may assume that no result is infinite, so they are kept away from 0.
    std::array<Id, 2> lengths = {};
  };

  /// The gradients are those of `coordinate` if they are 0.
  Footprint footprint(Id coordinate, Id gradientX, Id gradientY) {
    Footprint result{{gradientX, gradientY}};
    if (!gradientX) {
      const Id point = position(coordinate);
      result.gradients = {b_.emit(Op::OpDPdx, position_, {point}), b_.emit(Op::OpDPdy, position_, {point})};
    }
    const bool isCube = image_.dim == spv::Dim::Cube;
    const Id extent = isCube ? 0 : size();
    for (size_t axis = 0; axis < 2; ++axis) {
      const Id gradient = result.gradients[axis];
      const Id step = isCube ? stepOnFace(position(coordinate), gradient) : b_.binary(Op::OpFMul, gradient, extent);
      const Id length = b_.glsl(GLSLstd450Length, float_, {step});
      result.lengths[axis] = b_.glsl(GLSLstd450FMax, float_, {length, f32Constant(module_, 1e-18F)});
    }
    return result;
  }

  /// Vulkan's formula, without anisotropy.
  Id levelOfDetail(const Footprint& area) {
    return b_.glsl(GLSLstd450Log2, float_, {b_.glsl(GLSLstd450FMax, float_, {area.lengths[0], area.lengths[1]})});
  }

  /// An anisotropic sampler picks the level by the shorter gradient. So where only that one is below the limit, it is
  /// lengthened, which an isotropic sampler does not notice.
  void clampLod(ImageAccess& access) {
    const Id minimum = std::exchange(access.minLod, 0);
    const Footprint area = footprint(access.coordinate, access.gradientX, access.gradientY);
    const Id gain = access.bias ? b_.glsl(GLSLstd450Exp2, float_, {access.bias}) : f32Constant(module_, 1);
    const Id shortest = b_.glsl(GLSLstd450Exp2, float_, {minimum});
    const Id unclamped = emit(access);
    std::array<Id, 2> isShort{};
    std::array<Id, 2> lengthened{};
    for (size_t axis = 0; axis < 2; ++axis) {
      const Id needed = b_.binary(Op::OpFDiv, shortest, area.lengths[axis]);
      isShort[axis] = b_.compare(Op::OpFOrdLessThan, gain, needed);
      const Id factor = b_.glsl(GLSLstd450FMax, float_, {gain, needed});
      lengthened[axis] =
          b_.binary(Op::OpFMul, area.gradients[axis], vectorOf(b_, Components(image_.coordinates(), factor)));
    }
    access.bias = 0;
    access.gradientX = lengthened[0];
    access.gradientY = lengthened[1];
    const Id partly = emit(access);
    access.gradientX = access.gradientY = 0;
    access.lod = minimum;
    const Id areBothShort = b_.binary(Op::OpLogicalAnd, isShort[0], isShort[1]);
    const Id clamped = b_.select(areBothShort, emit(access), partly);
    module_.rewrite(inst_, Op::OpCopyObject,
                    {b_.select(b_.binary(Op::OpLogicalOr, isShort[0], isShort[1]), clamped, unclamped)});
  }

  void queryLod() {
    const Id lod = levelOfDetail(footprint(inst_[1], 0, 0));
    const Id one = b_.u32(1);
    const Id last = b_.binary(Op::OpISub, query(Op::OpImageQueryLevels, intType(module_), {}), one);
    const Id level =
        b_.glsl(GLSLstd450FClamp, float_, {lod, f32Constant(module_, 0), b_.emit(Op::OpConvertUToF, float_, {last})});
    module_.rewrite(inst_, Op::OpCompositeConstruct, {level, lod});
  }

  Module& module_;
  Inst& inst_;
  ImageType image_;
  Builder b_;
  Id float_;
  /// The type of a coordinate without its layer.
  Id position_;
};

} // namespace

llvm::Error lowerImageOperations(Module& module, const WgslOptions& options) {
  llvm::Error failures = llvm::Error::success();
  const Inst* unfit = nullptr;
  module.forEachBodyInst([&](Inst& inst) {
    if (!needsLowering(module, inst))
      return;
    if (!hasOnly32BitOperands(module, inst)) {
      unfit = &inst;
    } else if (const std::optional<ImageType> image = imageIn(module, module.typeOf(inst[0]))) {
      failures = llvm::joinErrors(std::move(failures), checkExact(module, inst, *image, options));
      ImageLowering(module, inst, *image).run();
    }
  });
  if (!unfit)
    return failures;
  return llvm::joinErrors(std::move(failures), error(*unfit, "this " + llvm::Twine(opName(unfit->op)) +
                                                                 " can be rewritten for WGSL only with 32-bit numbers")
                                                   .help("convert its operands to 32 bits"));
}

bool hasImageOperationsToLower(const ir::Module& module, const ir::Features& features) {
  if (!features.has(ir::Op::OpTypeImage))
    return false;
  bool found = false;
  module.forEachBodyInst([&](const Inst& inst) { found |= usesImage(inst.op) && needsLowering(module, inst); });
  return found;
}

} // namespace weave::passes
