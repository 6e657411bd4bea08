/// The accesses to memory that other invocations can write: storage buffers, storage images and workgroup variables.
#pragma once

#include "ir/module.h"
#include "target/options.h"

#include <llvm/ADT/SmallVector.h>

#include <vector>

namespace weave::passes {

/// The memory that an access may reach.
struct Place {
  /// `kAny` and `kOwn` stand for an index that is known only at run time. `kOwn` is one that `IndexOrigins::isOwn`
  /// accepts.
  static constexpr uint64_t kAny = UINT64_MAX;
  static constexpr uint64_t kOwn = UINT64_MAX - 1;

  ir::Id variable = 0;
  /// The first variable that has the same binding.
  ir::Id binding = 0;
  llvm::SmallVector<uint64_t, 4> path;

  /// Whether this place in one invocation and `other` in another may overlap.
  bool overlaps(const Place& other) const;

  bool operator==(const Place& other) const { return variable == other.variable && path == other.path; }
  bool operator<(const Place& other) const {
    return variable != other.variable ? variable < other.variable : path < other.path;
  }
};

struct SharedAccess {
  ir::Inst* inst = nullptr;
  Place place;
  /// The ids behind `place.path`. For an image, the coordinate.
  llvm::SmallVector<ir::Id, 4> indices;
  /// What the pointer points to. 0 for an image.
  ir::Id type = 0;
  bool inWorkgroup = false;
  bool reads = false;
  bool writes = false;
  bool isVolatile = false;
  /// It is to be seen beyond the workgroup.
  bool isCoherent = false;
  /// Its address does not change in a loop.
  bool isInvariant = false;
  /// If it reaches only some components of a vector in memory, how many of `indices` lead to that vector.
  std::optional<uint32_t> vectorDepth;
};

/// In module order. Pointers must be access chains and copies, and images be loaded from globals.
std::vector<SharedAccess> findSharedAccesses(const ir::Module& module);

} // namespace weave::passes
