#pragma once

#include "ir/module.h"

#include <llvm/ADT/DenseMap.h>

namespace weave::wgsl {

/// What several parts of the writer need to know about the globals.
struct Globals {
  explicit Globals(const ir::Module& module) {
    for (const ir::Inst& inst : module.globals) {
      if (inst.is(ir::Op::OpVariable))
        variables.push_back(&inst);
      else if (ir::isBetween(inst.op, ir::Op::OpSpecConstantTrue, ir::Op::OpSpecConstant))
        specConstants.push_back(&inst);
    }
  }

  /// The variables and the scalar specialization constants, in module order.
  llvm::SmallVector<const ir::Inst*, 32> variables;
  llvm::SmallVector<const ir::Inst*, 4> specConstants;
  /// What `isConstExpression` has found out about composite constants.
  llvm::DenseMap<ir::Id, bool> constExpressions;
  /// What `printLateInitializers` sets, once it has looked.
  std::optional<std::vector<const ir::Inst*>> lateVariables;
};

} // namespace weave::wgsl
