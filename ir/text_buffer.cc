#include "ir/text_buffer.h"

#include <algorithm>

namespace weave::ir {

void TextBuffer::grow(size_t count) {
  const size_t capacity = std::max(size() + count + 1, 2 * size());
  auto larger = std::make_unique_for_overwrite<char[]>(capacity);
  end_ = copy(larger.get(), view());
  limit_ = larger.get() + capacity;
  storage_ = std::move(larger);
}

} // namespace weave::ir
