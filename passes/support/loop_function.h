#pragma once

#include "ir/builder.h"

#include <llvm/ADT/SmallVector.h>

namespace weave::passes {

/// A new function that is one loop. With its loop in a function, a rewrite leaves the caller's blocks as they are.
///
///   entry -> header -> body -> latch -> header
///                      body, or header -> exit
///
/// The caller fills and terminates every block but `entry`, which already branches to `header`.
struct LoopFunction {
  /// It has one parameter for each of `arguments`, of the same type.
  LoopFunction(ir::Module& module, std::string_view name, ir::Id resultType, ir::Words arguments, ir::Loc loc);

  /// Appends to one of the blocks.
  ir::Builder in(ir::Block& block) const { return ir::Builder::atEnd(module, block, loc); }

  ir::Module& module;
  ir::Loc loc;
  ir::Function& function;
  llvm::SmallVector<ir::Id, 4> parameters;
  ir::Block& entry;
  ir::Block& header;
  ir::Block& body;
  ir::Block& latch;
  ir::Block& exit;
};

ir::Id callFunction(ir::Builder& b, ir::Id function, ir::Words arguments);

} // namespace weave::passes
