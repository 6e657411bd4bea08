/// The copies of an edge happen all at once. This puts them in a row.
#pragma once

#include "wgsl/values.h"

#include <llvm/ADT/STLFunctionalExtras.h>

namespace weave::wgsl {

/// Calls `visit` with each value that the expression of `value` spells by its name, or as a constant. For a phi, that
/// is the one whose variable it has.
void forEachLeaf(const ir::Module& module, const Values& values, ir::Id value, llvm::function_ref<void(ir::Id)> visit);

/// Whether `copy` needs no statement, because the phi's variable has that value already.
inline bool isIdle(const Values& values, const Copy& copy) {
  return values.variableOf(copy.phi->id) == values.variableOf(copy.value) || values[copy.phi->id].initial == copy.value;
}

struct Move {
  enum class Kind : uint8_t {
    Assign,
    /// `Save` and `AssignSaved` break a cycle: the value is computed before the variables that it reads change, and
    /// assigned later.
    Save,
    AssignSaved,
  };

  Kind kind;
  const Copy* copy;
};

/// The statements for `copies`, without `omitted`. No variable is set before the last that reads it.
llvm::SmallVector<Move, 8> orderCopies(const ir::Module& module, const Values& values, std::span<const Copy> copies,
                                       const Copy* omitted);

} // namespace weave::wgsl
