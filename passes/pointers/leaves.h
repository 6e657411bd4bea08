#pragma once

#include "passes/support/pointer_types.h"

#include <llvm/ADT/DenseMap.h>
#include <llvm/ADT/SmallVector.h>

namespace weave::passes {

/// The leaves that `splitBundles` takes each type apart into.
class Leaves {
public:
  /// A value has a leaf for each element of an array. Memory keeps its arrays.
  enum class In : uint8_t { Value, Memory };

  explicit Leaves(ir::Module& module) : module_(module), types_(module) {}

  const PointerTypes& types() const { return types_; }
  /// Whether a value of `type` is replaced by its leaves.
  bool isSplit(ir::Id type) const { return types_.isBundle(type) || types_.pointsToReferences(type); }

  /// More than `ir::limits::kExpandedScalars` if there are too many, or if the number is not known.
  uint32_t count(ir::Id type, In in);
  /// The position of the first leaf of a bundle's member or element.
  uint32_t offset(ir::Id type, uint32_t index, In in);
  /// Appends the type of each leaf. `count` must be within the limit.
  void appendTypes(ir::Id type, In in, llvm::SmallVectorImpl<ir::Id>& out);

private:
  ir::Module& module_;
  PointerTypes types_;
  llvm::DenseMap<ir::Id, uint32_t> counts_[2];
};

} // namespace weave::passes
