#include "ir/grammar.h"

#include "ir/grammar_tables.h"

#include <algorithm>
#include <bit>

namespace weave::ir {
namespace grammar {
namespace {

#include "grammar_tables.inc"

} // namespace

const Opcode* findOpcode(uint32_t value) {
  const auto* found = std::ranges::lower_bound(kOpcodes, value, {}, &Opcode::value);
  return found != std::end(kOpcodes) && found->value == value ? found : nullptr;
}

const Enumerant* findEnumerant(size_t kind, uint32_t value) {
  auto key = [](const Enumerant& e) { return std::pair<size_t, uint32_t>(e.kind, e.value); };
  const auto* found = std::ranges::lower_bound(kEnumerants, std::pair(kind, value), {}, key);
  return found != std::end(kEnumerants) && key(*found) == std::pair(kind, value) ? found : nullptr;
}

size_t glslKind() { return std::size(kEnumKinds) - 1; }

std::span<const Operand> operandsOf(OperandList list) { return std::span(kOperands).subspan(list.first, list.size); }

} // namespace grammar

using namespace grammar;

namespace {

struct IdWalker {
  Words words;
  uint32_t caseWords;
  llvm::function_ref<void(uint32_t)> visit;
  uint32_t at = 0;

  void walk(OperandList list) {
    for (const Operand& operand : operandsOf(list))
      for (bool more = true; more && at < words.size(); more = operand.repeats)
        step(operand);
  }

  void walkParameters(uint8_t kind, uint32_t value) {
    if (const Enumerant* enumerant = findEnumerant(kind, value))
      walk(enumerant->parameters);
  }

  void step(const Operand& operand) {
    const uint32_t index = at++;
    switch (operand.form) {
    case Form::Id: visit(index); break;
    case Form::Literal: break;
    case Form::Number: at = words.size(); break;
    case Form::Enum: walkParameters(operand.kind, words[index]); break;
    case Form::String:
      while (words[at - 1] >> 24 != 0 && at < words.size())
        ++at;
      break;
    case Form::Opcode:
      if (const Opcode* inner = findOpcode(words[index]); inner && words[index] != word(Op::OpSpecConstantOp))
        walk(inner->operands);
      break;
    case Form::Case:
      at += caseWords;
      if (at <= words.size())
        visit(at - 1);
      break;
    case Form::IdLiteral:
      visit(index);
      ++at;
      break;
    case Form::Mask:
      for (uint32_t bits = words[index]; bits != 0; bits &= bits - 1)
        walkParameters(operand.kind, uint32_t{1} << std::countr_zero(bits));
      break;
    }
  }
};

} // namespace

constinit const std::span<const OpShape> kOpShapes = kShapes;

void walkIds(Op op, Words operands, uint32_t caseWords, llvm::function_ref<void(uint32_t)> visit) {
  if (const Opcode* opcode = findOpcode(word(op)))
    IdWalker{operands, caseWords, visit}.walk(opcode->operands);
}

std::string_view opName(Op op) {
  const Opcode* opcode = findOpcode(word(op));
  return opcode ? opcode->name : "an unknown instruction";
}

std::string enumName(std::string_view kind, uint32_t value) {
  const Enumerant* enumerant = findEnumerant(std::ranges::find(kEnumKinds, kind) - std::begin(kEnumKinds), value);
  return enumerant ? enumerant->name : std::to_string(value);
}

bool isTypeDeclaration(Op op) {
  if (op <= Op::OpNoLine)
    return isBetween(op, Op::OpTypeVoid, Op::OpTypePipe);
  return shapeOf(op).hasResult && opName(op).starts_with("OpType");
}

bool isTerminator(Op op) {
  if (op <= Op::OpNoLine)
    return isBetween(op, Op::OpBranch, Op::OpUnreachable);
  return op == Op::OpTerminateInvocation || op == Op::OpIgnoreIntersectionKHR || op == Op::OpTerminateRayKHR ||
         op == Op::OpEmitMeshTasksEXT;
}

} // namespace weave::ir
