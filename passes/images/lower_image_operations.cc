#include "passes/images/lower_image_operations.h"

#include "ir/constants.h"
#include "ir/images.h"
#include "ir/operands.h"
#include "passes/images/components.h"

#include <llvm/ADT/STLExtras.h>
#include <spirv/unified1/GLSL.std.450.h>

#include <bit>

namespace weave::passes {
namespace {

using namespace ir;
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

class ImageLowering {
public:
  ImageLowering(Module& module, Inst& inst, const ImageType& image)
      : module_(module), inst_(inst), image_(image), b_(module, inst), float_(floatType(module)),
        position_(vectorType(module, float_, image.coordinates())) {}

  void run() {
    if (inst_.is(Op::OpImageQueryLod))
      return image_.dim == spv::Dim::Cube ? void() : queryLod();
    ImageAccess access(inst_);
    if (access.projective)
      project(access);
    if (access.offsets && access.kind == Kind::Gather)
      return gatherEach(access);
    settleOffset(access);
    if (access.minLod && isZero(module_, access.minLod))
      access.minLod = 0;
    if (access.kind == Kind::Sample && isInt(module_, inst_.type) && image_.dim == spv::Dim::Dim2D)
      sampleIntegers(access);
    else if (access.minLod && access.kind == Kind::Sample && image_.dim != spv::Dim::Cube)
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

  /// Of level 0, in floats.
  Id size() {
    const Id type = vectorType(module_, intType(module_), image_.extents() + (image_.arrayed ? 1 : 0));
    return b_.emit(Op::OpConvertUToF, position_, {position(query(Op::OpImageQuerySizeLod, type, {b_.u32(0)}))});
  }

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
    if (!isZero(module_, access.lod))
      module_.warnings.push_back(warning(inst_, "WGSL samples an integer texture at level 0 only")
                                     .help("if it has more levels, fetch from it instead"));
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

  /// Vulkan's formula, without anisotropy. The gradients are those of `coordinate` if they are 0.
  Id levelOfDetail(Id coordinate, Id gradientX, Id gradientY) {
    if (!gradientX) {
      const Id point = position(coordinate);
      gradientX = b_.emit(Op::OpDPdx, position_, {point});
      gradientY = b_.emit(Op::OpDPdy, position_, {point});
    }
    const Id extent = size();
    const auto texels = [&](Id gradient) {
      return b_.glsl(GLSLstd450Length, float_, {b_.binary(Op::OpFMul, gradient, extent)});
    };
    // WGSL may assume that no result is infinite, so the logarithm is kept away from 0.
    const Id scale = b_.glsl(GLSLstd450FMax, float_, {texels(gradientX), texels(gradientY)});
    return b_.glsl(GLSLstd450Log2, float_, {b_.glsl(GLSLstd450FMax, float_, {scale, f32Constant(module_, 1e-30F)})});
  }

  void clampLod(ImageAccess& access) {
    const Id minimum = std::exchange(access.minLod, 0);
    Id lod = levelOfDetail(access.coordinate, access.gradientX, access.gradientY);
    if (access.bias)
      lod = b_.binary(Op::OpFAdd, lod, access.bias);
    const Id isClamped = b_.compare(Op::OpFOrdLessThan, lod, minimum);
    const Id unclamped = emit(access);
    access.bias = access.gradientX = access.gradientY = 0;
    access.lod = minimum;
    module_.rewrite(inst_, Op::OpCopyObject, {b_.select(isClamped, emit(access), unclamped)});
  }

  void queryLod() {
    module_.warnings.push_back(
        warning(inst_, "WGSL cannot ask a sampler for the level of detail, so it is computed in the shader")
            .note("the result is that of a sampler that filters between levels, without anisotropy or limits"));
    const Id lod = levelOfDetail(inst_[1], 0, 0);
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

llvm::Error lowerImageOperations(Module& module) {
  const Inst* unfit = nullptr;
  module.forEachBodyInst([&](Inst& inst) {
    if (!needsLowering(module, inst))
      return;
    if (!hasOnly32BitOperands(module, inst))
      unfit = &inst;
    else if (const std::optional<ImageType> image = imageIn(module, module.typeOf(inst[0])))
      ImageLowering(module, inst, *image).run();
  });
  if (unfit)
    return error(*unfit,
                 "this " + llvm::Twine(opName(unfit->op)) + " can be rewritten for WGSL only with 32-bit numbers")
        .help("convert its operands to 32 bits");
  return llvm::Error::success();
}

bool hasImageOperationsToLower(const ir::Module& module, const ir::Features& features) {
  if (!features.has(ir::Op::OpTypeImage))
    return false;
  bool found = false;
  module.forEachBodyInst([&](const Inst& inst) { found |= usesImage(inst.op) && needsLowering(module, inst); });
  return found;
}

} // namespace weave::passes
