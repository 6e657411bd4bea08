/// The base 64 variable-length numbers of source maps (ECMA-426).
#pragma once

#include <cstdint>
#include <optional>
#include <string_view>

namespace weave::report {

constexpr std::string_view kBase64Digits = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";
/// Enough for the difference of two 32-bit numbers.
constexpr size_t kMaxVlqDigits = 7;

/// Returns the end of what it wrote.
inline char* writeVlq(char* out, int64_t value) {
  uint64_t rest = value < 0 ? (static_cast<uint64_t>(-value) << 1) | 1 : static_cast<uint64_t>(value) << 1;
  for (; rest >= 32; rest >>= 5)
    *out++ = kBase64Digits[32 | (rest & 31)];
  *out++ = kBase64Digits[rest];
  return out;
}

/// Removes one number from the start of `text`. None if it is malformed or too long.
inline std::optional<int64_t> takeVlq(std::string_view& text) {
  int64_t value = 0;
  for (size_t count = 0; count < kMaxVlqDigits && !text.empty(); ++count) {
    const size_t digit = kBase64Digits.find(text.front());
    if (digit == std::string_view::npos)
      break;
    text.remove_prefix(1);
    value |= static_cast<int64_t>(digit & 31) << (5 * count);
    if (digit < 32)
      return value & 1 ? -(value >> 1) : value >> 1;
  }
  return std::nullopt;
}

} // namespace weave::report
