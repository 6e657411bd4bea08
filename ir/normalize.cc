#include "ir/normalize.h"

#include "ir/analysis/entry_points.h"
#include "ir/analysis/uses.h"
#include "ir/decorations.h"
#include "ir/operands.h"

#include <llvm/ADT/DenseMap.h>
#include <llvm/ADT/SmallVector.h>

#include <algorithm>

namespace weave::ir {
namespace {

bool areGlobalsSorted(const Module& module) {
  std::vector<uint8_t> later(module.bound());
  bool sorted = true;
  for (const Inst* inst = module.globals.last(); inst && sorted; inst = inst->previous()) {
    sorted = !inst->type || inst->type >= later.size() || !later[inst->type];
    if (!inst->is(Op::OpConstant))
      forEachId(module, *inst, [&](Id id) { sorted &= id >= later.size() || !later[id]; });
    later[inst->id] = 1;
  }
  return sorted;
}

/// Moves only what is out of place: a global goes just before its first user.
void sortGlobals(Module& module) {
  if (areGlobalsSorted(module))
    return;
  enum State : uint8_t { Elsewhere, Waiting, Open, Placed };
  std::vector<State> states(module.bound(), Elsewhere);
  for (const Inst& inst : module.globals)
    states[inst.id] = Waiting;
  states[0] = Elsewhere;
  // A forward pointer may be used before its declaration, which is how a struct comes to point at itself.
  for (const Inst& inst : module.globals)
    if (inst.is(Op::OpTypeForwardPointer) && inst[0] < states.size())
      states[inst[0]] = Elsewhere;

  llvm::SmallVector<Inst*, 16> stack;
  auto require = [&](Id id) {
    if (id < states.size() && states[id] == Waiting)
      stack.push_back(&module.def(id));
  };
  auto open = [&](const Inst& inst) {
    states[inst.id] = inst.id ? Open : Elsewhere;
    const size_t first = stack.size();
    require(inst.type);
    forEachId(module, inst, require);
    std::reverse(stack.begin() + first, stack.end());
  };
  for (Inst& user : module.globals) {
    open(user);
    while (!stack.empty()) {
      Inst& inst = *stack.back();
      if (states[inst.id] == Waiting) {
        open(inst);
        continue;
      }
      if (std::exchange(states[inst.id], Placed) == Open)
        module.globals.insert(&user, inst);
      stack.pop_back();
    }
  }
}

} // namespace

void normalize(Module& module) {
  sortGlobals(module);
  for (Inst& inst : module.entryPoints) {
    const std::span<uint32_t> operands = inst.mutableOperands();
    const auto interface = operands.subspan(std::min(EntryPoint{inst}.firstInterfaceIndex(), operands.size()));
    const size_t gone = std::ranges::remove_if(interface, [&](Id id) { return module.def(id).isErased(); }).size();
    inst.removeOperands(inst.size() - gone, gone);
  }
  for (Inst& inst : module.executionModes)
    if (module.def(inst[0]).isErased())
      module.erase(inst);
  module.forgetInterned();
}

void mergeDuplicateTypes(Module& module) {
  sortGlobals(module);
  Replacements replacements(module);
  llvm::SmallDenseMap<std::pair<uint32_t, Words>, Id, 32> seen;
  for (Inst& inst : module.globals) {
    if (!isTypeDeclaration(inst.op) || isBetween(inst.op, Op::OpTypeArray, Op::OpTypeStruct))
      continue;
    if (inst.is(Op::OpTypePointer) && (inst.as<spv::StorageClass>(0) == spv::StorageClass::PhysicalStorageBuffer ||
                                       hasDecoration(module, inst.id, spv::Decoration::ArrayStride)))
      continue;
    remapIds(module, inst, replacements);
    if (auto [entry, added] = seen.try_emplace({word(inst.op), inst.operands()}, inst.id); !added)
      replacements.replace(inst, entry->second);
  }
  replacements.apply();
  module.forgetInterned();
}

} // namespace weave::ir
