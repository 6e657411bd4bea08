// The rules for the instructions that sample, gather, fetch, read or write an image.
#include "ir/images.h"
#include "ir/types.h"
#include "ir/verify/type_rules.h"

namespace weave::ir {

class TypeRules::ImageOperation {
public:
  ImageOperation(const TypeRules& rules, const ImageAccess& access, const ImageType& image)
      : rules_(rules), module_(rules.module_), access_(access), image_(image) {}

  bool fits(TypeSummary result) const {
    return fitsCoordinate() && fitsResult(result) && fitsOthers() && fitsTogether();
  }

private:
  using Access = ImageAccess::Kind;

  TypeSummary summary(Id value) const { return rules_.summary(module_.typeOf(value)); }
  /// An absent operand fits.
  bool is(Id value, Kind kind, uint32_t count = 1) const {
    return !value || (summary(value).kind == kind && summary(value).count == count);
  }

  bool fitsCoordinate() const {
    // Without a sampler, a cube's third coordinate counts both faces and layers.
    const bool hasLayer = image_.arrayed && (access_.hasSampler() || image_.dim != spv::Dim::Cube);
    const TypeSummary coordinate = summary(access_.coordinate);
    return coordinate.kind == (access_.hasSampler() ? Kind::Float : Kind::Int) &&
           coordinate.count >= image_.coordinates() + (hasLayer || access_.projective ? 1 : 0);
  }

  bool fitsResult(TypeSummary result) const {
    if (!access_.hasSampler())
      return true;
    return result.count == (access_.kind == Access::Sample && access_.reference ? 1 : 4);
  }

  bool fitsOthers() const {
    const uint32_t count = image_.coordinates();
    const Id offsets = module_.typeOf(access_.offsets);
    const TypeSummary each = rules_.summary(elementType(module_, offsets));
    return is(access_.reference, Kind::Float) && is(access_.component, Kind::Int) && is(access_.bias, Kind::Float) &&
           is(access_.lod, access_.hasSampler() ? Kind::Float : Kind::Int) && is(access_.minLod, Kind::Float) &&
           is(access_.gradientX, Kind::Float, count) && is(access_.gradientY, Kind::Float, count) &&
           is(access_.constOffset, Kind::Int, count) && is(access_.offset, Kind::Int, count) &&
           is(access_.sample, Kind::Int) &&
           (!access_.offsets || (isArray(module_, offsets) && elementCount(module_, offsets) == 4U &&
                                 each.kind == Kind::Int && each.count == count));
  }

  bool fitsTogether() const {
    const auto atMostOne = [](Id a, Id b, Id c) { return (a != 0) + (b != 0) + (c != 0) <= 1; };
    return atMostOne(access_.bias, access_.lod, access_.gradientX) &&
           atMostOne(access_.constOffset, access_.offset, access_.offsets) && !(access_.projective && image_.arrayed) &&
           !(image_.dim == spv::Dim::Cube && (access_.projective || access_.offset || access_.offsets)) &&
           !(access_.kind == Access::Gather && image_.extents() != 2);
  }

  const TypeRules& rules_;
  const Module& module_;
  const ImageAccess& access_;
  const ImageType& image_;
};

const char* TypeRules::checkImageAccess(const Inst& inst) const {
  const Op op = withoutResidency(inst.op);
  Id texel = inst.type;
  if (op != inst.op) {
    const Inst& pair = module_.def(inst.type);
    if (!pair.is(Op::OpTypeStruct) || pair.size() != 2 || !summary(pair[0]).isScalar(Kind::Int))
      return "must give a struct of a residency code and a texel";
    texel = pair[1];
  }
  if (const char* problem = check(op, texel, inst.operands()))
    return problem;
  // OpenCL's images have no sampled type, and other rules.
  const std::optional<ImageType> image = imageIn(module_, module_.typeOf(inst[0]));
  if (!image || module_.def(image->sampledType).is(Op::OpTypeVoid))
    return nullptr;
  Inst ordinary = inst;
  ordinary.op = op;
  const ImageAccess access(ordinary);
  if (access.op() != op || (access.gradientX && !access.gradientY))
    return "must have a level or two gradients if it is explicit, and only then";
  return ImageOperation(*this, access, *image).fits(summary(texel))
             ? nullptr
             : "has operands or a result that do not fit its image";
}

} // namespace weave::ir
