#pragma once

#include "ir/analysis/entry_points.h"

#include <llvm/ADT/SetVector.h>

#include <vector>

namespace weave::passes {

/// The functions of the entry points of one stage, each once.
inline std::vector<ir::Function*> entryFunctions(const ir::Module& module, spv::ExecutionModel model) {
  llvm::SetVector<ir::Function*> functions;
  for (ir::Inst& inst : module.entryPoints)
    if (const ir::EntryPoint entry{inst}; entry.model() == model)
      functions.insert(&module.function(entry.function()));
  return {functions.begin(), functions.end()};
}

} // namespace weave::passes
