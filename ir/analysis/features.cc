#include "ir/analysis/features.h"

namespace weave::ir {
namespace {

template <size_t N>
inline void set(std::bitset<N>& bits, uint32_t value) {
  bits[value % N] = true;
}

} // namespace

inline void Features::mark(Op op) {
  if (word(op) < kCoreOpcodes)
    coreOps_[word(op)] = true;
  else
    set(ops_, word(op));
}

Features::Features(const Module& module) {
  for (const Inst& inst : module.annotations)
    set(decorations_, inst[inst.is(Op::OpMemberDecorate) || inst.is(Op::OpMemberDecorateString) ? 2 : 1]);
  for (const Inst& inst : module.globals) {
    mark(inst.op);
    if (inst.is(Op::OpTypePointer))
      set(storages_, inst[0]);
    else if (inst.is(Op::OpTypeInt))
      intWidths_ |= inst[0];
    else if (inst.is(Op::OpTypeFloat))
      floatWidths_ |= inst[0];
  }
  module.forEachBodyInst([&](const Inst& inst) {
    mark(inst.op);
    if (!inst.is(Op::OpExtInst))
      return;
    const ExtSet extSet = module.extSet(inst);
    set(sets_, word(extSet));
    if (extSet == ExtSet::Glsl)
      set(glsl_, inst[1]);
  });
}

bool Features::hasBetween(Op first, Op last) const {
  for (uint32_t op = word(first); op <= word(last); ++op)
    if (has(static_cast<Op>(op)))
      return true;
  return false;
}

} // namespace weave::ir
