#pragma once

#include "passes/pointers/coordinates.h"

namespace weave::passes {

/// Keeps coordinates in place of the references that a function's variables hold: each cell becomes one Function
/// variable for the tag and one for each index, with the same arrays around them.
class Cells {
public:
  Cells(const AccessPaths& paths, const PointerFlow& flow) : paths_(paths), flow_(flow) {}

  /// The reference that `pointer` points to, encoded for `targets`.
  Ids load(ir::Builder& b, const Coordinates& pointer, Targets targets);
  void store(ir::Builder& b, const Coordinates& pointer, const Coordinates& value);

private:
  /// A pointer to each number of the cell at `position` among the targets. If `isChosen` is not 0 and is false, the
  /// indices belong to another cell, so the first element stands in.
  Ids pointersTo(ir::Builder& b, const Coordinates& pointer, uint32_t position, ir::Id isChosen);

  const AccessPaths& paths_;
  const PointerFlow& flow_;
  llvm::DenseMap<ir::Id, Ids> variables_;
};

} // namespace weave::passes
