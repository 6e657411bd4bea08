#pragma once

#include "ir/analysis/variable_uses.h"

namespace weave::passes::optimize {

/// A snapshot of how each entry point uses its resources. WebGPU derives layouts from that, so it must not depend on
/// which code turns out never to run.
class ResourceUses {
public:
  explicit ResourceUses(ir::Module& module);

  /// Removes dead code, and then gives each entry point a kept use for whatever it has lost since the snapshot.
  llvm::Error restore();

private:
  struct Shader {
    ir::Function* function;
    /// Only their variables and the kinds of use are still valid later.
    llvm::SmallVector<ir::VariableUse, 8> uses;
    llvm::SmallVector<ir::Loc, 8> locations;
  };

  ir::Module& module_;
  std::vector<Shader> shaders_;
  std::vector<ir::Id> variables_;
};

} // namespace weave::passes::optimize
