/// Questions about types, and the way to get one. Every `type` is the id of a type, not of a value.
#pragma once

#include "ir/module.h"

namespace weave::ir {

inline bool isPointer(const Module& module, Id type) { return module.def(type).is(Op::OpTypePointer); }
inline bool isVector(const Module& module, Id type) { return module.def(type).is(Op::OpTypeVector); }
inline bool isScalar(const Module& module, Id type) {
  return isBetween(module.def(type).op, Op::OpTypeBool, Op::OpTypeFloat);
}
/// An array, sized or not.
inline bool isArray(const Module& module, Id type) {
  return isBetween(module.def(type).op, Op::OpTypeArray, Op::OpTypeRuntimeArray);
}

/// The declaration of the scalar in a vector or a matrix. Any other type gives its own.
inline const Inst& scalarOf(const Module& module, Id type) {
  const Inst* inst = &module.def(type);
  if (inst->is(Op::OpTypeMatrix))
    inst = &module.def((*inst)[0]);
  return inst->is(Op::OpTypeVector) ? module.def((*inst)[0]) : *inst;
}

/// `isBool`, `isInt`, `isFloat`, `isSigned` and `bitWidth` look at the scalar of a vector or a matrix.
inline bool isBool(const Module& module, Id type) { return scalarOf(module, type).is(Op::OpTypeBool); }
inline bool isInt(const Module& module, Id type) { return scalarOf(module, type).is(Op::OpTypeInt); }
inline bool isFloat(const Module& module, Id type) { return scalarOf(module, type).is(Op::OpTypeFloat); }
inline bool isSigned(const Module& module, Id type) { return isInt(module, type) && scalarOf(module, type)[1] != 0; }
inline uint32_t bitWidth(const Module& module, Id type) { return scalarOf(module, type)[0]; }

/// The number of components of a vector, and 1 for any other type.
inline uint32_t componentCount(const Module& module, Id type) {
  return isVector(module, type) ? module.def(type)[1] : 1;
}

/// The type that a pointer type points to, or 0 if `type` is no pointer.
inline Id pointee(const Module& module, Id type) { return isPointer(module, type) ? module.def(type)[1] : 0; }
inline spv::StorageClass storageClass(const Module& module, Id type) {
  return module.def(type).as<spv::StorageClass>(0);
}

/// The type of a composite's member, element, column or component, or 0. Only a struct looks at `index`.
inline Id elementType(const Module& module, Id type, uint32_t index = 0) {
  const Inst& inst = module.def(type);
  if (inst.is(Op::OpTypeStruct))
    return inst[index];
  return inst.is(Op::OpTypeVector) || inst.is(Op::OpTypeMatrix) || isArray(module, type) ? inst[0] : 0;
}
/// Like `elementType`, where the index is the id of a value, as in an access chain.
Id indexedType(const Module& module, Id type, Id index);

/// The number of members, elements, columns or components. None for a runtime array, a length that can be specialized,
/// or no composite.
std::optional<uint32_t> elementCount(const Module& module, Id type);

/// How a message spells `type`, such as "vec3<f32>".
std::string describeType(const Module& module, Id type);

// These find the type, or add it.
Id voidType(Module& module);
Id boolType(Module& module);
Id intType(Module& module, uint32_t width = 32, bool isSigned = false);
Id floatType(Module& module, uint32_t width = 32);
/// The vector of `count` such scalars. A count of 1 gives `scalar` itself.
Id vectorType(Module& module, Id scalar, uint32_t count);
Id pointerType(Module& module, spv::StorageClass storage, Id pointee);
Id functionType(Module& module, Id result, Words parameters);
/// `arrayType` and `structType` give types without layout decorations. For a type that you will decorate, use
/// `addGlobal`.
Id arrayType(Module& module, Id element, uint32_t length);
Id structType(Module& module, Words members);

/// A global that is distinct from all others.
Inst& addGlobal(Module& module, Op op, Id type, Words operands, Loc loc = Loc::None);
Inst& addGlobalVariable(Module& module, spv::StorageClass storage, Id pointee, Loc loc = Loc::None);

} // namespace weave::ir
