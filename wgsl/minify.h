#pragma once

#include "wgsl/writer.h"

#include <llvm/ADT/StringSet.h>

namespace weave::wgsl {

/// Takes the comments and the white space out of the writer's text, and renames all that it declares, except struct
/// members and the names in `kept`. The mappings move with their tokens.
///
/// Each function starts a line, and only the first line holds none, since a source map finds functions by line.
void minify(Output& output, const llvm::StringSet<>& kept);

/// Hands out the shortest names that WGSL leaves free, in order: `a` to `z`, then `aa`, `ba` and so on.
class ShortNames {
public:
  /// Names start with `first`, which is 'a' or 'A', or with a later letter of that case.
  explicit ShortNames(char first, const llvm::StringSet<>* taken = nullptr) : first_(first), taken_(taken) {}

  /// Valid until the next call.
  const std::string& operator[](size_t index);

private:
  char first_;
  const llvm::StringSet<>* taken_;
  std::vector<std::string> names_;
  size_t tried_ = 0;
};

} // namespace weave::wgsl
