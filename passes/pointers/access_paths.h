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
enum class AccessPath : uint32_t { Null };

/// The table behind the `AccessPath` handles.
class AccessPaths {
public:
  /// A step into an array, a matrix or a vector. Any other step is the number of a member.
  static constexpr uint32_t kElement = UINT32_MAX;
  using Steps = llvm::SmallVector<uint32_t, 8>;

  explicit AccessPaths(const ir::Module& module) : module_(module), nodes_(1) {}

  /// `value` is a variable, a parameter, or a reference that comes from nowhere that we can follow.
  AccessPath root(ir::Id value);
  /// `path`, extended by one step. None if the type of `path` has no such part. Every part of null is null.
  std::optional<AccessPath> step(AccessPath path, uint32_t step);
  /// `path`, extended by one step for each index of an access chain.
  std::optional<AccessPath> chain(AccessPath path, ir::Words indices);

  ir::Id rootOf(AccessPath path) const { return node(path).root; }
  Steps stepsOf(AccessPath path) const;
  /// How many of the steps are `kElement`.
  uint32_t indexCount(AccessPath path) const { return node(path).indexCount; }
  /// The type that `path` is an element of, or 0.
  ir::Id containerOf(AccessPath path) const { return node(path).step == kElement ? node(node(path).parent).type : 0; }
  bool isReadOnly(AccessPath path) const;

  /// A pointer to `path`, with the last of `indices` for its elements.
  ir::Id pointTo(ir::Builder& b, AccessPath path, ir::Words indices) const;

private:
  struct Node {
    ir::Id root = 0;
    AccessPath parent = AccessPath::Null;
    uint32_t step = 0;
    ir::Id type = 0;
    uint32_t indexCount = 0;
  };

  const Node& node(AccessPath path) const { return nodes_[ir::word(path)]; }
  /// A root is keyed as the step from null that is its id.
  AccessPath intern(const Node& node, uint32_t key);

  const ir::Module& module_;
  std::vector<Node> nodes_;
  llvm::DenseMap<std::pair<uint32_t, uint32_t>, AccessPath> index_;
};

} // namespace weave::passes
