/// Which operations an OpSpecConstantOp may hold, and where their results must stay constants.
#pragma once

#include "ir/module.h"

#include <llvm/ADT/DenseSet.h>

namespace weave::passes {

/// Whether `inst` is an OpSpecConstantOp or an OpSpecConstantComposite that an ordinary instruction can compute.
bool isComputable(const ir::Inst& inst);

/// Whether operand `index` of `inst`, an instruction in a function, must be a constant.
bool needsConstant(const ir::Module& module, const ir::Inst& inst, uint32_t index);

/// The specialization constants among `root` and all that it is computed from, operands first. It leaves out those in
/// `seen`, and adds the rest to it.
std::vector<ir::Inst*> specDependencies(const ir::Module& module, ir::Id root, llvm::DenseSet<ir::Id>& seen);

/// The specialization constants that an instruction, a global or an execution mode has as an operand.
llvm::DenseSet<ir::Id> usedSpecConstants(const ir::Module& module);

/// A new OpSpecConstantOp just before the global `before`, with its location.
ir::Id insertSpecOp(ir::Module& module, ir::Inst& before, ir::Op op, ir::Id type, ir::Words operands);

/// Makes the global `inst` an OpSpecConstantOp.
void rewriteAsSpecOp(ir::Module& module, ir::Inst& inst, ir::Op op, ir::Words operands);

} // namespace weave::passes
