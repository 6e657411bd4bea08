#pragma once

#include "ir/module.h"

namespace weave::ir {

/// Whether the operands of an instruction have types that fit it. Its ids must be known to be defined.
///
/// Each check returns what is wrong, as a predicate for the instruction's name, or null.
class TypeRules {
public:
  explicit TypeRules(const Module& module) : module_(module), summaries_(module.bound()) {}

  /// Checks a type, whose operands were declared before it, and records what the other checks need.
  const char* declare(const Inst& type);
  const char* checkConstant(const Inst& inst) const;
  /// For an instruction, or for the operation of an OpSpecConstantOp.
  const char* check(Op op, Id type, Words operands) const;
  /// For an instruction that `ImageAccess` describes, or its sparse form.
  const char* checkImageAccess(const Inst& inst) const;

  bool isType(Id id) const { return summary(id).kind != Kind::None; }
  /// Duplicates of types that may not repeat count as the same.
  bool same(Id a, Id b) const { return a == b || areDuplicates(a, b); }
  bool hasType(Id value, Id type) const { return same(module_.typeOf(value), type); }

private:
  enum class Kind : uint8_t {
    None,
    Bool,
    Int,
    Float,
    /// The other core types.
    Other,
    /// An extension's type, about which we know too little to judge.
    Foreign,
  };

  /// Scalars and vectors have a width and a count.
  struct TypeSummary {
    Kind kind = Kind::None;
    uint8_t width = 0;
    uint16_t count = 0;
    uint8_t depth = 0;

    bool isNumeric() const { return kind == Kind::Int || kind == Kind::Float; }
    bool isScalar(Kind wanted) const { return kind == wanted && count == 1; }
    bool matches(TypeSummary other) const { return kind == other.kind && width == other.width && count == other.count; }
  };

  class Operation;
  class ImageOperation;

  TypeSummary summary(Id type) const { return summaries_[type < summaries_.size() ? type : 0]; }
  bool areDuplicates(Id a, Id b) const;
  bool isData(Id type) const;
  const char* checkType(const Inst& type, TypeSummary& result) const;

  const Module& module_;
  std::vector<TypeSummary> summaries_;
};

} // namespace weave::ir
