/// Arithmetic written as C++ expressions, for the passes that replace one operation by several.
///
///   Expr remainder = e.operand(inst, 0).asSigned() % divisor;
///   e.replace(inst, select(remainder < 0, remainder + divisor, remainder));
///
/// As in WGSL, the type of the left operand picks the opcode, and operators work on each component of a vector. An
/// `Expr` is only a description until `Emitter` needs its id. So what is unused costs nothing, and the order of the
/// instructions does not depend on the order in which a C++ compiler evaluates operands.
#pragma once

#include "ir/module.h"

#include <llvm/ADT/STLFunctionalExtras.h>
#include <llvm/ADT/SmallVector.h>
#include <spirv/unified1/GLSL.std.450.h>

#include <type_traits>

namespace weave::passes {

class Emitter;
struct ExprNode;

/// A handle, valid while its `Emitter` works on one instruction.
class Expr {
public:
  explicit Expr(ExprNode& node) : node_(&node) {}

  ExprNode& node() const { return *node_; }
  Emitter& emitter() const;
  ir::Module& module() const;
  ir::Id type() const;

  /// `width`, `isSigned`, `isFloat` and `isBool` look at the scalar of a vector.
  uint32_t width() const;
  bool isSigned() const;
  bool isFloat() const;
  bool isBool() const;
  /// The number of components, or 1.
  uint32_t count() const;
  /// The bits of a scalar constant, extended with zeros.
  std::optional<uint64_t> constant() const;

  /// A member, element, column or component. A scalar is its own component.
  Expr operator[](uint32_t index) const;
  /// A constant of this type, with these bits in each component.
  Expr withBits(uint64_t bits) const;
  /// A constant of this type with `value` in each component, which is converted if the type is a float.
  Expr withValue(double value) const;

  /// `asSigned` and `asUnsigned` keep the bits and the width of an integer, and change its signedness.
  Expr asSigned() const;
  Expr asUnsigned() const;
  /// An integer truncated, or extended by its own signedness.
  Expr resized(uint32_t width) const;

private:
  ExprNode* node_;
};

using Exprs = llvm::SmallVector<Expr, 4>;

struct ExprNode {
  enum class Kind : uint8_t { Word, Constant, Operation };

  Emitter* emitter;
  Kind kind;
  ir::Id type = 0;
  /// An id or a literal, or the bits of a constant. For an operation, its id once it is emitted.
  uint64_t bits = 0;
  ir::Op op = ir::Op::OpNop;
  Exprs operands = {};
};

/// The right operand of an operator. A number stands for a constant of the left operand's type.
class Operand {
public:
  Operand(Expr expr) : expr_(expr) {}
  template <class Integer, class = std::enable_if_t<std::is_integral_v<Integer>>>
  Operand(Integer number) : number_(static_cast<int64_t>(number)) {}

  Expr like(Expr left) const;

private:
  std::optional<Expr> expr_;
  int64_t number_ = 0;
};

/// An instruction whose operands are all ids.
Expr apply(ir::Op op, ir::Id type, llvm::ArrayRef<Expr> operands);
/// An instruction of GLSL.std.450, whose type is that of its first argument unless one is given.
Expr glsl(GLSLstd450 instruction, llvm::ArrayRef<Expr> arguments, ir::Id type = 0);
/// A comparison, with one bool for each component.
Expr compare(ir::Op op, Expr left, Expr right);

Expr operator+(Expr left, Operand right);
Expr operator-(Expr left, Operand right);
Expr operator*(Expr left, Operand right);
Expr operator/(Expr left, Operand right);
/// Takes the sign of the dividend.
Expr operator%(Expr left, Operand right);
Expr operator-(Expr value);
/// `&`, `|`, `^` and `~` take bools too.
Expr operator&(Expr left, Operand right);
Expr operator|(Expr left, Operand right);
Expr operator^(Expr left, Operand right);
Expr operator~(Expr value);
Expr operator<<(Expr left, Expr amount);
Expr operator>>(Expr left, Expr amount);
Expr operator<<(Expr left, uint32_t amount);
Expr operator>>(Expr left, uint32_t amount);
/// The comparisons are ordered: each is false for a NaN.
Expr operator<(Expr left, Operand right);
Expr operator<=(Expr left, Operand right);
Expr operator>(Expr left, Operand right);
Expr operator>=(Expr left, Operand right);
Expr equal(Expr left, Operand right);
/// Only for integers and bools.
Expr notEqual(Expr left, Operand right);

/// Scalars and vectors.
Expr select(Expr condition, Expr ifTrue, Expr ifFalse);
Expr min(Expr left, Operand right);
Expr max(Expr left, Operand right);
Expr all(Expr bools);
Expr bitcast(Expr value, ir::Id type);
/// An integer of another width or signedness, as a cast in C++ gives it.
Expr convert(Expr value, ir::Id type);
/// 1 or 0.
Expr fromBool(Expr value, ir::Id type);

/// A composite with one part for each member. For a scalar type, the only part.
Expr construct(ir::Id type, llvm::ArrayRef<Expr> parts);
/// Like `construct`, where `part(index)` gives each part.
Expr generate(const ir::Module& module, ir::Id type, llvm::function_ref<Expr(uint32_t index)> part);
/// A vector of these scalars, or the only one.
Expr vector(llvm::ArrayRef<Expr> components);
Expr splat(Expr scalar, uint32_t count);

/// An integer type with as many components as `shape` has.
ir::Id intsLike(Expr shape, uint32_t width, bool isSigned = false);

} // namespace weave::passes
