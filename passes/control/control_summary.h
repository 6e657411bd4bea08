#pragma once

#include "ir/analysis/constructs.h"

namespace weave::passes {

/// The worst that any function's control flow has. It tells a recipe which control passes have nothing to do.
struct ControlSummary {
  explicit ControlSummary(const ir::Module& module);

  ir::Structuredness structuredness = ir::Structuredness::Plain;
  /// By `kNestingLimit` and `kExitLimit`. Both leave out the functions that are not valid.
  bool nestsTooDeeply = false;
  bool hasTooManyExits = false;
};

} // namespace weave::passes
