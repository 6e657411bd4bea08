// The rules for declarations. Those for operations are in operation_rules.cc.
#include "ir/verify/type_rules.h"

#include "ir/constants.h"
#include "ir/limits.h"
#include "ir/operands.h"
#include "ir/types.h"

#include <bit>

namespace weave::ir {

static_assert(limits::kTypeDepth == UINT8_MAX, "the message below names the limit, and a byte holds the depth");

const char* TypeRules::declare(const Inst& type) {
  TypeSummary result{type.op > Op::OpTypePipe ? Kind::Foreign : Kind::Other};
  if (const char* problem = checkType(type, result))
    return problem;
  uint32_t depth = 0;
  forEachId(module_, type, [&](Id part) { depth = std::max<uint32_t>(depth, summary(part).depth + 1); });
  if (depth > limits::kTypeDepth)
    return "nests past the limit of 255 levels of types";
  result.depth = depth;
  summaries_[type.id] = result;
  return nullptr;
}

bool TypeRules::isData(Id type) const {
  const Op op = module_.def(type).op;
  // A pointer may be declared later, by OpTypeForwardPointer.
  return op == Op::OpTypePointer || (isType(type) && op != Op::OpTypeVoid && op != Op::OpTypeFunction);
}

const char* TypeRules::checkType(const Inst& type, TypeSummary& result) const {
  const TypeSummary first = summary(type[0]);
  switch (type.op) {
  case Op::OpTypeBool: result = {Kind::Bool, 0, 1}; return nullptr;
  case Op::OpTypeInt:
  case Op::OpTypeFloat:
    // rust-gpu's dumps may still hold 128-bit integers.
    if (type[0] < 8 || type[0] > 128 || !std::has_single_bit(type[0]))
      return "has a width that no such type has";
    if (type.is(Op::OpTypeFloat) && type.size() > 1 && type[0] > 16)
      return "has an encoding that no float of its width has";
    result = {type.is(Op::OpTypeInt) ? Kind::Int : Kind::Float, static_cast<uint8_t>(type[0]), 1};
    return type.is(Op::OpTypeInt) && type[1] > 1 ? "has a signedness other than 0 or 1" : nullptr;
  case Op::OpTypeVector:
    result = {first.kind, first.width, static_cast<uint16_t>(type[1])};
    return first.count == 1 && type[1] >= 2 && type[1] <= UINT16_MAX ? nullptr : "must have from 2 to 65535 scalars";
  case Op::OpTypeMatrix:
    return first.kind == Kind::Float && first.count > 1 && first.count <= 4 && type[1] >= 2 && type[1] <= 4
               ? nullptr
               : "must have 2, 3 or 4 vectors of at most 4 floats";
  case Op::OpTypeImage:
    return (first.isNumeric() && first.count == 1) || module_.def(type[0]).is(Op::OpTypeVoid)
               ? nullptr
               : "must have a scalar as its sampled type";
  case Op::OpTypeSampledImage: return module_.def(type[0]).is(Op::OpTypeImage) ? nullptr : "must have an image type";
  case Op::OpTypeArray: {
    const Inst& length = module_.def(type[1]);
    const std::optional<uint64_t> value = constantValue(module_, type[1]);
    if (!summary(length.type).isScalar(Kind::Int) ||
        (value ? *value == 0 : !isSpecConstant(length.op) && length.op <= Op::OpPtrDiff))
      return "must have a positive integer constant as its length";
    if (value.value_or(0) > INT32_MAX)
      return "is longer than the limit of 2147483647 elements";
    [[fallthrough]];
  }
  case Op::OpTypeRuntimeArray: return isData(type[0]) ? nullptr : "has an element that is no type of data";
  case Op::OpTypeStruct:
    return llvm::all_of(type.operands(), [&](Id member) { return isData(member); })
               ? nullptr
               : "has a member that is no type of data";
  case Op::OpTypePointer: return isType(type[1]) || isData(type[1]) ? nullptr : "points to what is no type";
  case Op::OpTypeFunction:
    return (isData(type[0]) || module_.def(type[0]).is(Op::OpTypeVoid)) &&
                   llvm::all_of(type.operands(1), [&](Id parameter) { return isData(parameter); })
               ? nullptr
               : "has a result or a parameter that is no type of data";
  default: return nullptr;
  }
}

bool TypeRules::areDuplicates(Id a, Id b) const {
  const Inst& one = module_.def(a);
  const Inst& other = module_.def(b);
  if (one.op != other.op || one.size() != other.size() || !isType(a) || !isType(b))
    return false;
  switch (one.op) {
  case Op::OpTypeStruct:
  case Op::OpTypeFunction:
  case Op::OpTypeArray:
  case Op::OpTypeRuntimeArray: return false;
  case Op::OpTypePointer:
    // The depth falls unless a forward pointer closes a cycle.
    return one[0] == other[0] &&
           (one[1] == other[1] || (summary(one[1]).depth < summary(a).depth && same(one[1], other[1])));
  case Op::OpTypeVector:
  case Op::OpTypeMatrix:
  case Op::OpTypeImage:
  case Op::OpTypeSampledImage: return one.operands(1) == other.operands(1) && same(one[0], other[0]);
  default: return one.operands() == other.operands();
  }
}

const char* TypeRules::checkConstant(const Inst& inst) const {
  const TypeSummary type = summary(inst.type);
  switch (inst.op) {
  case Op::OpConstantTrue:
  case Op::OpConstantFalse:
  case Op::OpSpecConstantTrue:
  case Op::OpSpecConstantFalse: return type.isScalar(Kind::Bool) ? nullptr : "must be a bool";
  case Op::OpConstant:
  case Op::OpSpecConstant:
    return type.isNumeric() && type.count == 1 && inst.size() == (type.width + 31U) / 32
               ? nullptr
               : "must be a number with a literal of its width";
  case Op::OpConstantNull: return isData(inst.type) ? nullptr : "must have a type of data";
  case Op::OpConstantComposite:
  case Op::OpSpecConstantComposite:
    if (type.count > 1 && inst.size() != type.count)
      return "must have one constituent for each component";
    return check(Op::OpCompositeConstruct, inst.type, inst.operands());
  case Op::OpSpecConstantOp: {
    const Op op = inst.as<Op>(0);
    const OperandLayout operation = shapeOf(op);
    const bool isValueOperation = isBetween(op, Op::OpVectorShuffle, Op::OpCompositeInsert) ||
                                  isBetween(op, Op::OpConvertFToU, Op::OpNot) ||
                                  isBetween(op, Op::OpAccessChain, Op::OpInBoundsPtrAccessChain) || op > Op::OpNoLine;
    if (!operation.hasType || !isValueOperation || inst.size() <= operation.minOperands ||
        (operation.maxOperands != OperandLayout::kUnbounded && inst.size() > operation.maxOperands + 1U))
      return "has an operation that it cannot have, or the wrong number of operands for it";
    return check(op, inst.type, inst.operands(1));
  }
  default: return nullptr;
  }
}

} // namespace weave::ir
