/// The operations on values that `lowerExtensions` spells out.
#pragma once

#include "ir/analysis/features.h"
#include "passes/support/emitter.h"

namespace weave::passes {

/// Replaces `inst`, at which `e` stands, if it is one of them and has as many numbers as operands as it should.
void lowerVendorOperation(Emitter& e, ir::Inst& inst);

bool hasVendorOperations(const ir::Features& features);

/// Declares what `op` needs, if it is a non-uniform group operation.
void requireGroupOperation(ir::Module& module, ir::Op op);

} // namespace weave::passes
