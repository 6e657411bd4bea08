#include "passes/pointers/dispatch.h"

#include "ir/decorations.h"
#include "passes/support/blocks.h"

namespace weave::passes {

using namespace ir;

llvm::SmallVector<Inst*, 4> dispatch(Module& module, Inst& inst, Id tag, Words values) {
  Builder head(module, cutBefore(module, inst), nullptr, inst.loc);
  const Id merge = inst.block()->id;
  llvm::SmallVector<Inst*, 4> copies;
  llvm::SmallVector<Id, 8> incoming;
  while (copies.size() < values.size()) {
    Builder arm(module, appendBlock(module, *inst.function()), nullptr, inst.loc);
    copies.push_back(&arm.insert(inst.op, inst.type, inst.operands()));
    arm.emit(Op::OpBranch, {merge});
    incoming.append({copies.back()->id, arm.block().id});
    if (inst.id) {
      copyAttached(module, inst.id, copies.back()->id);
      setName(module, copies.back()->id, "");
    }
  }

  if (values.size() == 2) {
    const Id isFirst = head.compare(Op::OpIEqual, tag, head.u32(values.front()));
    head.emit(Op::OpSelectionMerge, {merge, 0});
    head.emit(Op::OpBranchConditional, {isFirst, copies[0]->block()->id, copies[1]->block()->id});
  } else {
    llvm::SmallVector<uint32_t, 8> operands{tag, copies.back()->block()->id};
    for (size_t at = 0; at + 1 < values.size(); ++at)
      operands.append({values[at], copies[at]->block()->id});
    head.emit(Op::OpSelectionMerge, {merge, 0});
    head.emit(Op::OpSwitch, operands);
  }

  if (inst.id && !module.def(inst.type).is(Op::OpTypeVoid))
    module.rewrite(inst, Op::OpPhi, incoming);
  else
    module.erase(inst);
  return copies;
}

} // namespace weave::passes
