/// A reference as numbers. Beside the list of its targets, which is known before the shader runs, they say all there is
/// to know about it, and they can go wherever a pointer cannot: through phis, selects, variables and calls.
#pragma once

#include "ir/builder.h"
#include "passes/pointers/pointer_flow.h"

namespace weave::passes {

using Ids = llvm::SmallVector<ir::Id, 4>;

struct Coordinates {
  Targets targets;
  /// The position among `targets`, as a `u32`. 0 if there are fewer than two.
  ir::Id tag = 0;
  /// Integers of any type. A target with fewer elements on its way than there are indices takes the last ones.
  Ids indices;
};

/// How many `u32`s it takes to encode a reference with these targets.
uint32_t encodedSize(const AccessPaths& paths, Targets targets);

/// The tag and the indices as `u32`s, for a reference with the targets `wider`, which include those of `from`.
Ids encode(ir::Builder& b, const AccessPaths& paths, const Coordinates& from, Targets wider);
Coordinates decode(Targets targets, ir::Words encoded);

/// Whether the reference has the target at `position`.
ir::Id hasTarget(ir::Builder& b, const Coordinates& reference, uint32_t position);

/// What OpPtrEqual gives.
ir::Id areEqual(ir::Builder& b, const AccessPaths& paths, const Coordinates& left, const Coordinates& right);

/// What OpPtrDiff gives, as a `type`.
ir::Id distance(ir::Builder& b, ir::Id type, const Coordinates& left, const Coordinates& right);

/// Moves the reference by the signed number of elements `count`.
void advance(ir::Builder& b, Coordinates& reference, ir::Id count);

} // namespace weave::passes
