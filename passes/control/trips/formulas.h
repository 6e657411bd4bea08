/// Scalar expressions that have one value in a whole workgroup, and can be computed anywhere: they have no effect and
/// cannot fail.
#pragma once

#include "ir/builder.h"

#include <llvm/ADT/DenseMap.h>
#include <llvm/ADT/STLFunctionalExtras.h>
#include <llvm/ADT/SmallVector.h>

#include <map>

namespace weave::passes::control {

/// A handle. Equal formulas have the same one, and it is greater than those of their operands.
enum class Formula : uint32_t {
  /// The invocations may disagree, or the value is not known.
  Varying,
  /// An undefined value, which any other may stand for.
  Undefined,
};

} // namespace weave::passes::control

/// LLVM 14 has none for enumerations.
template <>
struct llvm::DenseMapInfo<weave::passes::control::Formula> {
  using Formula = weave::passes::control::Formula;
  static Formula getEmptyKey() { return Formula{UINT32_MAX}; }
  static Formula getTombstoneKey() { return Formula{UINT32_MAX - 1}; }
  static unsigned getHashValue(Formula formula) { return static_cast<uint32_t>(formula) * 37; }
  static bool isEqual(Formula first, Formula second) { return first == second; }
};

namespace weave::passes::control {

class Formulas {
public:
  enum class Kind : uint8_t {
    Constant,
    /// A part of the uniform value `bits`. The operands are its indices.
    Value,
    /// A part of what the read-only variable `bits` holds. The operands are its indices.
    Load,
    /// The length of the runtime array that ends the buffer `bits`.
    Length,
    /// Number `bits` among the values that a loop carries from one iteration to the next.
    Counter,
    /// `op`, which for OpExtInst is number `bits` of GLSL.std.450.
    Operation,
    /// An invocation id. It is no formula itself: its operand is what the first invocation has, and no other has less.
    /// If `bits` is 1, that also holds for a signed comparison.
    AtLeast,
  };

  struct Node {
    Kind kind = Kind::Constant;
    ir::Id type = 0;
    uint64_t bits = 0;
    ir::Op op = ir::Op::OpNop;
    std::vector<Formula> operands = {};
  };

  explicit Formulas(ir::Module& module) : module_(module), nodes_(2) {}

  const Node& operator[](Formula formula) const { return nodes_[static_cast<uint32_t>(formula)]; }
  /// False for `Varying`, `Undefined` and an invocation id.
  bool isUniform(Formula formula) const {
    return formula > Formula::Undefined && (*this)[formula].kind != Kind::AtLeast;
  }
  std::optional<uint64_t> constantOf(Formula formula) const;

  Formula intern(Node node);
  Formula constant(ir::Id type, uint64_t bits) { return intern({Kind::Constant, type, bits}); }
  Formula u32(uint32_t value);
  Formula boolean(bool value);
  /// `Varying` unless each operand is uniform.
  Formula operation(ir::Op op, ir::Id type, std::vector<Formula> operands, uint32_t instruction = 0);
  Formula compare(ir::Op op, Formula left, Formula right);
  Formula select(Formula condition, Formula ifTrue, Formula ifFalse);
  Formula both(Formula left, Formula right) { return connect(ir::Op::OpLogicalAnd, left, right); }
  Formula either(Formula left, Formula right) { return connect(ir::Op::OpLogicalOr, left, right); }

  /// `roots` and all that they are made of, operands first.
  std::vector<Formula> closure(llvm::ArrayRef<Formula> roots) const;

  /// Adds to `values` those of `formulas`, a closure, that follow from constants and from the counters in `values`.
  void evaluate(llvm::ArrayRef<Formula> formulas, llvm::DenseMap<Formula, uint64_t>& values) const;
  /// Computes `formula`, which is no counter. `idOf` gives the operands.
  ir::Id emit(ir::Builder& b, Formula formula, llvm::function_ref<ir::Id(Formula)> idOf) const;

private:
  Formula connect(ir::Op op, Formula left, Formula right);

  ir::Module& module_;
  std::vector<Node> nodes_;
  std::map<std::tuple<Kind, ir::Id, uint64_t, ir::Op, std::vector<Formula>>, Formula> interned_;
};

} // namespace weave::passes::control
