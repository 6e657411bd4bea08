#include "passes/arithmetic/significant_bits.h"

#include "ir/constants.h"
#include "ir/types.h"

#include <llvm/ADT/BitVector.h>
#include <spirv/unified1/GLSL.std.450.h>

#include <algorithm>
#include <bit>
#include <deque>

namespace weave::passes {

using namespace ir;

/// Each value starts with no bits, and gains them until nothing changes.
SignificantBits::SignificantBits(const Module& module, const Uses& uses) : module_(module), bits_(module.bound(), 64) {
  const auto isWide = [&](const Inst& inst) {
    return inst.id && module.def(inst.type).is(Op::OpTypeInt) && bitWidth(module, inst.type) == 64;
  };
  std::deque<const Inst*> work;
  llvm::BitVector isQueued(module.bound());
  const auto enqueue = [&](const Inst& inst) {
    isQueued.set(inst.id);
    work.push_back(&inst);
  };
  for (const Inst& inst : module.globals)
    if (isWide(inst))
      bits_[inst.id] = static_cast<uint8_t>(compute(inst));
  for (const Function* function : module.functions)
    function->forEachInst([&](const Inst& inst) {
      if (!isWide(inst))
        return;
      bits_[inst.id] = 0;
      enqueue(inst);
    });

  for (; !work.empty(); work.pop_front()) {
    const Inst& inst = *work.front();
    isQueued.reset(inst.id);
    const uint32_t bits = std::min(compute(inst), 64U);
    if (bits <= bits_[inst.id])
      continue;
    bits_[inst.id] = static_cast<uint8_t>(bits);
    for (const Inst* user : uses.of(inst.id))
      if (isWide(*user) && !isQueued[user->id])
        enqueue(*user);
  }
}

uint32_t SignificantBits::compute(const Inst& inst) const {
  const auto shift = [&] { return static_cast<uint32_t>(constantValue(module_, inst[1]).value_or(0) % 64); };
  switch (inst.op) {
  case Op::OpConstantNull: return 0;
  case Op::OpConstant: return std::bit_width(literalBits(module_, inst));
  case Op::OpUConvert: return std::min(bitWidth(module_, module_.typeOf(inst[0])), of(inst[0]));
  case Op::OpCopyObject:
  case Op::OpBitcast:
  case Op::OpUDiv: return of(inst[0]);
  case Op::OpUMod:
  case Op::OpBitwiseAnd: return std::min(of(inst[0]), of(inst[1]));
  case Op::OpBitwiseOr:
  case Op::OpBitwiseXor: return std::max(of(inst[0]), of(inst[1]));
  case Op::OpSelect: return std::max(of(inst[1]), of(inst[2]));
  case Op::OpIAdd: return std::max(of(inst[0]), of(inst[1])) + 1;
  case Op::OpIMul: return of(inst[0]) + of(inst[1]);
  case Op::OpShiftRightLogical: return of(inst[0]) - std::min(of(inst[0]), shift());
  case Op::OpShiftLeftLogical: return constantValue(module_, inst[1]) ? of(inst[0]) + shift() : 64;
  case Op::OpExtInst:
    return module_.extSet(inst) == ExtSet::Glsl && inst[1] == GLSLstd450UMin ? std::min(of(inst[2]), of(inst[3])) : 64;
  case Op::OpPhi: {
    uint32_t bits = 0;
    for (uint32_t index = 0; index < inst.size(); index += 2)
      bits = std::max(bits, module_.def(inst[index]).is(Op::OpUndef) ? 0 : of(inst[index]));
    return bits;
  }
  default: return 64;
  }
}

} // namespace weave::passes
