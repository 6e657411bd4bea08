#pragma once

#include "passes/control/constructs.h"

namespace weave::passes {

/// The worst that any function's control flow has. It tells a recipe which control passes have nothing to do.
struct ControlSummary {
  explicit ControlSummary(const ir::Module& module);

  /// Whether it asks for every pass that `other` asks for.
  bool covers(const ControlSummary& other) const {
    return shape >= other.shape && (nestsTooDeeply || !other.nestsTooDeeply) &&
           (hasTooManyExits || !other.hasTooManyExits);
  }

  control::Shape shape = control::Shape::Plain;
  /// By `kNestingLimit` and `kExitLimit`. Both leave out the functions that are not valid.
  bool nestsTooDeeply = false;
  bool hasTooManyExits = false;
};

} // namespace weave::passes
