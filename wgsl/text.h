#pragma once

#include "ir/text_buffer.h"
#include "wgsl/writer.h"

namespace weave::wgsl {

/// A stretch of output, with the locations that its parts come from.
struct Text : ir::TextBuffer {
  llvm::SmallVector<Mapping, 0> mappings;
  uint32_t indentation = 0;
  /// The offset at which an operator's expression would need parentheses.
  size_t primaryAt = SIZE_MAX;
  /// The location of what is being printed.
  ir::Loc loc = ir::Loc::None;

  void appendMapped(const Text& other) {
    for (Mapping mapping : other.mappings) {
      mapping.offset += size();
      mappings.push_back(mapping);
    }
    append(other.view());
  }
};

} // namespace weave::wgsl
