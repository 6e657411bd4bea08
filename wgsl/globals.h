#pragma once

#include "ir/debug/frames.h"
#include "ir/module.h"

#include <llvm/ADT/DenseMap.h>
#include <llvm/ADT/DenseSet.h>

namespace weave::wgsl {

/// What several parts of the writer need to know about the globals.
struct Globals {
  explicit Globals(const ir::Module& module) : frames(module) {
    for (const ir::Inst& inst : module.globals) {
      if (inst.is(ir::Op::OpVariable))
        variables.push_back(&inst);
      else if (ir::isBetween(inst.op, ir::Op::OpSpecConstantTrue, ir::Op::OpSpecConstant))
        specConstants.push_back(&inst);
    }
  }

  /// For reading the sources.
  ir::Frames frames;
  /// The variables and the scalar specialization constants, in module order.
  llvm::SmallVector<const ir::Inst*, 32> variables;
  llvm::SmallVector<const ir::Inst*, 4> specConstants;
  /// What `isConstExpression` has found out about composite constants.
  llvm::DenseMap<ir::Id, bool> constExpressions;
  /// The composite constants that have a declaration, numbered from 1.
  llvm::DenseMap<ir::Id, uint32_t> compositeNumbers;
  /// See `findUnwrappedBuffers`.
  llvm::SmallDenseSet<ir::Id, 8> unwrappedBuffers;
  /// What `printLateInitializers` sets, once it has looked.
  std::optional<std::vector<const ir::Inst*>> lateVariables;
};

} // namespace weave::wgsl
