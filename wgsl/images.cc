/// Image instructions, in the forms that the lower-image-operations pass leaves.
#include "ir/analysis/variable_uses.h"
#include "ir/constants.h"
#include "ir/types.h"
#include "wgsl/instructions.h"
#include "wgsl/resources.h"

namespace weave::wgsl {
namespace {

using ir::ImageAccess;
using Kind = ImageAccess::Kind;

constexpr std::string_view kComponents = "xyzw";

struct TexelAtomic {
  Op op;
  std::string_view function;
  /// The signedness that the texture must have.
  Sign sign = Sign::Keep;
};

constexpr TexelAtomic kTexelAtomics[] = {
    {Op::OpAtomicIAdd, "textureAtomicAdd"},
    {Op::OpAtomicAnd, "textureAtomicAnd"},
    {Op::OpAtomicOr, "textureAtomicOr"},
    {Op::OpAtomicXor, "textureAtomicXor"},
    {Op::OpAtomicSMin, "textureAtomicMin", Sign::Signed},
    {Op::OpAtomicSMax, "textureAtomicMax", Sign::Signed},
    {Op::OpAtomicUMin, "textureAtomicMin", Sign::Unsigned},
    {Op::OpAtomicUMax, "textureAtomicMax", Sign::Unsigned},
};

const Inst& original(const ir::Module& module, Id value) {
  const Inst* inst = &module.def(value);
  while (inst->is(Op::OpCopyObject))
    inst = &module.def((*inst)[0]);
  return *inst;
}

class ImagePrinter {
public:
  /// `handle` is an image, a sampled image or a pointer to an image.
  ImagePrinter(Printer& p, const Inst& inst, Id handle, const ir::ImageType& image)
      : p_(p), module_(p.module), inst_(inst), texture_(&original(module_, handle)) {
    if (texture_->is(Op::OpSampledImage))
      sampler_ = (*texture_)[1];
    while (texture_->is(Op::OpSampledImage) || texture_->is(Op::OpImage))
      texture_ = &original(module_, (*texture_)[0]);
    // The type of a sampled image may differ from the variable's in its Depth operand.
    image_ = ir::imageIn(module_, texture_->type).value_or(image);
    image_.depth = target::isDepthTexture(module_, p.variableUses().of(texture_->id));
  }

  bool printAccess() {
    const ImageAccess access(inst_);
    if (access.projective || access.offset || access.offsets || access.minLod ||
        access.hasSampler() != bool(sampler_) ||
        (access.constOffset && (!sampler_ || !ir::smallOffset(module_, access.constOffset))))
      return false;
    if (access.kind == Kind::Write) {
      printStore(access);
      return true;
    }
    // WGSL gives a depth as a scalar. Vulkan expands it like any texel with one channel.
    const uint32_t wanted = ir::componentCount(module_, inst_.type);
    const bool givesScalar = image_.depth && !image_.storage && access.kind != Kind::Gather;
    const bool converts = ir::isFloat(module_, inst_.type) && ir::bitWidth(module_, inst_.type) != 32;
    if (converts)
      p_ << Type{inst_.type} << '(';
    if (givesScalar && wanted > 1)
      p_ << "vec4<f32>(";
    {
      const SignCast cast(p_, {inst_.type}, texelSign(module_, image_));
      access.hasSampler() ? printSample(access) : printLoad(access);
      if (givesScalar && wanted > 1)
        p_ << ", 0.0, 0.0, 1.0)";
      if (wanted < 4 && (wanted > 1 || !givesScalar))
        p_ << '.' << kComponents.substr(0, wanted);
    }
    if (converts)
      p_ << ')';
    return true;
  }

  bool printQuery() {
    const bool isSize = inst_.is(Op::OpImageQuerySize) || inst_.is(Op::OpImageQuerySizeLod);
    if (!isSize && !inst_.is(Op::OpImageQueryLevels) && !inst_.is(Op::OpImageQuerySamples))
      return false;
    const SignCast cast(p_, {inst_.type}, Sign::Unsigned);
    if (!isSize) {
      open(inst_.is(Op::OpImageQueryLevels) ? "textureNumLevels" : "textureNumSamples") << ')';
      return true;
    }
    if (image_.arrayed)
      p_ << "vec3<u32>(";
    open("textureDimensions");
    if (inst_.is(Op::OpImageQuerySizeLod) && !image_.storage && !ir::isZero(module_, inst_[1]))
      p_ << ", " << Value{inst_[1]};
    p_ << ')';
    if (image_.arrayed) {
      p_ << ", ";
      open("textureNumLayers") << "))";
    }
    return true;
  }

  bool printAtomic(Id coordinate) {
    const Sign sign = texelSign(module_, image_);
    const auto* atomic = llvm::find_if(kTexelAtomics, [&](const TexelAtomic& row) {
      return inst_.is(row.op) && (row.sign == Sign::Keep || row.sign == sign);
    });
    if (atomic == std::end(kTexelAtomics))
      return false;
    open(atomic->function) << ", ";
    printCoordinate(coordinate);
    p_ << ", " << Value{inst_[3]}.as(sign) << ')';
    return true;
  }

private:
  /// Prints a call up to its first argument, the texture.
  Printer& open(std::string_view function) {
    p_ << function << '(';
    return printTexture();
  }

  Printer& printTexture() {
    return ir::isPointer(module_, texture_->type) ? p_ << Reference{texture_->id} : p_ << Value{texture_->id};
  }

  /// Prints `count` components of `value` from `first` on, as 32-bit numbers.
  void printComponents(Id value, uint32_t first, uint32_t count) {
    const Id type = module_.typeOf(value);
    const bool converts = ir::bitWidth(module_, type) != 32;
    if (converts && count > 1)
      p_ << "vec" << count << (ir::isFloat(module_, type) ? "<f32>(" : "<i32>(");
    else if (converts)
      p_ << (ir::isFloat(module_, type) ? "f32(" : "i32(");
    if (ir::componentCount(module_, type) == count)
      p_ << Value{value};
    else
      p_ << Value{value}.operand() << '.' << kComponents.substr(first, count);
    if (converts)
      p_ << ')';
  }

  /// Prints a further argument, if there is one.
  void printArgument(Id value) {
    if (!value)
      return;
    p_ << ", ";
    printComponents(value, 0, ir::componentCount(module_, module_.typeOf(value)));
  }

  void printCoordinate(Id coordinate) {
    printComponents(coordinate, 0, image_.coordinates());
    if (!image_.arrayed)
      return;
    // Both languages clamp the layer. Vulkan rounds it to even first, as WGSL's `round` does.
    const bool rounds = ir::isFloat(module_, module_.typeOf(coordinate));
    p_ << (rounds ? ", i32(round(" : ", ");
    printComponents(coordinate, image_.coordinates(), 1);
    p_ << (rounds ? "))" : "");
  }

  static std::string_view samplingFunction(const ImageAccess& access) {
    if (access.kind == Kind::Gather)
      return access.reference ? "textureGatherCompare" : "textureGather";
    if (access.reference)
      return access.hasImplicitLod() ? "textureSampleCompare" : "textureSampleCompareLevel";
    return access.lod         ? "textureSampleLevel"
           : access.gradientX ? "textureSampleGrad"
           : access.bias      ? "textureSampleBias"
                              : "textureSample";
  }

  void printSample(const ImageAccess& access) {
    p_ << samplingFunction(access) << '(';
    if (access.component && !image_.depth)
      p_ << static_cast<uint32_t>(ir::constantValue(module_, access.component).value_or(0)) << ", ";
    printTexture() << ", " << Value{sampler_} << ", ";
    printCoordinate(access.coordinate);
    if (access.reference) {
      // The support check has made sure that any level is 0.
      printArgument(access.reference);
    } else if (image_.depth && access.lod) {
      printNearestLevel(access.lod);
    } else {
      for (const Id argument : {access.bias, access.lod, access.gradientX, access.gradientY})
        printArgument(argument);
    }
    if (access.constOffset && !ir::isZero(module_, access.constOffset)) {
      const llvm::SmallVector<int32_t, 3> offset = *ir::smallOffset(module_, access.constOffset);
      p_ << ", vec" << static_cast<uint32_t>(offset.size()) << "<i32>(";
      for (size_t index = 0; index < offset.size(); ++index)
        p_ << (index ? ", " : "") << std::to_string(offset[index]);
      p_ << ')';
    }
    p_ << ')';
  }

  /// WebGPU never filters a depth texture that it does not compare, so the level is Vulkan's nearest.
  void printNearestLevel(Id lod) {
    if (ir::isZero(module_, lod))
      p_ << ", 0";
    else
      p_ << ", i32(ceil(" << Value{lod}.operand() << " - 0.5))";
  }

  void printLoad(const ImageAccess& access) {
    open("textureLoad") << ", ";
    printCoordinate(access.coordinate);
    if (const Id index = image_.multisampled ? access.sample : access.lod; index && !image_.storage)
      printArgument(index);
    else if (!image_.storage)
      p_ << ", 0";
    p_ << ')';
  }

  void printStore(const ImageAccess& access) {
    open("textureStore") << ", ";
    printCoordinate(access.coordinate);
    const Id type = module_.typeOf(access.texel);
    const Value texel = Value{access.texel}.as(texelSign(module_, image_));
    const uint32_t count = ir::componentCount(module_, type);
    const bool converts = ir::isFloat(module_, type) && ir::bitWidth(module_, type) != 32;
    p_ << (converts ? ", vec4<f32>(" : ", ");
    if (count == 4) {
      p_ << texel;
    } else {
      p_ << "vec4(" << texel;
      for (uint32_t index = count; index < 4; ++index)
        p_ << ", 0";
      p_ << ')';
    }
    p_ << (converts ? "))" : ")");
  }

  Printer& p_;
  const ir::Module& module_;
  const Inst& inst_;
  ir::ImageType image_;
  const Inst* texture_;
  Id sampler_ = 0;
};

} // namespace

bool printImage(Printer& p, const Inst& inst) {
  const Inst& user = ir::isAtomic(inst.op) ? original(p.module, inst[0]) : inst;
  const std::optional<ir::ImageType> image = ir::imageIn(p.module, p.module.typeOf(user[0]));
  if (!image)
    return false;
  ImagePrinter printer(p, inst, user[0], *image);
  if (ir::isAtomic(inst.op))
    return printer.printAtomic(user[1]);
  return ImageAccess::describes(inst.op) ? printer.printAccess() : printer.printQuery();
}

} // namespace weave::wgsl
