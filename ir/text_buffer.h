#pragma once

#include <charconv>
#include <cstdint>
#include <cstring>
#include <memory>
#include <string_view>
#include <utility>

namespace weave::ir {

constexpr size_t kMaxDecimalDigits = 10;

/// Writes `number` at `out`, which has room for `kMaxDecimalDigits`, and returns its end.
inline char* writeDecimal(char* out, uint32_t number) {
  return std::to_chars(out, out + kMaxDecimalDigits, number).ptr;
}

/// Text that is written in many small pieces. Unlike a string, it lends its spare room, so that a piece can be written
/// in place and without a call.
class TextBuffer {
public:
  TextBuffer() = default;
  TextBuffer(TextBuffer&& other) noexcept { *this = std::move(other); }
  TextBuffer& operator=(TextBuffer&& other) noexcept {
    storage_ = std::move(other.storage_);
    end_ = std::exchange(other.end_, nullptr);
    limit_ = std::exchange(other.limit_, nullptr);
    return *this;
  }

  size_t size() const { return end_ - storage_.get(); }
  std::string_view view() const { return {storage_.get(), size()}; }

  /// The end of the text, where `count` characters may be written. `endAt` then adds those that count.
  char* room(size_t count) {
    if (count >= static_cast<size_t>(limit_ - end_)) [[unlikely]]
      grow(count);
    return end_;
  }
  void endAt(char* end) { end_ = end; }

  [[gnu::always_inline]] void append(std::string_view piece) { end_ = copy(room(piece.size()), piece); }

  /// Returns the end of the copy. Inlined, so that a literal takes one or two moves.
  [[gnu::always_inline]] static char* copy(char* out, std::string_view piece) {
    if (!piece.empty())
      std::memcpy(out, piece.data(), piece.size());
    return out + piece.size();
  }

private:
  void grow(size_t count);

  std::unique_ptr<char[]> storage_;
  char* end_ = nullptr;
  char* limit_ = nullptr;
};

} // namespace weave::ir
