#include "wgsl/placement.h"

#include "ir/operands.h"

namespace weave::wgsl {

using namespace ir;

llvm::SmallVector<Placement, 8> placeVariables(const Module& module, const Function& function, const Values& values,
                                               std::span<const Step> steps) {
  llvm::SmallDenseSet<Id, 16> waiting;
  for (const Inst* value : values.hoisted)
    waiting.insert(value->id);
  for (const Inst& inst : function.entry())
    if (inst.is(Op::OpVariable) && values.printsStatement(inst))
      waiting.insert(inst.id);

  llvm::SmallVector<Placement, 8> placements;
  uint32_t outermost = 0;
  const Inst* before = nullptr;
  const auto need = [&](Id id) {
    if (const Id variable = values.variableOf(id); waiting.erase(variable))
      placements.push_back({&module.def(variable), outermost, before});
  };
  for (uint32_t index = 0; index < steps.size() && !waiting.empty(); ++index) {
    const Step& step = steps[index];
    outermost = step.nested ? outermost : index;
    before = nullptr;
    for (const Copy& copy : step.copies)
      need(copy.phi->id);
    if (step.kind == Step::Kind::Declare)
      for (const Inst* phi = step.block->first(); phi->is(Op::OpPhi); phi = phi->next())
        need(phi->id);
    if (step.kind != Step::Kind::Code)
      continue;
    for (const Inst* inst = step.block->first(); inst->next(); inst = inst->next()) {
      if (inst->is(Op::OpVariable) || inst->is(Op::OpPhi) || (inst->id && values[inst->id].form == Form::None))
        continue;
      before = step.nested ? nullptr : inst;
      need(inst->id);
      forEachId(module, *inst, need);
    }
  }
  return placements;
}

} // namespace weave::wgsl
