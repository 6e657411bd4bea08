#include "ir/constants.h"
#include "ir/extension_ops.h"
#include "ir/images.h"
#include "ir/types.h"
#include "ir/verify/type_rules.h"

#include <spirv/unified1/GLSL.std.450.h>

namespace weave::ir {
namespace {

/// For each instruction of GLSL.std.450, a letter for each operand: `f` for floats of the result's shape, `i` for
/// integers of that shape, `n` for any scalar or vector of numbers, `m` for a square matrix and `p` for a pointer.
constexpr std::string_view kGlslOperands[GLSLstd450Count] = {
    "?",  "f",  "f",   "f",  "f",   "i",  "f",  "i",  "f",  "f",   "f",   "f",   "f",   "f",  "f",  "f",   "f",
    "f",  "f",  "f",   "f",  "f",   "f",  "f",  "f",  "ff", "ff",  "f",   "f",   "f",   "f",  "f",  "f",   "m",
    "m",  "fp", "n",   "ff", "ii",  "ii", "ff", "ii", "ii", "fff", "iii", "iii", "fff", "?",  "ff", "fff", "fff",
    "fp", "n",  "fn",  "n",  "n",   "n",  "n",  "n",  "n",  "n",   "n",   "n",   "n",   "n",  "n",  "n",   "nn",
    "ff", "f",  "fff", "ff", "ffn", "i",  "i",  "i",  "p",  "pn",  "pn",  "ff",  "ff",  "fff"};

} // namespace

class TypeRules::Operation {
public:
  Operation(const TypeRules& rules, Op op, Id type, Words operands)
      : rules_(rules), module_(rules.module_), op_(op), type_(type), operands_(operands), result_(rules.summary(type)) {
  }

  bool fits() const {
    if (op_ < Op::OpVectorExtractDynamic)
      return fitsMemory();
    if (op_ <= Op::OpTranspose)
      return fitsComposite();
    if (op_ < Op::OpConvertFToU)
      return fitsImage();
    if (op_ <= Op::OpBitcast)
      return fitsConversion();
    if (op_ <= Op::OpSMulExtended)
      return fitsArithmetic();
    if (op_ <= Op::OpFwidthCoarse)
      return fitsLogic();
    return fitsOther();
  }

  bool hasForeignType() const {
    // The operands that tell: the first, the source of a copy, and the first argument of an extended instruction.
    const size_t other = op_ == Op::OpCopyMemory ? 1 : op_ == Op::OpExtInst ? 2 : 0;
    return result_.kind == Kind::Foreign || summary(0).kind == Kind::Foreign || summary(other).kind == Kind::Foreign;
  }

private:
  Id typeOf(size_t index) const { return index < operands_.size() ? module_.typeOf(operands_[index]) : 0; }
  TypeSummary summary(size_t index) const { return rules_.summary(typeOf(index)); }
  const Inst& declaration(size_t index) const { return module_.def(typeOf(index)); }
  bool is(size_t index, Id type) const { return type != 0 && rules_.same(typeOf(index), type); }
  bool isResult(Id type) const { return rules_.same(type, type_); }
  bool isIndex(size_t index) const { return summary(index).isScalar(Kind::Int); }
  Id target(size_t index) const { return pointee(module_, typeOf(index)); }

  /// The result and the first `count` operands are of `kind`, and alike but for their signs.
  bool alike(Kind kind, size_t count) const {
    return result_.kind == kind && summary(0).matches(result_) && (count == 1 || summary(1).matches(result_));
  }
  bool converts(Kind from, Kind to) const {
    return summary(0).kind == from && result_.kind == to && summary(0).count == result_.count;
  }
  bool compares(Kind kind) const { return converts(kind, Kind::Bool) && summary(1).matches(summary(0)); }

  bool fitsMemory() const {
    switch (op_) {
    case Op::OpExtInst: return fitsGlsl();
    case Op::OpLoad: return isResult(target(0));
    case Op::OpStore: return is(1, target(0));
    case Op::OpCopyMemory: return target(0) && rules_.same(target(0), target(1));
    case Op::OpAccessChain:
    case Op::OpInBoundsAccessChain: return fitsChain(1);
    case Op::OpPtrAccessChain:
    case Op::OpInBoundsPtrAccessChain: return isIndex(1) && fitsChain(2);
    case Op::OpImageTexelPointer:
      return isPointer(module_, type_) && module_.def(target(0)).is(Op::OpTypeImage) && summary(1).kind == Kind::Int;
    case Op::OpArrayLength: {
      const Inst& block = module_.def(target(0));
      return result_.isScalar(Kind::Int) && block.is(Op::OpTypeStruct) &&
             module_.def(block[operands_[1]]).is(Op::OpTypeRuntimeArray);
    }
    default: return true;
    }
  }

  bool fitsChain(size_t first) const {
    Id type = target(0);
    for (size_t index = first; index < operands_.size() && type; ++index) {
      if (rules_.summary(type).kind == Kind::Foreign)
        return true;
      if (!isIndex(index))
        return false;
      const Inst& inst = module_.def(type);
      if (!inst.is(Op::OpTypeStruct))
        type = elementType(module_, type);
      else
        type = inst[std::min<uint64_t>(constantValue(module_, operands_[index]).value_or(UINT32_MAX), UINT32_MAX)];
    }
    const spv::StorageClass from = storageClass(module_, typeOf(0));
    const spv::StorageClass to = storageClass(module_, type_);
    return type && rules_.same(type, pointee(module_, type_)) &&
           (from == to || from == spv::StorageClass::Generic || to == spv::StorageClass::Generic);
  }

  bool fitsGlsl() const {
    if (operands_[1] >= GLSLstd450Count || kGlslOperands[operands_[1]].size() + 2 != operands_.size())
      return false;
    size_t index = 2;
    return llvm::all_of(kGlslOperands[operands_[1]], [&](char letter) { return fitsLetter(letter, index++); }) &&
           fitsGlslShapes();
  }

  /// What the letters leave open.
  bool fitsGlslShapes() const {
    constexpr TypeSummary kWord{Kind::Int, 32, 1};
    const TypeSummary x = summary(2);
    const auto maps = [&](TypeSummary from, TypeSummary to) { return x.matches(from) && result_.matches(to); };
    const auto isExponent = [&](TypeSummary other) { return other.kind == Kind::Int && other.count == x.count; };
    const auto member = [&](uint32_t index) { return elementType(module_, type_, index); };
    const bool splits = x.kind == Kind::Float && isPair(x.count) && is(2, member(0));
    switch (operands_[1]) {
    case GLSLstd450Determinant: return isResult(scalarOf(module_, typeOf(2)).id);
    case GLSLstd450MatrixInverse: return is(2, type_);
    case GLSLstd450Modf: return isResult(target(3));
    case GLSLstd450ModfStruct: return splits && is(2, member(1));
    case GLSLstd450Frexp: return isExponent(rules_.summary(target(3)));
    case GLSLstd450FrexpStruct: return splits && isExponent(rules_.summary(member(1)));
    case GLSLstd450Ldexp: return isExponent(summary(3));
    case GLSLstd450PackSnorm4x8:
    case GLSLstd450PackUnorm4x8: return maps({Kind::Float, 32, 4}, kWord);
    case GLSLstd450PackSnorm2x16:
    case GLSLstd450PackUnorm2x16:
    case GLSLstd450PackHalf2x16: return maps({Kind::Float, 32, 2}, kWord);
    case GLSLstd450PackDouble2x32: return maps({Kind::Int, 32, 2}, {Kind::Float, 64, 1});
    case GLSLstd450UnpackSnorm2x16:
    case GLSLstd450UnpackUnorm2x16:
    case GLSLstd450UnpackHalf2x16: return maps(kWord, {Kind::Float, 32, 2});
    case GLSLstd450UnpackSnorm4x8:
    case GLSLstd450UnpackUnorm4x8: return maps(kWord, {Kind::Float, 32, 4});
    case GLSLstd450UnpackDouble2x32: return maps({Kind::Float, 64, 1}, {Kind::Int, 32, 2});
    case GLSLstd450Length:
    case GLSLstd450Distance:
      return x.kind == Kind::Float && result_.matches({Kind::Float, x.width, 1}) &&
             summary(operands_.size() - 1).matches(x);
    case GLSLstd450Cross: return x.count == 3;
    case GLSLstd450Refract: return summary(4).isScalar(Kind::Float);
    case GLSLstd450FindILsb:
    case GLSLstd450FindSMsb:
    case GLSLstd450FindUMsb: return true;
    default:
      return result_.kind != Kind::Int || llvm::all_of(operands_.drop_front(2), [&](Id id) {
               return rules_.summary(module_.typeOf(id)).matches(result_);
             });
    }
  }

  bool fitsLetter(char letter, size_t index) const {
    switch (letter) {
    case 'f': return result_.kind == Kind::Float && summary(index).matches(result_);
    case 'i':
      return result_.kind == Kind::Int && summary(index).kind == Kind::Int && summary(index).count == result_.count;
    case 'n': return summary(index).isNumeric() && (result_.isNumeric() || isPair(summary(index).count));
    case 'm': return columns(typeOf(index)) != 0 && columns(typeOf(index)) == rows(typeOf(index));
    case 'p': return rules_.summary(target(index)).isNumeric();
    default: return false;
    }
  }

  /// The result is a struct of two numbers or vectors of `count`.
  bool isPair(uint32_t count) const {
    const Inst& pair = module_.def(type_);
    return pair.is(Op::OpTypeStruct) && pair.size() == 2 && llvm::all_of(pair.operands(), [&](Id member) {
             return rules_.summary(member).isNumeric() && rules_.summary(member).count == count;
           });
  }

  /// The type at the end of the literal indices from `first` on, or 0.
  Id walk(Id type, size_t first) const {
    for (const uint32_t index : operands_.drop_front(first)) {
      if (index >= elementCount(module_, type).value_or(UINT32_MAX) || module_.def(type).is(Op::OpTypeRuntimeArray))
        return 0;
      type = elementType(module_, type, index);
    }
    return type;
  }

  bool fitsComposite() const {
    switch (op_) {
    case Op::OpVectorExtractDynamic: return summary(0).count > 1 && isResult(declaration(0)[0]) && isIndex(1);
    case Op::OpVectorInsertDynamic: return result_.count > 1 && is(0, type_) && is(1, declaration(0)[0]) && isIndex(2);
    case Op::OpVectorShuffle: return fitsShuffle();
    case Op::OpCompositeConstruct: return fitsConstruct();
    case Op::OpCompositeExtract: return isResult(walk(typeOf(0), 1));
    case Op::OpCompositeInsert: return is(1, type_) && is(0, walk(type_, 2));
    case Op::OpCopyObject: return is(0, type_);
    case Op::OpTranspose: return columns(type_) && isMatrix(typeOf(0), rows(type_), columns(type_));
    default: return true;
    }
  }

  bool fitsShuffle() const {
    const uint32_t available = summary(0).count + summary(1).count;
    const Id component = elementType(module_, type_);
    return result_.count > 1 && summary(0).count > 1 && summary(1).count > 1 &&
           operands_.size() == result_.count + 2U && rules_.same(declaration(0)[0], component) &&
           rules_.same(declaration(1)[0], component) &&
           llvm::all_of(operands_.drop_front(2), [&](uint32_t at) { return at < available || at == UINT32_MAX; });
  }

  bool fitsConstruct() const {
    const Inst& type = module_.def(type_);
    size_t count = 0;
    for (size_t index = 0; index < operands_.size(); ++index) {
      const bool spread = type.is(Op::OpTypeVector) && summary(index).count > 1;
      const Id wanted = elementType(module_, type_, index);
      if (!wanted || !rules_.same(spread ? declaration(index)[0] : typeOf(index), wanted))
        return false;
      count += spread ? summary(index).count : 1;
    }
    const std::optional<uint32_t> wanted = elementCount(module_, type_);
    return wanted ? *wanted == count : type.is(Op::OpTypeArray);
  }

  /// They may differ in what passes settle, such as depth and format.
  bool areAlikeImages(Id a, Id b) const {
    const Inst& one = module_.def(a);
    const Inst& other = module_.def(b);
    return rules_.same(one[0], other[0]) && one[1] == other[1] && one[3] == other[3] && one[4] == other[4];
  }

  bool fitsImage() const {
    const Inst& first = declaration(0);
    const bool image = first.is(Op::OpTypeImage);
    const bool sampled = first.is(Op::OpTypeSampledImage);
    switch (op_) {
    case Op::OpSampledImage:
      return image && declaration(1).is(Op::OpTypeSampler) && module_.def(type_).is(Op::OpTypeSampledImage) &&
             areAlikeImages(module_.def(type_)[0], first.id);
    case Op::OpImage: return sampled && module_.def(type_).is(Op::OpTypeImage) && areAlikeImages(type_, first[0]);
    case Op::OpImageQueryLod:
      return sampled && summary(1).kind == Kind::Float &&
             summary(1).count >= imageIn(module_, first.id).value_or(ImageType{}).coordinates() &&
             result_.kind == Kind::Float && result_.count == 2;
    case Op::OpImageFetch:
    case Op::OpImageRead: return image && summary(1).isNumeric() && result_.isNumeric();
    case Op::OpImageWrite: return image && summary(1).isNumeric() && summary(2).isNumeric();
    case Op::OpImageQuerySizeLod: return image && result_.kind == Kind::Int && isIndex(1);
    default:
      if (op_ >= Op::OpImageQueryFormat)
        return image && result_.kind == Kind::Int;
      return sampled && summary(1).isNumeric() && result_.isNumeric();
    }
  }

  bool fitsConversion() const {
    switch (op_) {
    case Op::OpConvertFToU:
    case Op::OpConvertFToS: return converts(Kind::Float, Kind::Int);
    case Op::OpConvertSToF:
    case Op::OpConvertUToF: return converts(Kind::Int, Kind::Float);
    case Op::OpUConvert:
    case Op::OpSConvert: return converts(Kind::Int, Kind::Int);
    case Op::OpFConvert: return converts(Kind::Float, Kind::Float);
    case Op::OpQuantizeToF16: return alike(Kind::Float, 1);
    case Op::OpConvertPtrToU: return target(0) && result_.isScalar(Kind::Int);
    case Op::OpConvertUToPtr: return isPointer(module_, type_) && isIndex(0);
    case Op::OpBitcast:
      if (target(0) || isPointer(module_, type_))
        return typeOf(0) != 0;
      return result_.isNumeric() && summary(0).isNumeric() &&
             result_.width * result_.count == summary(0).width * summary(0).count;
    default: return true;
    }
  }

  uint32_t columns(Id type) const { return module_.def(type).is(Op::OpTypeMatrix) ? module_.def(type)[1] : 0; }
  uint32_t rows(Id type) const { return rules_.summary(module_.def(type)[0]).count; }
  bool isMatrix(Id type, uint32_t columnCount, uint32_t rowCount) const {
    return columnCount != 0 && columns(type) == columnCount && rows(type) == rowCount &&
           bitWidth(module_, type) == bitWidth(module_, type_);
  }
  bool isFloatVector(TypeSummary shape) const {
    return shape.kind == Kind::Float && shape.count > 1 && shape.width == bitWidth(module_, type_);
  }

  bool fitsArithmetic() const {
    switch (op_) {
    case Op::OpSNegate: return alike(Kind::Int, 1);
    case Op::OpFNegate: return alike(Kind::Float, 1);
    case Op::OpFAdd:
    case Op::OpFSub:
    case Op::OpFMul:
    case Op::OpFDiv:
    case Op::OpFRem:
    case Op::OpFMod: return alike(Kind::Float, 2);
    case Op::OpVectorTimesScalar: return isFloatVector(result_) && is(0, type_) && is(1, declaration(0)[0]);
    case Op::OpMatrixTimesScalar: return columns(type_) && is(0, type_) && is(1, scalarOf(module_, type_).id);
    case Op::OpVectorTimesMatrix:
      return isFloatVector(result_) && isFloatVector(summary(0)) &&
             isMatrix(typeOf(1), result_.count, summary(0).count);
    case Op::OpMatrixTimesVector:
      return isFloatVector(result_) && isFloatVector(summary(1)) &&
             isMatrix(typeOf(0), summary(1).count, result_.count);
    case Op::OpMatrixTimesMatrix:
      return isMatrix(typeOf(0), columns(typeOf(0)), rows(type_)) &&
             isMatrix(typeOf(1), columns(type_), columns(typeOf(0)));
    case Op::OpOuterProduct:
      return isFloatVector(summary(0)) && isFloatVector(summary(1)) &&
             isMatrix(type_, summary(1).count, summary(0).count);
    case Op::OpDot: return result_.isScalar(Kind::Float) && isFloatVector(summary(0)) && summary(1).matches(summary(0));
    case Op::OpIAddCarry:
    case Op::OpISubBorrow:
    case Op::OpUMulExtended:
    case Op::OpSMulExtended:
      return summary(0).kind == Kind::Int && summary(1).matches(summary(0)) && isPair(summary(0).count) &&
             llvm::all_of(module_.def(type_).operands(),
                          [&](Id part) { return rules_.summary(part).matches(summary(0)); });
    default: return alike(Kind::Int, 2);
    }
  }

  bool fitsLogic() const {
    switch (op_) {
    case Op::OpAny:
    case Op::OpAll: return result_.isScalar(Kind::Bool) && summary(0).kind == Kind::Bool;
    case Op::OpLogicalNot: return alike(Kind::Bool, 1);
    case Op::OpSelect:
      return is(1, type_) && is(2, type_) && summary(0).kind == Kind::Bool &&
             (summary(0).count == 1 || summary(0).count == result_.count);
    case Op::OpNot:
    case Op::OpBitReverse: return alike(Kind::Int, 1);
    case Op::OpBitFieldInsert: return alike(Kind::Int, 2) && isIndex(2) && isIndex(3);
    case Op::OpBitFieldSExtract:
    case Op::OpBitFieldUExtract: return alike(Kind::Int, 1) && isIndex(1) && isIndex(2);
    case Op::OpBitCount: return converts(Kind::Int, Kind::Int);
    default: break;
    }
    if (op_ <= Op::OpSignBitSet)
      return converts(Kind::Float, Kind::Bool);
    if (isBetween(op_, Op::OpLogicalEqual, Op::OpLogicalAnd))
      return alike(Kind::Bool, 2);
    if (op_ <= Op::OpFUnordGreaterThanEqual)
      return compares(isBetween(op_, Op::OpIEqual, Op::OpSLessThanEqual) ? Kind::Int : Kind::Float);
    if (op_ <= Op::OpShiftLeftLogical)
      return alike(Kind::Int, 1) && summary(1).kind == Kind::Int && summary(1).count == result_.count;
    return op_ <= Op::OpBitwiseAnd ? alike(Kind::Int, 2) : alike(Kind::Float, 1);
  }

  bool fitsAtomic() const {
    const Id type = target(0);
    const bool swaps = op_ == Op::OpAtomicCompareExchange || op_ == Op::OpAtomicCompareExchangeWeak;
    const TypeSummary place = rules_.summary(type);
    const bool integral = op_ > Op::OpAtomicExchange && op_ <= Op::OpAtomicXor;
    for (size_t index = 1; index < operands_.size(); ++index)
      if (index < (swaps ? 4U : 3U) ? !isIndex(index) : !is(index, type))
        return false;
    return (integral ? place.isScalar(Kind::Int) : place.isNumeric()) && (op_ == Op::OpAtomicStore || isResult(type));
  }

  /// `first` is the index of the operand after the scope, which the operations of the older extensions lack.
  bool fitsSubgroup(size_t first) const {
    constexpr TypeSummary kBallot{Kind::Int, 32, 4};
    const bool givesBool = result_.isScalar(Kind::Bool);
    switch (op_) {
    case Op::OpGroupNonUniformElect: return givesBool;
    case Op::OpSubgroupAllKHR:
    case Op::OpSubgroupAnyKHR:
    case Op::OpGroupNonUniformAll:
    case Op::OpGroupNonUniformAny: return givesBool && is(first, type_);
    case Op::OpSubgroupAllEqualKHR:
    case Op::OpGroupNonUniformAllEqual: return givesBool && summary(first).count != 0;
    case Op::OpSubgroupBallotKHR:
    case Op::OpGroupNonUniformBallot: return result_.matches(kBallot) && summary(first).isScalar(Kind::Bool);
    case Op::OpGroupNonUniformInverseBallot: return givesBool && summary(1).matches(kBallot);
    case Op::OpGroupNonUniformBallotBitExtract: return givesBool && summary(1).matches(kBallot) && isIndex(2);
    case Op::OpGroupNonUniformBallotBitCount: return result_.isScalar(Kind::Int) && summary(2).matches(kBallot);
    case Op::OpGroupNonUniformBallotFindLSB:
    case Op::OpGroupNonUniformBallotFindMSB: return result_.isScalar(Kind::Int) && summary(1).matches(kBallot);
    default: break;
    }
    const bool folds = isBetween(op_, Op::OpGroupNonUniformIAdd, Op::OpGroupNonUniformLogicalXor);
    const size_t value = folds ? 2 : first;
    if (folds && operands_[1] >= word(spv::GroupOperation::PartitionedReduceNV))
      return is(value, type_) && result_.kind == foldedKind() && summary(3).matches(kBallot);
    for (size_t index = value + 1; index < operands_.size(); ++index)
      if (!isIndex(index))
        return false;
    return is(value, type_) && (folds ? result_.kind == foldedKind() : result_.count != 0);
  }

  Kind foldedKind() const {
    switch (op_) {
    case Op::OpGroupNonUniformFAdd:
    case Op::OpGroupNonUniformFMul:
    case Op::OpGroupNonUniformFMin:
    case Op::OpGroupNonUniformFMax: return Kind::Float;
    default: return op_ >= Op::OpGroupNonUniformLogicalAnd ? Kind::Bool : Kind::Int;
    }
  }

  bool fitsRayQuery() const {
    constexpr TypeSummary kInt{Kind::Int, 32, 1};
    constexpr TypeSummary kFloat{Kind::Float, 32, 1};
    constexpr TypeSummary kPoint{Kind::Float, 32, 3};
    switch (op_) {
    case Op::OpRayQueryInitializeKHR:
      return declaration(1).is(Op::OpTypeAccelerationStructureKHR) && summary(2).matches(kInt) &&
             summary(3).matches(kInt) && summary(4).matches(kPoint) && summary(5).matches(kFloat) &&
             summary(6).matches(kPoint) && summary(7).matches(kFloat);
    case Op::OpRayQueryGenerateIntersectionKHR: return summary(1).matches(kFloat);
    case Op::OpRayQueryTerminateKHR:
    case Op::OpRayQueryConfirmIntersectionKHR: return true;
    case Op::OpRayQueryProceedKHR:
    case Op::OpRayQueryGetIntersectionFrontFaceKHR:
    case Op::OpRayQueryGetIntersectionCandidateAABBOpaqueKHR: return result_.isScalar(Kind::Bool);
    case Op::OpRayQueryGetRayTMinKHR:
    case Op::OpRayQueryGetIntersectionTKHR: return result_.matches(kFloat);
    case Op::OpRayQueryGetIntersectionBarycentricsKHR: return result_.matches({Kind::Float, 32, 2});
    case Op::OpRayQueryGetIntersectionObjectRayDirectionKHR:
    case Op::OpRayQueryGetIntersectionObjectRayOriginKHR:
    case Op::OpRayQueryGetWorldRayDirectionKHR:
    case Op::OpRayQueryGetWorldRayOriginKHR: return result_.matches(kPoint);
    case Op::OpRayQueryGetIntersectionObjectToWorldKHR:
    case Op::OpRayQueryGetIntersectionWorldToObjectKHR: {
      const Inst& matrix = module_.def(type_);
      return matrix.is(Op::OpTypeMatrix) && matrix[1] == 4 && rules_.summary(matrix[0]).matches(kPoint);
    }
    default: return result_.matches(kInt);
    }
  }

  bool fitsOther() const {
    if (isAtomic(op_))
      return fitsAtomic();
    if (isBetween(op_, Op::OpGroupNonUniformElect, Op::OpGroupNonUniformQuadSwap) ||
        op_ == Op::OpGroupNonUniformRotateKHR)
      return isIndex(0) && fitsSubgroup(1);
    if (isBetween(op_, Op::OpSubgroupBallotKHR, Op::OpSubgroupFirstInvocationKHR) ||
        isBetween(op_, Op::OpSubgroupAllKHR, Op::OpSubgroupReadInvocationKHR))
      return fitsSubgroup(0);
    if (isBetween(op_, Op::OpSDot, Op::OpSUDotAccSat))
      return result_.isScalar(Kind::Int) && summary(0).kind == Kind::Int && summary(1).matches(summary(0)) &&
             (op_ < Op::OpSDotAccSat || is(2, type_));
    if (isBetween(op_, Op::OpAbsISubINTEL, Op::OpUMul32x16INTEL))
      return alike(Kind::Int, 2);
    if (isBetween(op_, Op::OpRayQueryInitializeKHR, Op::OpRayQueryGetIntersectionTypeKHR) ||
        isBetween(op_, Op::OpRayQueryGetRayTMinKHR, Op::OpRayQueryGetIntersectionWorldToObjectKHR))
      return fitsRayQuery();
    if (op_ == kOpFma)
      return alike(Kind::Float, 2) && summary(2).matches(result_);
    if (op_ == kOpAbortKHR)
      return declaration(1).op == module_.def(operands_[0]).op;
    if (op_ == kOpFreeze)
      return is(0, type_);
    switch (op_) {
    case Op::OpGroupNonUniformPartitionNV: return result_.matches({Kind::Int, 32, 4}) && summary(0).count != 0;
    case Op::OpControlBarrierArriveINTEL:
    case Op::OpControlBarrierWaitINTEL:
    case Op::OpControlBarrier:
    case Op::OpMemoryBarrier: return isIndex(0) && isIndex(1) && isIndex(operands_.size() - 1);
    case Op::OpUCountLeadingZerosINTEL:
    case Op::OpUCountTrailingZerosINTEL: return converts(Kind::Int, Kind::Int);
    case Op::OpExpectKHR: return is(0, type_);
    case Op::OpBranchConditional: return summary(0).isScalar(Kind::Bool);
    case Op::OpCopyLogical: return declaration(0).op == module_.def(type_).op && result_.kind == Kind::Other;
    case Op::OpPtrEqual:
    case Op::OpPtrNotEqual: return result_.isScalar(Kind::Bool) && target(0) && is(1, typeOf(0));
    case Op::OpPtrDiff: return result_.isScalar(Kind::Int) && target(0) && is(1, typeOf(0));
    default: return true;
    }
  }

  const TypeRules& rules_;
  const Module& module_;
  Op op_;
  Id type_;
  Words operands_;
  TypeSummary result_;
};

const char* TypeRules::check(Op op, Id type, Words operands) const {
  const Operation operation(*this, op, type, operands);
  return operation.fits() || operation.hasForeignType() ? nullptr : "has operands or a result of the wrong type";
}

} // namespace weave::ir
