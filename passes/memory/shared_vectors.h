/// WGSL lets a store to one component of a vector touch the whole vector, so two invocations that store to different
/// components race, where in SPIR-V they do not. Such a vector has to be an array.
#pragma once

#include "ir/module.h"
#include "passes/memory/pointer_paths.h"

#include <vector>

namespace weave::passes {

/// The pointers of the stores to part of a vector in `storage` (StorageBuffer or Workgroup) that another invocation may
/// also store to. A column of a row-major matrix is such a part. An element that the invocation's own id picks is not
/// shared.
std::vector<PointerPath> findSharedComponentStores(const ir::Module& module, spv::StorageClass storage);

} // namespace weave::passes
