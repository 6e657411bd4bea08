/// What the passes know of the interface to the application, and what they have changed in it.
#pragma once

#include "host/declared_types.h"
#include "host/origin.h"
#include "host/slot_demands.h"

namespace weave::host {

struct HostChanges {
  // These five are settled before any lowering, from all entry points, so that they do not depend on what is kept.
  BindingPlan plan;
  StagePlan stages;
  PartnerUses comparedImages;
  PartnerUses samplingSamplers;
  DeclaredTypes types;
  /// Only the reflection needs `types`.
  bool wantsTypes = false;

  /// What the inputs declared before the passes that the flags name, which may remove bindings.
  SlotDemands inputDemands;
  /// Before those passes, no entry point had two resources at one slot.
  bool inputsLackAliases = false;
  /// The module is made of several, so no stage has a partner that is out of view.
  bool isLinked = false;
  /// For each SpecId that linking has given out, the one that the constant had, and the file name of its input.
  std::map<uint32_t, std::pair<uint32_t, std::string>> originalSpecIds;

  /// Where each new or changed binding comes from. If a slot has several, the last counts. Each `from` is a slot after
  /// the moves of the plan.
  std::vector<Origin> bindings;
  /// The vertex shaders that are right for every topology but points, since they set a PointSize.
  std::set<EntryKey> sizedPoints;
  /// One line each, for the comment at the top of the WGSL. They may hold any text of the module's.
  std::vector<std::string> notes;

  /// Null if nothing has changed for the binding at `slot`.
  const Origin* originAt(target::BindingSlot slot) const;
  /// The slot that the binding at `slot` was made from, after the moves of the plan.
  target::BindingSlot sourceOf(target::BindingSlot slot) const;
  /// What `--binding-type` says of the binding of that class at `slot`.
  std::optional<target::BindingType> fixedType(const target::WgslOptions& options, target::BindingSlot slot,
                                               target::BindingClass bindingClass) const;

  bool operator==(const HostChanges&) const = default;
};

} // namespace weave::host
