#pragma once

#include "ir/module.h"

#include <llvm/ADT/DenseMap.h>
#include <llvm/ADT/SmallVector.h>

namespace weave::ir {
class Builder;
} // namespace weave::ir

namespace weave::passes {

/// What is known of a pointer before the shader runs: its variable and the members on the way, but none of its indices.
/// So `buffer.items[_].mass` is one place. A handle has the place that it was loaded from.
enum class Place : uint32_t { Null };

/// The table behind the `Place` handles.
class Places {
public:
  /// A step into an array, a matrix or a vector. Any other step is the number of a member.
  static constexpr uint32_t kElement = UINT32_MAX;
  using Steps = llvm::SmallVector<uint32_t, 8>;

  explicit Places(const ir::Module& module) : module_(module), nodes_(1) {}

  /// `value` is a variable, a parameter, or a reference that comes from nowhere that we can follow.
  Place root(ir::Id value);
  /// None if the type of `place` has no such part. Every part of null is null.
  std::optional<Place> step(Place place, uint32_t step);
  /// The same for the indices of an access chain.
  std::optional<Place> chain(Place place, ir::Words indices);

  ir::Id rootOf(Place place) const { return node(place).root; }
  Steps stepsOf(Place place) const;
  /// How many of the steps are `kElement`.
  uint32_t indexCount(Place place) const { return node(place).indexCount; }
  /// The type that `place` is an element of, or 0.
  ir::Id containerOf(Place place) const { return node(place).step == kElement ? node(node(place).parent).type : 0; }
  bool isReadOnly(Place place) const;

  /// A pointer to `place`, with the last of `indices` for its elements.
  ir::Id pointTo(ir::Builder& b, Place place, ir::Words indices) const;

private:
  struct Node {
    ir::Id root = 0;
    Place parent = Place::Null;
    uint32_t step = 0;
    ir::Id type = 0;
    uint32_t indexCount = 0;
  };

  const Node& node(Place place) const { return nodes_[ir::word(place)]; }
  /// A root is keyed as the step from null that is its id.
  Place intern(const Node& node, uint32_t key);

  const ir::Module& module_;
  std::vector<Node> nodes_;
  llvm::DenseMap<std::pair<uint32_t, uint32_t>, Place> index_;
};

} // namespace weave::passes
