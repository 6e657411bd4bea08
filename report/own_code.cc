#include "report/own_code.h"

#include <llvm/ADT/SmallVector.h>

#include <utility>

namespace weave::report {

using namespace ir;

Loc OwnCode::frame(Loc loc) {
  llvm::SmallVector<Loc> path;
  for (; loc != Loc::None; loc = module_.locations[loc].inlinedAt) {
    if (const Span& span = module_.locations[loc].span; span.line && !sources_.isLibrary(span.file))
      break;
    if (const auto known = frames_.find(word(loc)); known != frames_.end()) {
      loc = known->second;
      break;
    }
    path.push_back(loc);
  }
  for (const Loc inner : path)
    frames_[word(inner)] = loc;
  return loc;
}

Loc OwnCode::near(Id function, Loc loc) {
  survey();
  const Loc own = near_.lookup({function, word(loc)});
  return own != Loc::None ? own : caller(function);
}

Loc OwnCode::caller(Id function) {
  survey();
  return callers_.lookup(function);
}

void OwnCode::survey() {
  if (std::exchange(surveyed_, true))
    return;
  llvm::DenseMap<Id, llvm::SmallVector<Id, 2>> libraryCalls;
  std::vector<Id> reached;
  for (const Function* function : module_.functions) {
    Loc own = Loc::None;
    function->forEachInst([&](const Inst& inst) { own = own == Loc::None ? frame(inst.loc) : own; });
    function->forEachInst([&](const Inst& inst) {
      if (const Loc here = frame(inst.loc); here != Loc::None)
        own = here;
      else if (own != Loc::None)
        near_.try_emplace({function->id(), word(inst.loc)}, own);
      if (!inst.is(Op::OpFunctionCall))
        return;
      if (own == Loc::None)
        libraryCalls[function->id()].push_back(inst[0]);
      else if (callers_.try_emplace(inst[0], own).second)
        reached.push_back(inst[0]);
    });
  }
  for (size_t i = 0; i < reached.size(); ++i) {
    const Loc own = callers_[reached[i]];
    for (const Id callee : libraryCalls[reached[i]])
      if (callers_.try_emplace(callee, own).second)
        reached.push_back(callee);
  }
}

} // namespace weave::report
