#include "passes/optimize/workspace.h"

#include "ir/analysis/entry_points.h"
#include "ir/analysis/workgroup_size.h"
#include "ir/decorations.h"
#include "ir/operands.h"
#include "ir/types.h"

namespace weave::passes::optimize {

using namespace ir;

Workspace::Workspace(Module& module) : module(module) {
  const WorkgroupSizes sizes(module);
  for (Inst& inst : module.entryPoints) {
    const EntryPoint entry{inst};
    if (entry.model() == spv::ExecutionModel::Vertex || entry.model() == spv::ExecutionModel::Fragment)
      continue;
    const std::array<Extent, 3> size = sizes.of(entry.function());
    for (size_t axis = 0; axis < size.size(); ++axis) {
      const bool isFixed = size[axis].value != 0 && (!size[axis].id || module.def(size[axis].id).is(Op::OpConstant));
      workgroupSize[axis] = std::max(workgroupSize[axis], isFixed ? size[axis].value : UINT32_MAX);
    }
  }
  std::ranges::replace(workgroupSize, UINT32_MAX, 0U);
}

void Workspace::replace(Inst& inst, Id by) {
  if (const std::string_view name = nameOf(module, inst.id); !name.empty())
    suggestName(by, name);
  replacements_[inst.id] = by;
  module.erase(inst);
}

void Workspace::drop(Inst& inst) {
  // Code that only computes with values uses nothing but the instructions that load them.
  const bool usesValues = isBetween(inst.op, Op::OpConvertFToU, Op::OpFwidthCoarse) ||
                          isBetween(inst.op, Op::OpVectorExtractDynamic, Op::OpCompositeInsert) || inst.is(Op::OpPhi) ||
                          isMerge(inst.op);
  mayHaveLostUses |= !usesValues || isPointer(module, inst.type);
  module.erase(inst);
}

void Workspace::resolveOperands(Inst& inst) {
  forEachIdIndex(module, inst, [&](uint32_t index) { inst.set(index, resolve(inst[index])); });
}

void Workspace::suggestName(Id value, std::string_view name) {
  if (const Inst& def = module.def(value); def.block() && def.type && nameOf(module, value).empty())
    setName(module, value, name);
}

bool Workspace::mayWait() {
  if (!mayWait_) {
    bool found = false;
    module.forEachBodyInst([&](const Inst& inst) {
      found |= isAtomic(inst.op) || inst.is(Op::OpControlBarrier) || inst.is(Op::OpMemoryBarrier);
    });
    mayWait_ = found;
  }
  return *mayWait_;
}

Id Workspace::follow(Id id) {
  Id last = id;
  while (const Id next = replacements_.lookup(last))
    last = next;
  while (id != last)
    id = std::exchange(replacements_[id], last);
  return last;
}

} // namespace weave::passes::optimize
