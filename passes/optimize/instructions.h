/// What the optimizer may assume of an instruction.
#pragma once

#include "ir/module.h"

namespace weave::passes::optimize {

/// Whether the result depends on the operands alone: not on memory, on an image or on other invocations.
bool isPure(const ir::Module& module, const ir::Inst& inst);

/// The variable that `inst` loads from, if nothing can change that while the shader runs. Otherwise null.
const ir::Inst* constantSource(const ir::Module& module, const ir::Inst& inst);

/// Whether a decoration says more of the result than its instruction does.
bool isDecorated(const ir::Module& module, const ir::Inst& inst);

/// The result of an operation on integer or bool scalars, if all of `operands` are constants. Otherwise 0.
ir::Id foldConstants(ir::Module& module, ir::Op op, ir::Id type, ir::Words operands);

/// Like `foldConstants`, for vectors of integers or bools.
ir::Id foldVectors(ir::Module& module, ir::Op op, ir::Id type, ir::Words operands);

/// How many scalars a value of `type` has. None if that is more than `limit`, or if it holds anything else.
std::optional<uint32_t> countScalars(const ir::Module& module, ir::Id type, uint32_t limit);

inline bool isUndef(const ir::Module& module, ir::Id value) { return module.def(value).is(ir::Op::OpUndef); }

inline bool isLoopHeader(const ir::Block& block) { return block.merge() && block.merge()->is(ir::Op::OpLoopMerge); }

/// `visit` may erase or move the phi that it is given.
template <class Visit>
void forEachPhi(const ir::Block& block, Visit&& visit) {
  for (ir::Inst* phi = block.first(); phi->is(ir::Op::OpPhi);)
    visit(*std::exchange(phi, phi->next()));
}

/// What `phi` gives when control comes from the block `source`, or 0.
ir::Id incomingValue(const ir::Inst& phi, ir::Id source);

} // namespace weave::passes::optimize
