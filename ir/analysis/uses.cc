#include "ir/analysis/uses.h"

#include "ir/operands.h"

namespace weave::ir {

Uses::Uses(const Module& module) {
  Adjacency<Inst*>::Pairs pairs;
  pairs.reserve(size_t{2} * module.bound());
  std::vector<const Inst*> lastUser(module.bound());
  auto record = [&](Inst& inst) {
    if (module.isDebugRecord(inst))
      return;
    forEachId(module, inst, [&](Id id) {
      if (id < lastUser.size() && std::exchange(lastUser[id], &inst) != &inst)
        pairs.emplace_back(id, &inst);
    });
  };
  llvm::for_each(module.globals, record);
  module.forEachBodyInst(record);
  users_ = {module.bound(), pairs};
}

void Replacements::add(Id from, Id to) {
  if (from >= map_.size())
    map_.resize(module_.bound());
  if (to = (*this)(to); to != from)
    map_[from] = to;
}

void Replacements::replace(Inst& inst, Id by) {
  add(inst.id, by);
  if (map_[inst.id])
    replaced_.push_back(&inst);
}

Id Replacements::resolve(Id id) {
  Id last = id;
  while (last < map_.size() && map_[last])
    last = map_[last];
  while (id != last)
    id = std::exchange(map_[id], last);
  return last;
}

void Replacements::apply() {
  if (empty())
    return;
  auto remap = [&](Inst& inst) { remapIds(module_, inst, *this); };
  for (const InstList* list : {&module_.entryPoints, &module_.executionModes, &module_.globals, &module_.trailer})
    llvm::for_each(*list, remap);
  for (Inst& inst : module_.annotations)
    if (inst.is(Op::OpDecorateId))
      for (uint32_t index = 2; index < inst.size(); ++index)
        inst.set(index, (*this)(inst[index]));
  for (const Function* function : module_.functions) {
    llvm::for_each(function->header, remap);
    function->forEachInst(remap);
  }
  for (Inst* inst : replaced_)
    module_.erase(*inst);
  module_.forgetInterned();
  map_.clear();
  replaced_.clear();
}

} // namespace weave::ir
