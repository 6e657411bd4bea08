#pragma once

#include "report/sources.h"

#include <llvm/ADT/DenseMap.h>

#include <optional>

namespace weave::report {

/// Finds the way from a location in a library to one in the user's own crate. Each answer is `Loc::None` if there is
/// none. It is valid until the module changes.
class OwnCode {
public:
  OwnCode(const ir::Module& module, const Sources& sources) : module_(module), sources_(sources) {}

  /// The innermost of the frames of `loc` that is the user's.
  ir::Loc frame(ir::Loc loc);
  /// The user's own call that leads to `function`, if that lies wholly in a library. Of several, the first.
  ir::Loc call(ir::Id function);
  /// A guess: the user's code near the first call that leads to `function`.
  ir::Loc caller(ir::Id function);

private:
  /// For each function, the user's location that leads to it.
  using Callers = llvm::DenseMap<ir::Id, ir::Loc>;

  Callers findCallers(bool guessing);

  const ir::Module& module_;
  const Sources& sources_;
  llvm::DenseMap<uint32_t, ir::Loc> frames_;
  std::optional<Callers> calls_;
  std::optional<Callers> guessedCalls_;
};

} // namespace weave::report
