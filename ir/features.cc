#include "ir/features.h"

namespace weave::ir {
namespace {

template <size_t N>
inline void mark(std::bitset<N>& bits, uint32_t value) {
  bits[value % N] = true;
}

} // namespace

Features::Features(const Module& module) {
  for (const Inst& inst : module.annotations)
    mark(decorations_, inst[inst.is(Op::OpMemberDecorate) || inst.is(Op::OpMemberDecorateString) ? 2 : 1]);
  for (const Inst& inst : module.globals) {
    mark(ops_, word(inst.op));
    if (inst.is(Op::OpTypePointer))
      mark(storages_, inst[0]);
    else if (inst.is(Op::OpTypeInt))
      intWidths_ |= inst[0];
    else if (inst.is(Op::OpTypeFloat))
      floatWidths_ |= inst[0];
  }
  module.forEachBodyInst([&](const Inst& inst) {
    mark(ops_, word(inst.op));
    if (!inst.is(Op::OpExtInst))
      return;
    const ExtSet set = module.extSet(inst);
    mark(sets_, word(set));
    if (set == ExtSet::Glsl)
      mark(glsl_, inst[1]);
  });
}

bool Features::hasBetween(Op first, Op last) const {
  for (uint32_t op = word(first); op <= word(last); ++op)
    if (has(static_cast<Op>(op)))
      return true;
  return false;
}

} // namespace weave::ir
