/// Finding the ids among an instruction's operands.
#pragma once

#include "ir/module.h"

namespace weave::ir {

/// How many words each literal of an OpSwitch takes.
uint32_t caseWords(const Module& module, const Inst& inst);

/// The general case of `forEachIdIndex`. It takes no visitor, whose captures would then have to live in memory.
llvm::SmallVector<uint32_t, 12> idIndices(const Module& module, const Inst& inst);

/// Calls `visit(index)` for each operand that is an id. The result type is not an operand.
template <class Visit>
void forEachIdIndex(const Module& module, const Inst& inst, Visit&& visit) {
  const OperandLayout shape = shapeOf(inst.op);
  if (inst.size() > shape.simpleUpTo && shape.simpleUpTo != OperandLayout::kUnbounded) [[unlikely]] {
    for (const uint32_t index : idIndices(module, inst))
      visit(index);
    return;
  }
  const uint32_t end =
      shape.endId == OperandLayout::kUnbounded ? inst.size() : std::min<uint32_t>(shape.endId, inst.size());
  for (uint32_t index = shape.firstId; index < end; ++index)
    visit(index);
}

/// Calls `visit(id)` for each operand that is an id.
template <class Visit>
void forEachId(const Module& module, const Inst& inst, Visit&& visit) {
  forEachIdIndex(module, inst, [&](uint32_t index) { visit(inst.operands().data()[index]); });
}

/// Replaces the result type and each operand id by `map(id)`.
template <class Map>
void remapIds(const Module& module, Inst& inst, Map&& map) {
  if (inst.type)
    inst.type = map(inst.type);
  forEachIdIndex(module, inst, [&](uint32_t index) { inst.set(index, map(inst[index])); });
}

/// Calls `visit(index)` for each operand of `terminator` that is a branch target. Targets may repeat.
template <class Visit>
void forEachTargetIndex(const Module& module, const Inst& terminator, Visit&& visit) {
  if (terminator.is(Op::OpBranch)) {
    visit(0U);
  } else if (terminator.is(Op::OpBranchConditional)) {
    visit(1U);
    visit(2U);
  } else if (terminator.is(Op::OpSwitch)) {
    const uint32_t step = caseWords(module, terminator) + 1;
    for (uint32_t index = 1; index < terminator.size(); index += step)
      visit(index);
  }
}

/// Whether `inst` does more than give its result, so that it must stay even if that is unused.
bool hasSideEffects(const Module& module, const Inst& inst);

} // namespace weave::ir
