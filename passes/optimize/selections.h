/// Questions about a function's `if`s and switches.
#pragma once

#include "ir/analysis/constructs.h"

namespace weave::passes::optimize {

/// A conditional branch, and the way that it went.
struct Decision {
  ir::Id condition = 0;
  bool holds = false;
};

/// If `merge` ends an `if`, which of its arms the edge from `source` leaves. None where that is not plain to see.
inline std::optional<Decision> armOf(const ir::Constructs& constructs, const ir::Block& source,
                                     const ir::Block& merge) {
  const uint32_t construct = constructs.role(merge).merges;
  const ir::Region& selection = constructs.regions()[construct];
  if (selection.kind != ir::Region::Kind::If)
    return std::nullopt;
  const ir::Inst& branch = selection.head->terminator();
  if (!branch.is(ir::Op::OpBranchConditional) || branch[1] == branch[2])
    return std::nullopt;
  if (&source == selection.head)
    return Decision{branch[0], branch[1] == merge.id};
  // The two arms are the regions that follow the `if`.
  const uint32_t arm = constructs.role(source).region - construct;
  return arm == 1 || arm == 2 ? std::optional(Decision{branch[0], arm == 1}) : std::nullopt;
}

} // namespace weave::passes::optimize
