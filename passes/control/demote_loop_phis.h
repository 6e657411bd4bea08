#pragma once

#include "ir/analysis/constructs.h"

namespace weave::passes::control {

/// Gives each phi of `headers` one variable, which is read at each use and written as soon as the old value is dead.
/// Blocks and branches stay as they are, and a phi that no single variable can hold stays too.
///
/// Pinning barriers cuts a loop's body into guarded pieces. Left to `repairSsa`, a sum would pass through a variable
/// for each piece, and a driver would keep a register for each, since it cannot see that the guards agree.
///
///   loop { sum = phi(0, next); barrier; next = sum + x; barrier }   ->   sum = 0; loop { barrier; sum += x; barrier }
void demoteLoopPhis(ir::Module& module, const ir::Function& function, const ir::Constructs& constructs,
                    llvm::ArrayRef<const ir::Block*> headers);

} // namespace weave::passes::control
