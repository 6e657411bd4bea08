#pragma once

#include "ir/module.h"

namespace weave::ir {

/// Where the parts of a module are in the one that it was added to.
struct Appended {
  /// What was added to each of its ids, except those of imports.
  Id offset = 0;
  /// For each `FileId` that it had, the one that the file has now.
  std::vector<FileId> files;
};

/// Adds a copy of all that `module` has to `into`, with its locations. Capabilities, extensions, imports and source
/// files that both have become one, and equal types are left for `mergeDuplicateTypes`. `module` has no decoration
/// groups.
Appended appendModule(const Module& module, Module& into);

} // namespace weave::ir
