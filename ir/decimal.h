#pragma once

#include <bit>
#include <charconv>
#include <cstdint>
#include <cstring>

namespace weave::ir {

constexpr size_t kMaxDecimalDigits = 10;

/// Writes `number` at `out`, and returns its end. It may overwrite all of `kMaxDecimalDigits` bytes.
///
/// Much of our text is ids. Their lengths vary, so `std::to_chars` mispredicts its branches. This divides the two
/// halves, the four pairs and the eight digits side by side in one word.
inline char* writeDecimal(char* out, uint32_t number) {
  static_assert(std::endian::native == std::endian::little);
  if (number >= 100'000'000)
    return std::to_chars(out, out + kMaxDecimalDigits, number).ptr;
  const uint64_t halves = number / 10'000 | uint64_t{number % 10'000} << 32;
  const uint64_t hundreds = (halves * 10'486 >> 20) & 0x0000007f0000007f;
  const uint64_t pairs = hundreds | (halves - hundreds * 100) << 16;
  const uint64_t tens = (pairs * 103 >> 10) & 0x000f000f000f000f;
  const uint64_t digits = tens | (pairs - tens * 10) << 8;
  const int zeros = std::countr_zero(digits | uint64_t{1} << 56) / 8;
  const uint64_t text = (digits | 0x3030303030303030) >> (8 * zeros);
  std::memcpy(out, &text, sizeof(text));
  return out + sizeof(text) - zeros;
}

} // namespace weave::ir
