#pragma once

#include "wgsl/writer.h"

#include <llvm/ADT/SmallVector.h>

namespace weave::wgsl {

/// A stretch of output, with the locations that its parts come from.
struct Text {
  llvm::SmallVector<char, 0> characters;
  std::vector<Mapping> mappings;
  uint32_t indentation = 0;
  /// The offset at which an operator's expression would need parentheses.
  size_t primaryAt = SIZE_MAX;
  /// The location of what is being printed.
  ir::Loc loc = ir::Loc::None;

  void append(const Text& other) {
    for (Mapping mapping : other.mappings) {
      mapping.offset += characters.size();
      mappings.push_back(mapping);
    }
    characters.append(other.characters);
  }
};

} // namespace weave::wgsl
