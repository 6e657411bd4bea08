#pragma once

#include "ir/module.h"

#include <llvm/ADT/DenseMap.h>

#include <array>

namespace weave::ir {

/// The constant that is decorated BuiltIn WorkgroupSize, or 0.
Id workgroupSizeConstant(const Module& module);

struct Extent {
  /// The scalar constant that gives it, or 0 for a literal.
  Id id = 0;
  /// What it is when nothing is specialized. 0 if the module does not say.
  uint32_t value = 0;
};

/// A snapshot of the workgroup size of each entry point: the built-in, or else LocalSizeId or LocalSize.
class WorkgroupSizes {
public:
  explicit WorkgroupSizes(const Module& module);

  std::array<Extent, 3> of(Id function) const;

private:
  const Module& module_;
  Id builtIn_;
  llvm::SmallDenseMap<Id, const Inst*> modes_;
};

} // namespace weave::ir
