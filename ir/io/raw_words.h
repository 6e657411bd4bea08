/// Looking at a binary without reading it into a module.
#pragma once

#include "ir/spirv.h"

#include <string_view>

namespace weave::ir {

constexpr size_t kHeaderWords = 5;

/// Calls `visit(op, words)` with the words after each instruction's first, up to the first instruction that is not
/// whole.
template <class Visit>
void forEachRawInst(Words binary, Visit&& visit) {
  for (size_t at = kHeaderWords; at < binary.size();) {
    const size_t length = binary[at] >> 16;
    if (length == 0 || length > binary.size() - at)
      return;
    visit(static_cast<Op>(binary[at] & 0xffff), binary.slice(at + 1, length - 1));
    at += length;
  }
}

/// The literal string that starts at `words[index]`.
inline std::string_view rawString(Words words, size_t index) {
  if (index >= words.size())
    return {};
  const std::string_view bytes(reinterpret_cast<const char*>(words.data() + index), (words.size() - index) * 4);
  return bytes.substr(0, bytes.find('\0'));
}

} // namespace weave::ir
