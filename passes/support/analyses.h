#pragma once

#include "ir/analysis/features.h"
#include "passes/control/control_summary.h"

namespace weave::passes {

/// The cached analyses that a pass leaves usable. A usable one may be out of date, but only so that it asks for more
/// passes than a fresh one would, never for fewer. `--check-recipe` tests each claim.
struct PreservedAnalyses {
  /// `ControlSummary`.
  bool controlFlow = false;
  /// `ir::Features`.
  bool features = false;
  /// The pass leaves no function or variable unused, only values and types, which the WGSL writer skips.
  bool liveness = false;
};

/// The analyses that tell which passes have nothing to do. Each is computed when it is first asked for.
class AnalysisCache {
public:
  explicit AnalysisCache(const ir::Module& module) : module_(module) {}

  const ir::Features& features() const { return features_ ? *features_ : features_.emplace(module_); }
  const ControlSummary& control() const { return control_ ? *control_ : control_.emplace(module_); }

  bool mayHaveDeadCode() const { return mayHaveDeadCode_; }
  void markAllLive() { mayHaveDeadCode_ = false; }

  /// Call after a pass has changed the module.
  void invalidate(PreservedAnalyses preserved = {}) {
    if (!preserved.features)
      features_.reset();
    if (!preserved.controlFlow)
      control_.reset();
    mayHaveDeadCode_ |= !preserved.liveness;
  }

private:
  const ir::Module& module_;
  mutable std::optional<ir::Features> features_;
  mutable std::optional<ControlSummary> control_;
  bool mayHaveDeadCode_ = true;
};

} // namespace weave::passes
