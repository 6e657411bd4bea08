/// The rows that generate_grammar.py writes, for code that walks operands. Passes use grammar.h and operands.h.
#pragma once

#include <cstdint>
#include <span>
#include <string_view>

namespace weave::ir::grammar {

enum class Form : uint8_t { Id, Literal, String, Number, Opcode, Case, IdLiteral, Enum, Mask };

struct Operand {
  Form form;
  bool repeats;
  /// For Enum and Mask, an index into kEnumKinds.
  uint8_t kind;
};

/// A run of kOperands.
struct OperandList {
  uint16_t first;
  uint16_t size;
};

/// A run of kNames. A pointer in each row would have to be relocated when the program starts.
struct Name {
  uint32_t offset;
  uint32_t size;
};

struct Opcode {
  uint32_t value;
  Name name;
  OperandList operands;
};

struct Enumerant {
  uint8_t kind;
  uint32_t value;
  Name name;
  OperandList parameters;
};

/// The grammar's row for an opcode, or null if it has none.
const Opcode* findOpcode(uint32_t value);
const Enumerant* findEnumerant(size_t kind, uint32_t value);
/// The `kind` of the enumerants that are GLSL.std.450's instructions.
size_t glslKind();

bool isKnownCapability(uint32_t capability);
/// Whether any opcode or enumerant of the grammar comes from it.
bool isKnownExtension(std::string_view name);

std::span<const Operand> operandsOf(OperandList list);
std::string_view textOf(Name name);

} // namespace weave::ir::grammar
