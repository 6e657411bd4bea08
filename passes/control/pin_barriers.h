#pragma once

#include "passes/control/tree/tree.h"
#include "passes/control/trips/trip_counts.h"
#include "passes/control/uniformity.h"
#include "passes/control/workgroup_vote.h"

namespace weave::passes::control {

/// What the functions of a module share while their barriers are pinned.
struct Synchronization {
  /// The functions that have a barrier, or call one that has.
  llvm::DenseSet<ir::Id> functions;
  /// The function that votes, once a loop needs it.
  ir::Id vote = 0;

  bool isSynchronizing(const ir::Inst& inst) const;
};

/// Takes each synchronizing instruction in a divergent block out of the divergent constructs around it, and pins it.
/// An invocation that would have gone past it, or returned, comes by it all the same.
///
/// A call that is pinned gets one more argument, which says whether the invocation really makes the call.
void pinBarriers(Tree& tree, const Divergence& divergence, TripCounts& trips, Synchronization& synchronization);

} // namespace weave::passes::control
