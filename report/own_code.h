#pragma once

#include "report/sources.h"

#include <llvm/ADT/DenseMap.h>

namespace weave::report {

/// Finds the way from a location in a library to one in the user's own crate. Each answer is `Loc::None` if there is
/// none. It is valid until the module changes.
class OwnCode {
public:
  OwnCode(const ir::Module& module, const Sources& sources) : module_(module), sources_(sources) {}

  /// The innermost of the frames of `loc` that is the user's.
  ir::Loc frame(ir::Loc loc);
  /// A guess: the user's code that comes last before `loc` in `function`, or else first after it, or else `caller`.
  ir::Loc near(ir::Id function, ir::Loc loc);
  /// A guess: the user's code near the first call that leads to `function`.
  ir::Loc caller(ir::Id function);

private:
  void survey();

  const ir::Module& module_;
  const Sources& sources_;
  llvm::DenseMap<uint32_t, ir::Loc> frames_;
  bool surveyed_ = false;
  llvm::DenseMap<std::pair<ir::Id, uint32_t>, ir::Loc> near_;
  llvm::DenseMap<ir::Id, ir::Loc> callers_;
};

} // namespace weave::report
