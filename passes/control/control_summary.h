#pragma once

#include "ir/analysis/constructs.h"

namespace weave::passes {

/// The worst that any function's control flow has. It tells a recipe which control passes have nothing to do.
struct ControlSummary {
  explicit ControlSummary(const ir::Module& module);

  ir::Structuredness structuredness = ir::Structuredness::Plain;
  /// Whether a function passes `kNestingLimit`, and whether one passes `kExitLimit`. Functions that are not validly
  /// structured do not count.
  bool nestsTooDeeply = false;
  bool hasTooManyExits = false;
};

} // namespace weave::passes
