/// What SPIRV-Headers' grammar says about opcodes and enumerants.
#pragma once

#include "ir/extension_ops.h"
#include "ir/spirv.h"

#include <llvm/ADT/STLFunctionalExtras.h>

#include <array>
#include <string>
#include <string_view>

namespace weave::ir {

/// Enough to read most instructions without walking their operand list. Counts leave out the result and its type.
struct OperandLayout {
  static constexpr uint8_t kUnbounded = 255;

  bool known = false;
  bool hasType = false;
  bool hasResult = false;
  uint8_t minOperands = 0;
  uint8_t maxOperands = 0;
  /// In an instruction of at most `simpleUpTo` operand words, the ids are exactly those in [firstId, endId).
  uint8_t firstId = 0;
  uint8_t endId = 0;
  uint8_t simpleUpTo = kUnbounded;
};

/// The opcodes below this are those of SPIR-V itself. Extensions start at 4096.
constexpr uint32_t kCoreOpcodes = 512;

extern const std::array<OperandLayout, kCoreOpcodes> kCoreShapes;
OperandLayout extensionShapeOf(Op op);

inline OperandLayout shapeOf(Op op) {
  if (word(op) >= kCoreOpcodes) [[unlikely]]
    return extensionShapeOf(op);
  return kCoreShapes[word(op)];
}

/// Calls `visit` with the index of each id among `operands`. `caseWords` is the width of an OpSwitch literal.
void walkIds(Op op, Words operands, uint32_t caseWords, llvm::function_ref<void(uint32_t)> visit);

/// Such as "OpIAdd".
std::string_view opName(Op op);

/// `enumName("BuiltIn", 1)` is "PointSize". An unknown value gives its number.
std::string enumName(std::string_view kind, uint32_t value);

constexpr bool isBetween(Op op, Op first, Op last) { return word(op) - word(first) <= word(last) - word(first); }

inline bool isTypeDeclaration(Op op) {
  if (op <= Op::OpNoLine)
    return isBetween(op, Op::OpTypeVoid, Op::OpTypePipe);
  return shapeOf(op).hasResult && opName(op).starts_with("OpType");
}
constexpr bool isTerminator(Op op) {
  if (op <= Op::OpNoLine)
    return isBetween(op, Op::OpBranch, Op::OpUnreachable);
  return op == Op::OpTerminateInvocation || op == Op::OpIgnoreIntersectionKHR || op == Op::OpTerminateRayKHR ||
         op == Op::OpEmitMeshTasksEXT || op == kOpAbortKHR;
}
constexpr bool isMerge(Op op) { return op == Op::OpSelectionMerge || op == Op::OpLoopMerge; }
constexpr bool isAccessChain(Op op) { return op == Op::OpAccessChain || op == Op::OpInBoundsAccessChain; }
/// OpConstantTrue to OpConstantNull: neither specialization constants nor OpUndef.
constexpr bool isConstant(Op op) { return isBetween(op, Op::OpConstantTrue, Op::OpConstantNull); }
constexpr bool isSpecConstant(Op op) { return isBetween(op, Op::OpSpecConstantTrue, Op::OpSpecConstantOp); }
/// Operand 0 of each of these is the pointer.
constexpr bool isAtomic(Op op) {
  return isBetween(op, Op::OpAtomicLoad, Op::OpAtomicXor) || op == Op::OpAtomicFAddEXT || op == Op::OpAtomicFMinEXT ||
         op == Op::OpAtomicFMaxEXT;
}

} // namespace weave::ir
