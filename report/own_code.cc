#include "report/own_code.h"

#include <llvm/ADT/SmallVector.h>

#include <vector>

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

Loc OwnCode::call(Id function) {
  if (!calls_)
    calls_ = findCallers(false);
  return calls_->lookup(function);
}

Loc OwnCode::caller(Id function) {
  if (!guessedCalls_)
    guessedCalls_ = findCallers(true);
  return guessedCalls_->lookup(function);
}

OwnCode::Callers OwnCode::findCallers(bool guessing) {
  Callers callers;
  llvm::DenseMap<Id, llvm::SmallVector<Id, 2>> libraryCalls;
  llvm::SmallVector<Id> ownFunctions;
  std::vector<Id> reached;
  for (const Function* function : module_.functions) {
    Loc nearest = Loc::None;
    function->forEachInst([&](const Inst& inst) { nearest = nearest == Loc::None ? frame(inst.loc) : nearest; });
    const bool isOwn = nearest != Loc::None || (!guessing && frame(function->def().loc) != Loc::None);
    if (isOwn)
      ownFunctions.push_back(function->id());
    function->forEachInst([&](const Inst& inst) {
      if (const Loc here = frame(inst.loc); here != Loc::None || !guessing)
        nearest = here;
      if (!inst.is(Op::OpFunctionCall))
        return;
      if (!isOwn)
        libraryCalls[function->id()].push_back(inst[0]);
      else if (nearest != Loc::None && callers.try_emplace(inst[0], nearest).second)
        reached.push_back(inst[0]);
    });
  }
  for (size_t i = 0; i < reached.size(); ++i) {
    const Loc own = callers[reached[i]];
    for (const Id callee : libraryCalls[reached[i]])
      if (callers.try_emplace(callee, own).second)
        reached.push_back(callee);
  }
  // Library code in one of the user's functions was inlined at some line of that function, not at the call to it.
  if (!guessing)
    for (const Id function : ownFunctions)
      callers.erase(function);
  return callers;
}

} // namespace weave::report
