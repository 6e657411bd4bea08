#include "ir/types.h"

#include "ir/constants.h"
#include "ir/decorations.h"
#include "ir/type_names.h"

#include <llvm/ADT/SmallVector.h>

namespace weave::ir {

Id indexedType(const Module& module, Id type, Id index) {
  if (!module.def(type).is(Op::OpTypeStruct))
    return elementType(module, type);
  const std::optional<uint64_t> member = constantValue(module, index);
  return member && *member < module.def(type).size() ? module.def(type)[*member] : 0;
}

std::optional<uint32_t> elementCount(const Module& module, Id type) {
  const Inst& inst = module.def(type);
  switch (inst.op) {
  case Op::OpTypeStruct: return inst.size();
  case Op::OpTypeVector:
  case Op::OpTypeMatrix: return inst[1];
  case Op::OpTypeArray:
    if (const std::optional<uint64_t> length = constantValue(module, inst[1]))
      return std::min<uint64_t>(*length, UINT32_MAX);
    return std::nullopt;
  default: return std::nullopt;
  }
}

std::string describeType(const Module& module, Id type) {
  const Inst& inst = module.def(type);
  if (const std::string_view name = commonTypeName(module, type); !name.empty())
    return std::string(name);
  auto inner = [&] { return describeType(module, inst[0]); };
  switch (inst.op) {
  case Op::OpTypeVoid: return "void";
  case Op::OpTypeBool: return "bool";
  case Op::OpTypeInt: return (inst[1] ? "i" : "u") + std::to_string(inst[0]);
  case Op::OpTypeFloat: return "f" + std::to_string(inst[0]);
  case Op::OpTypeVector: return "vec" + std::to_string(inst[1]) + "<" + inner() + ">";
  case Op::OpTypeMatrix: return std::to_string(inst[1]) + " columns of " + inner();
  case Op::OpTypeRuntimeArray: return "[" + inner() + "]";
  case Op::OpTypeArray: {
    const std::optional<uint32_t> count = elementCount(module, type);
    return "[" + inner() + "; " + (count ? std::to_string(*count) : describe(module, inst[1])) + "]";
  }
  case Op::OpTypeStruct: return "struct " + describe(module, type);
  case Op::OpTypePointer:
    return enumName("StorageClass", inst[0]) + " pointer to " +
           (isScalar(module, inst[1]) || isVector(module, inst[1]) ? describeType(module, inst[1])
                                                                   : describe(module, inst[1]));
  default: return type ? std::string(opName(inst.op)) : "nothing";
  }
}

Id voidType(Module& module) { return module.intern(Op::OpTypeVoid, 0, {}); }
Id boolType(Module& module) { return module.intern(Op::OpTypeBool, 0, {}); }
Id intType(Module& module, uint32_t width, bool isSigned) {
  return module.intern(Op::OpTypeInt, 0, {width, word(isSigned)});
}
Id floatType(Module& module, uint32_t width) { return module.intern(Op::OpTypeFloat, 0, {width}); }
Id vectorType(Module& module, Id scalar, uint32_t count) {
  return count == 1 ? scalar : module.intern(Op::OpTypeVector, 0, {scalar, count});
}
Id pointerType(Module& module, spv::StorageClass storage, Id pointee) {
  return module.intern(Op::OpTypePointer, 0, {word(storage), pointee});
}
Id functionType(Module& module, Id result, Words parameters) {
  llvm::SmallVector<uint32_t, 8> operands{result};
  operands.append(parameters.begin(), parameters.end());
  return module.intern(Op::OpTypeFunction, 0, operands);
}
Id arrayType(Module& module, Id element, uint32_t length) {
  return module.intern(Op::OpTypeArray, 0, {element, u32Constant(module, length)});
}
Id structType(Module& module, Words members) { return module.intern(Op::OpTypeStruct, 0, members); }

Inst& addGlobal(Module& module, Op op, Id type, Words operands, Loc loc) {
  Inst& inst = module.create(op, type, operands, loc);
  module.globals.append(inst);
  return inst;
}

Inst& addGlobalVariable(Module& module, spv::StorageClass storage, Id pointee, Loc loc) {
  return addGlobal(module, Op::OpVariable, pointerType(module, storage, pointee), {word(storage)}, loc);
}

} // namespace weave::ir
