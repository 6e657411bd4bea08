#include "ir/grammar.h"

#include "ir/grammar_tables.h"

#include <algorithm>
#include <bit>

namespace weave::ir {
namespace grammar {
namespace {

#include "grammar_tables.inc"

/// For each core opcode, its row or the next one.
constexpr auto kCoreRows = [] {
  std::array<uint16_t, kCoreOpcodes> rows{};
  for (uint32_t value = 0; value < rows.size(); ++value)
    rows[value] = std::ranges::lower_bound(kOpcodes, value, {}, &Opcode::value) - std::begin(kOpcodes);
  return rows;
}();

/// Where the enumerants of each kind start.
constexpr auto kKindStarts = [] {
  std::array<uint16_t, std::size(kEnumKinds) + 1> starts{};
  for (size_t kind = 0; kind < starts.size(); ++kind)
    starts[kind] = std::ranges::lower_bound(kEnumerants, kind, {}, &Enumerant::kind) - std::begin(kEnumerants);
  return starts;
}();

} // namespace

const Opcode* findOpcode(uint32_t value) {
  const auto* found = value < kCoreRows.size() ? &kOpcodes[kCoreRows[value]]
                                               : std::ranges::lower_bound(kOpcodes, value, {}, &Opcode::value);
  return found != std::end(kOpcodes) && found->value == value ? found : nullptr;
}

const Enumerant* findEnumerant(size_t kind, uint32_t value) {
  if (kind >= std::size(kEnumKinds))
    return nullptr;
  const Enumerant* first = std::begin(kEnumerants) + kKindStarts[kind];
  // Values are distinct and ascend, and the common ones have few gaps before them.
  const Enumerant* end = first + std::min<size_t>(kKindStarts[kind + 1] - kKindStarts[kind], size_t{value} + 1);
  while (end != first && end[-1].value > value)
    --end;
  return end != first && end[-1].value == value ? end - 1 : nullptr;
}

bool isKnownCapability(uint32_t capability) {
  const auto* kind = std::ranges::find(kEnumKinds, std::string_view("Capability"));
  return findEnumerant(kind - std::begin(kEnumKinds), capability) != nullptr;
}

bool isKnownExtension(std::string_view name) {
  return std::ranges::find(kExtensions, name, textOf) != std::end(kExtensions);
}

std::string_view textOf(Name name) { return {kNames + name.offset, name.size}; }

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

constinit const std::array<OperandLayout, kCoreOpcodes> kCoreShapes = [] {
  std::array<OperandLayout, kCoreOpcodes> shapes;
  std::copy_n(kShapes, shapes.size(), shapes.begin());
  return shapes;
}();

OperandLayout extensionShapeOf(Op op) { return word(op) < std::size(kShapes) ? kShapes[word(op)] : OperandLayout{}; }

void walkIds(Op op, Words operands, uint32_t caseWords, llvm::function_ref<void(uint32_t)> visit) {
  if (const Opcode* opcode = findOpcode(word(op)))
    IdWalker{operands, caseWords, visit}.walk(opcode->operands);
}

std::string_view opName(Op op) {
  const Opcode* opcode = findOpcode(word(op));
  return opcode ? textOf(opcode->name) : "an unknown instruction";
}

std::string enumName(std::string_view kind, uint32_t value) {
  const Enumerant* enumerant = findEnumerant(std::ranges::find(kEnumKinds, kind) - std::begin(kEnumKinds), value);
  return enumerant ? std::string(textOf(enumerant->name)) : std::to_string(value);
}

} // namespace weave::ir
