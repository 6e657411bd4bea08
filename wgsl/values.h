/// Decides how each value of a function appears in the text: folded into its user, named, or not at all.
#pragma once

#include "wgsl/statement_list.h"

#include <llvm/ADT/DenseSet.h>

namespace weave::wgsl {

enum class Form : uint8_t {
  /// Nothing needs it, or it is a variable or a parameter that is declared elsewhere.
  None,
  /// Printed as part of its user. It has only one, unless it is an input or a part of a value with a name.
  Folded,
  /// A pointer or a handle. WGSL cannot store these, so each user spells it out again.
  Place,
  /// Declared where it is defined.
  Named,
  /// A variable of the whole function, because a user could not see a nearer one.
  Hoisted,
  /// It has the variable of `Plan::root`: an insertion that of the insertion that follows it, a phi that of another.
  Shared,
  /// Run for its effect alone.
  Effect,
  /// A global constant or OpUndef.
  Constant,
  /// A scalar specialization constant.
  Override,
};

struct Plan {
  /// The last step that prints it.
  uint32_t lastUse = 0;
  /// For a loop's phi, the same without the uses that follow the loop.
  uint32_t lastUseInLoop = 0;
  /// If it is Named or Hoisted, the step that would declare it.
  uint32_t declared = 0;
  ir::Loc firstUse = ir::Loc::None;
  /// The block of the last user seen, and how many writes to memory follow that user there.
  ir::Id block = 0;
  uint32_t writesAfter = 0;
  ir::Id root = 0;
  /// For a phi, the value that its declaration gives it, or 0.
  ir::Id initial = 0;
  /// 0, 1, or 2 for more and for a use that it cannot be folded into.
  uint8_t uses = 0;
  /// How deep inside its user's expression it would stand.
  uint8_t depth = 0;
  Form form = Form::None;
};

class Values {
public:
  explicit Values(const ir::Module& module);

  /// Replaces the plans of the function before. Those of globals add up.
  void plan(const ir::Function& function, std::span<const Step> steps);

  const Plan& operator[](ir::Id id) const { return plans_[id < plans_.size() ? id : 0]; }

  /// The value whose name stands for `id`.
  ir::Id variableOf(ir::Id id) const { return (*this)[id].form == Form::Shared ? plans_[id].root : id; }
  /// For a folded value that the printer declares ahead of its user after all.
  void unfold(ir::Id id) { plans_[id].form = Form::Named; }
  /// For any instruction but a terminator.
  bool printsStatement(const ir::Inst& inst) const;

  // Of the function that was planned last.
  std::vector<const ir::Inst*> hoisted;
  std::vector<ir::Id> overrides;
  bool hasDerivative = false;
  /// In a construct, or after one that may have returned.
  bool hasConditionalDerivative = false;

private:
  friend class ValuePlanner;

  const ir::Module& module_;
  std::vector<Plan> plans_;
  /// The functions that have been planned.
  llvm::SmallDenseSet<ir::Id, 16> planned_;
};

/// Whether a shuffle takes components from its operand `vector`, which is 0 or 1.
bool shuffleReads(const ir::Module& module, const ir::Inst& shuffle, uint32_t vector);

} // namespace weave::wgsl
