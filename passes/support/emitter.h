#pragma once

#include "ir/analysis/uses.h"
#include "ir/builder.h"
#include "passes/support/expression.h"

#include <deque>
#include <map>

namespace weave::passes {

/// Turns the `Expr`s of one pass into instructions.
class Emitter {
public:
  explicit Emitter(ir::Module& module) : module(module), replacements_(module) {}

  ir::Module& module;

  /// Calls `rewrite` for each instruction of each function, helpers included. What it emits goes before that
  /// instruction, has its location, and is not visited.
  void forEachInst(llvm::function_ref<void(ir::Inst&)> rewrite);
  /// Starts on other work: later instructions go before `inst`, and earlier `Expr`s are no longer valid.
  void moveTo(ir::Inst& inst, ir::Loc loc);
  /// Completes the replacements. Until then every instruction of the module keeps its type.
  void finish() { replacements_.apply(); }

  Expr value(ir::Id id) { return view(id, module.typeOf(id)); }
  Expr operand(const ir::Inst& inst, size_t index) { return value(inst[index]); }
  /// `id`, which will have `type` when the pass is done.
  Expr view(ir::Id id, ir::Id type);
  /// An operand word that is no value.
  Expr literal(uint32_t word);
  /// A scalar, or a vector with these bits in each component.
  Expr constant(ir::Id type, uint64_t bits);
  Expr u32(uint32_t value);
  Expr operation(ir::Op op, ir::Id type, llvm::ArrayRef<Expr> operands);

  /// Emits what `expr` needs, unless that was done.
  ir::Id emit(Expr expr);
  void store(ir::Id pointer, Expr value);
  /// Makes `inst` compute `by`, keeping its id and name where it can.
  void replace(ir::Inst& inst, Expr by);
  /// Makes all that refers to the global `from` refer to `to`.
  void replaceGlobal(ir::Inst& from, ir::Id to) { replacements_.replace(from, to); }

  using Body = llvm::function_ref<Expr(llvm::ArrayRef<Expr> parameters)>;
  /// A call of a helper function. `body` defines it the first time that `name` is called with these types, and must
  /// use no value of the caller. A helper has the location of its first call.
  Expr call(std::string_view name, llvm::ArrayRef<Expr> arguments, Body body);

  using LoopBody = llvm::function_ref<Exprs(Expr iteration, llvm::ArrayRef<Expr> state)>;
  /// For the body of a helper: `for (u32 i = 0; i < count; ++i) state = step(i, state)`. What both `step` and later
  /// code use, and what must run only once, has to be emitted first.
  Exprs loop(Expr count, llvm::ArrayRef<Expr> state, LoopBody step);
  /// For the body of a helper: `if (condition) return result`. What both `result` and later code use has to be
  /// emitted first.
  void returnIf(Expr condition, Expr result);

private:
  Expr add(ExprNode node);
  llvm::SmallVector<ir::Id, 8> emitAll(llvm::ArrayRef<Expr> exprs);
  ir::Id define(std::string_view name, ir::Words parameterTypes, Body body);
  ir::Block& newBlock();
  void enter(ir::Block& block);

  ir::Replacements replacements_;
  std::optional<ir::Builder> builder_;
  std::deque<ExprNode> nodes_;
  std::map<std::pair<std::string, std::vector<ir::Id>>, ir::Id> helpers_;
};

} // namespace weave::passes
