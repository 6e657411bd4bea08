#pragma once

#include "ir/analysis/uses.h"
#include "ir/builder.h"
#include "passes/support/budget.h"

#include <llvm/ADT/STLFunctionalExtras.h>

namespace weave::passes {

/// Whether `Composites` spells out each part of `type`. If not, it is an array, and gets a loop.
bool isUnrolled(const ir::Module& module, ir::Id type);

/// Builds composite values, and takes them apart, one part at a time, within the limit on what a pass may add.
///
/// A callback may be asked to emit into a loop in a new function. So it must use no local value but those that it is
/// given: `captured` comes back to it as the same values, or as parameters. `index` is the id of an integer.
class Composites {
public:
  using MakePart = llvm::function_ref<ir::Id(ir::Builder& b, ir::Words captured, ir::Id index)>;
  using UsePart = llvm::function_ref<void(ir::Builder& b, ir::Words captured, ir::Id index, ir::Id part)>;
  using ConvertPart = llvm::function_ref<ir::Id(ir::Builder& b, ir::Id part, ir::Id type)>;

  explicit Composites(ir::Module& module) : module_(module), replacements_(module), paidBound_(module.bound()) {}

  ir::Id build(ir::Builder& b, ir::Id type, ir::Words captured, MakePart make);
  void takeApart(ir::Builder& b, ir::Id value, ir::Words captured, UsePart use);
  /// A `type` whose parts are those of `value`, each converted.
  ir::Id convert(ir::Builder& b, ir::Id value, ir::Id type, ConvertPart convertPart);

  /// Takes effect in `finish`.
  void replace(ir::Inst& inst, ir::Id by) { replacements_.replace(inst, by); }
  /// To be called after each rewritten instruction. Past the limit, the functions above give up.
  llvm::Error checkGrowth(const ir::Inst& at) const { return budget_.check(at); }
  /// Counts one more part, or several for one that takes more than an instruction. False past the limit.
  bool spendPart(size_t cost = 1);
  bool isExhausted() const { return budget_.isSpent(); }
  /// Makes the replacements. An extract from a replaced value takes the part itself, so that the other parts can die.
  void finish();

private:
  ir::Id knownPart(ir::Id value, uint32_t index);
  ir::Id part(ir::Builder& b, ir::Id value, uint32_t index);

  ir::Module& module_;
  ir::Replacements replacements_;
  /// The module's bound when `spendPart` was last called.
  ir::Id paidBound_;
  Budget budget_{"copying values part by part", "read and write only the members that are needed"};
};

} // namespace weave::passes
