/// What the translation changed in the interface to the application.
#pragma once

#include "host/origin.h"

namespace weave::host {

/// The slots that are set aside before any pass can remove a binding, so that they do not depend on what is kept.
struct BindingPlan {
  std::optional<target::BindingSlot> pushConstants;
  std::optional<target::BindingSlot> drawParameters;
  /// Sorted by `from`.
  std::vector<target::SlotMove> samplers;
  /// Those of `samplers` that also apply to a sampler with a variable of its own. Sorted.
  std::vector<target::BindingSlot> movedSamplers;
  /// For each group, the highest binding that is in use or set aside. Sorted.
  std::vector<target::BindingSlot> highest;

  bool operator==(const BindingPlan&) const = default;
};

struct BindingChange {
  using Kind = OriginKind;
};

struct HostChanges {
  std::optional<BindingPlan> plan;
  std::vector<Origin> bindings;
  /// One line each, for the comment at the top of the WGSL. They may hold any text of the module's.
  std::vector<std::string> notes;

  bool operator==(const HostChanges&) const = default;
};

} // namespace weave::host
