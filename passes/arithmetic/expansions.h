/// The rules of `expandArithmetic`, by subject.
#pragma once

#include "passes/support/emitter.h"
#include "target/options.h"

#include <span>

namespace weave::passes {

/// The instruction that a rule is applied to.
struct Site {
  Emitter& e;
  ir::Inst& inst;
  target::Target target;

  /// An operand, or an argument of an extended instruction.
  Expr operator[](size_t index) const { return e.operand(inst, index + (inst.is(ir::Op::OpExtInst) ? 2 : 0)); }
  /// Integers are converted to the result's type, and a list gives the members of a struct.
  void replace(Expr by) const;
  void replace(std::initializer_list<Expr> members) const;
};

struct Expansion {
  /// An opcode, or an instruction of GLSL.std.450.
  struct Key {
    constexpr Key(ir::Op op) : op(op) {}
    constexpr Key(GLSLstd450 instruction) : op(ir::Op::OpExtInst), instruction(instruction) {}

    ir::Op op;
    uint32_t instruction = 0;
  };

  Key key;
  void (*expand)(const Site&);
  /// Whether an instruction with this opcode is to be expanded. Null means always.
  bool (*applies)(const ir::Module&, const ir::Inst&, target::Target) = nullptr;
};

std::span<const Expansion> floatExpansions();
std::span<const Expansion> integerExpansions();
std::span<const Expansion> bitExpansions();
std::span<const Expansion> compositeExpansions();

/// The high half of the product of two unsigned integers of 32 or 64 bits.
Expr multiplyHigh(Expr left, Expr right);

/// The low and the high 32 bits of a scalar of 64.
std::pair<Expr, Expr> halves(Expr value, target::Target target);

} // namespace weave::passes
