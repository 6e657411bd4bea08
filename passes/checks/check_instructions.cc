#include "ir/analysis/uses.h"
#include "ir/constants.h"
#include "ir/decorations.h"
#include "ir/images.h"
#include "ir/types.h"
#include "passes/bindings/split_handle_arrays.h"
#include "passes/checks/support_check.h"
#include "target/ray_queries.h"
#include "target/resources.h"

#include <llvm/ADT/STLExtras.h>
#include <llvm/ADT/SmallPtrSet.h>
#include <spirv/unified1/GLSL.std.450.h>

namespace weave::passes {
namespace {

using namespace ir;
using namespace target;
using Kind = ImageAccess::Kind;

/// Opcodes go by the start of their names, which also covers those that are newer than our headers' enumerants.
struct Family {
  std::string_view prefix;
  std::string_view feature;
  std::string_view advice;
};

constexpr std::string_view kTrace = "trace the rays through a structure of your own in a storage buffer";
constexpr std::string_view kFilter = "fetch the texels, and combine them in a loop";
constexpr std::string_view kLeaveOut = "leave it out of the shader for this target";

constexpr Family kFamilies[] = {
    {"OpRayQuery", "ray query like this", kTrace},
    {"OpConvertUToAccelerationStructure", "addresses of acceleration structures", "bind the structure"},
    {"OpTraceRay", "ray tracing", kTrace},
    {"OpImageSparse", "sparse images", "use an ordinary texture, and keep track of what is resident yourself"},
    {"OpImageSampleFootprint", "image footprints", kLeaveOut},
    {"OpImageBlockMatch", "block matching", kFilter},
    {"OpImageBoxFilter", "box filters", kFilter},
    {"OpImageSampleWeighted", "weighted sampling", kFilter},
    {"OpCooperative", "cooperative matrices and vectors", "multiply ordinary matrices"},
    {"OpReadClock", "shader clock", "use timestamp queries"},
    {"OpBeginInvocationInterlock", "fragment interlock", "use atomics"},
    {"OpIsHelperInvocation", "way to tell a helper invocation", kLeaveOut},
};

constexpr Op kTexelAtomics[] = {Op::OpAtomicIAdd, Op::OpAtomicAnd,  Op::OpAtomicOr,   Op::OpAtomicXor,
                                Op::OpAtomicSMin, Op::OpAtomicSMax, Op::OpAtomicUMin, Op::OpAtomicUMax};

class InstructionCheck {
public:
  explicit InstructionCheck(SupportCheck& check) : check_(check), module_(check.module) {
    for (Inst& inst : module_.globals) {
      if (inst.is(Op::OpTypePointer))
        hasAddresses_ |= inst[0] == word(spv::StorageClass::PhysicalStorageBuffer);
      else if (inst.is(Op::OpVariable) && !check.has(target::Capability::BindingArrays) &&
               resourceOf(module_, inst).array && !isFixedHandleArray(module_, resourceOf(module_, inst)))
        bindless_.insert(&inst);
    }
  }

  void visit(const Inst& inst) {
    if (hasAddresses_ || !bindless_.empty())
      checkMemory(inst);
    if (usesImage(inst.op))
      checkImage(inst);
    else if (isAtomic(inst.op))
      checkAtomic(inst);
    else if (inst.is(Op::OpExtInst))
      checkExtended(inst);
    else if (isRayQueryOperation(inst.op))
      checkRayQuery(inst);
    else if (word(inst.op) > word(Op::OpPtrDiff) ||
             isBetween(inst.op, Op::OpImageSparseSampleImplicitLod, Op::OpImageSparseRead))
      checkFamily(inst);
  }

  /// For the arrays whose elements are only handed on.
  void finish(const Function& function) {
    for (const VariableUse& use : check_.uses.in(function))
      if (bindless_.contains(use.variable) && !reported_.contains(use.variable))
        failBindless(use.firstEscape ? *use.firstEscape : *use.first, *use.variable);
  }

private:
  void fail(const Inst& at, const llvm::Twine& message, const llvm::Twine& advice) {
    check_.report(error(at, message).help(advice));
  }

  void failBindless(const Inst& at, const Inst& array) {
    reported_.insert(&array);
    fail(at, "standard WGSL has no arrays of resources (bindless), such as " + describe(module_, array.id),
         (pointsInto(array.id, spv::StorageClass::UniformConstant) ? "give it a length, or "
                                                                   : "bind each resource on its own, or ") +
             std::string(kUseWgpu));
  }

  bool pointsInto(Id value, spv::StorageClass storage) const {
    return isPointer(module_, module_.typeOf(value)) && storageClass(module_, module_.typeOf(value)) == storage;
  }

  /// The access is reported and not the indexing, which in Rust is inside the standard library.
  void checkMemory(const Inst& inst) {
    const bool isAccess = inst.is(Op::OpLoad) || inst.is(Op::OpStore) || inst.is(Op::OpCopyMemory) ||
                          inst.is(Op::OpArrayLength) || isAtomic(inst.op);
    if (isAccess && pointsInto(inst[0], spv::StorageClass::PhysicalStorageBuffer))
      fail(inst, "WGSL has no buffer device addresses", "bind the buffer, and pass an index into it");
    if (bindless_.empty() || !isAccess)
      return;
    for (const Id pointer : inst.operands().take_front(inst.is(Op::OpCopyMemory) ? 2 : 1))
      if (const Inst* array = check_.uses.root(pointer); bindless_.contains(array))
        failBindless(inst, *array);
  }

  void checkFamily(const Inst& inst) {
    const std::string_view name = opName(inst.op);
    for (const Family& family : kFamilies)
      if (name.starts_with(family.prefix))
        fail(inst, "WGSL has no " + std::string(family.feature), family.advice);
  }

  void checkRayQuery(const Inst& inst) {
    if (inst.is(Op::OpRayQueryGetIntersectionCandidateAABBOpaqueKHR))
      fail(inst, "WGSL cannot tell whether a ray query's candidate is opaque, even with wgpu's extensions",
           "look that up by the instance and the geometry");
    else if (!check_.has(target::Capability::RayQueries) && inst.is(Op::OpRayQueryInitializeKHR))
      fail(inst, "standard WGSL has no ray queries", std::string(kTrace) + ", or " + std::string(kUseWgpu));
  }

  void checkExtended(const Inst& inst) {
    if (inst[1] >= GLSLstd450InterpolateAtCentroid && inst[1] <= GLSLstd450InterpolateAtOffset &&
        module_.extSet(inst) == ExtSet::Glsl)
      fail(inst, "WGSL interpolates each input at one place, which is not the one that this asks for",
           "pass the value in a second input that is declared as centroid or sample");
  }

  void checkAtomic(const Inst& inst) {
    if (!pointsInto(inst[0], spv::StorageClass::Image))
      return;
    constexpr std::string_view kUseBuffer = "keep these values in a storage buffer";
    if (!uses_)
      uses_.emplace(module_);
    if (!llvm::is_contained(kTexelAtomics, inst.op))
      check_.report(error(inst, "WGSL has no image atomics like " + std::string(opName(inst.op)))
                        .note("wgpu's extension has add, min, max, and, or and xor, without a result")
                        .help(kUseBuffer));
    else if (!uses_->of(inst.id).empty())
      fail(inst, "WGSL has no image atomics that give a result, even with wgpu's extensions", kUseBuffer);
    else if (!check_.has(target::Capability::ImageAtomics))
      fail(inst, "standard WGSL has no image atomics", std::string(kUseBuffer) + ", or " + std::string(kUseWgpu));
  }

  void checkImage(const Inst& inst) {
    const std::optional<ImageType> image = imageIn(module_, module_.typeOf(inst[0]));
    if (!image || isPointer(module_, module_.typeOf(inst[0])))
      return check_.report(error(inst, std::string(opName(inst.op)) + " needs an image"));
    if (!ImageAccess::describes(inst.op))
      return;
    const ImageAccess access(inst);
    if (!isWellFormed(access, *image))
      check_.report(error(inst, "the operands of " + std::string(opName(inst.op)) + " do not fit its image"));
    else if (access.kind == Kind::Sample)
      checkSample(inst, access, *image);
    else if (access.kind == Kind::Gather)
      checkGather(inst, access);
    else if (access.kind != Kind::Fetch && access.lod && !isZero(module_, access.lod))
      fail(inst, "a WGSL storage texture has one level", "bind a view of that level");
  }

  bool isWellFormed(const ImageAccess& access, const ImageType& image) const {
    const Id type = module_.typeOf(access.coordinate);
    const bool hasLayer = image.arrayed && !(image.dim == spv::Dim::Cube && !access.hasSampler());
    const bool isSampled = module_.def(module_.typeOf(access.image)).is(Op::OpTypeSampledImage);
    if ((!isScalar(module_, type) && !isVector(module_, type)) || isSampled != access.hasSampler() ||
        componentCount(module_, type) < image.coordinates() + (hasLayer || access.projective ? 1 : 0))
      return false;
    if (!access.hasSampler())
      return isInt(module_, type);
    return isFloat(module_, type) && !image.storage && !image.multisampled &&
           (access.kind != Kind::Gather || image.extents() == 2);
  }

  void checkGather(const Inst& inst, const ImageAccess& access) {
    if (access.component && constantValue(module_, access.component).value_or(4) > 3)
      fail(inst, "WGSL needs a constant from 0 to 3 as the component of a gather", "gather each, and select");
    if (access.bias || (access.lod && !isZero(module_, access.lod)))
      fail(inst, "WGSL gathers from level 0 only", "bind a view of that level");
  }

  void checkSample(const Inst& inst, const ImageAccess& access, const ImageType& image) {
    const auto isSet = [&](Id operand) { return operand && !isZero(module_, operand); };
    if (access.reference &&
        llvm::any_of(Words({access.bias, access.lod, access.gradientX, access.gradientY, access.minLod}), isSet))
      fail(inst, "WGSL compares depths at level 0, or at the implicit level",
           "use level 0, or bind a view of that level");
    if (access.reference && (image.dim == spv::Dim::Dim3D || !isFloat(module_, image.sampledType)))
      fail(inst, "WGSL has no depth textures of this kind", "use a 2D or cube texture of floats");
    if (isInt(module_, image.sampledType) && image.dim == spv::Dim::Cube)
      fail(inst, "WGSL cannot sample a cube texture of integers",
           "gather from it, or fetch from a 2D array of its faces");
    if (const Id offset = access.offset ? access.offset : access.constOffset;
        offset && !smallOffset(module_, offset) && !isZero(module_, access.lod))
      fail(inst, "WGSL needs constants from -8 to 7 as the offset of a sample", "add it to the coordinate");
  }

  SupportCheck& check_;
  const Module& module_;
  bool hasAddresses_ = false;
  llvm::SmallPtrSet<const Inst*, 4> bindless_;
  llvm::SmallPtrSet<const Inst*, 4> reported_;
  std::optional<Uses> uses_;
};

} // namespace

void checkInstructions(SupportCheck& check, llvm::ArrayRef<const Function*> functions) {
  InstructionCheck instructions(check);
  llvm::SmallVector<const Inst*, 16> stageBound;
  for (const Function* function : functions) {
    function->forEachInst([&](const Inst& inst) {
      instructions.visit(inst);
      if (usesImage(inst.op) || isBetween(inst.op, Op::OpDPdx, Op::OpFwidthCoarse) || discards(inst.op))
        stageBound.push_back(&inst);
    });
    instructions.finish(*function);
  }
  checkStages(check, functions, stageBound);
}

} // namespace weave::passes
