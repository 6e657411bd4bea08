#include "report/text.h"

#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/ConvertUTF.h>
#include <llvm/Support/Unicode.h>

#include <algorithm>
#include <array>
#include <bit>
#include <cstring>
#include <span>

#ifdef __SSE2__
#include <emmintrin.h>
#endif

namespace weave::report {
namespace {

constexpr char32_t kReplacement = 0xFFFD;
constexpr char32_t kControlPictures = 0x2400;

void appendUtf8(std::string& out, char32_t character) {
  char bytes[UNI_MAX_UTF8_BYTES_PER_CODE_POINT];
  char* end = bytes;
  llvm::ConvertCodePointToUTF8(character, end);
  out.append(bytes, end);
}

/// Terminals obey the C1 controls, and the others break or reorder a line.
bool isUnsafe(char32_t c) {
  return (c >= 0x7F && c < 0xA0) || (c >= 0x2028 && c <= 0x202E) || (c >= 0x2066 && c <= 0x2069);
}

bool isPlain(char c) { return llvm::isPrint(c) && c != '"' && c != '\\'; }

constexpr size_t kBlockBytes = 32;

/// How many of the `kBlockBytes` at `text` come before the first that JSON does not take as it is.
size_t plainPrefix(const char* text) {
#ifdef __SSE2__
  // NOLINTBEGIN(portability-simd-intrinsics): the portable form follows.
  uint32_t found = 0;
  for (size_t at = 0; at < kBlockBytes; at += sizeof(__m128i)) {
    const __m128i bytes = _mm_loadu_si128(reinterpret_cast<const __m128i*>(text + at));
    const auto is = [&](char character) { return _mm_cmpeq_epi8(bytes, _mm_set1_epi8(character)); };
    // The comparison is signed, so it also finds what is not ASCII.
    const __m128i unprintable = _mm_or_si128(_mm_cmplt_epi8(bytes, _mm_set1_epi8(' ')), is('\x7f'));
    found |= static_cast<uint32_t>(_mm_movemask_epi8(_mm_or_si128(unprintable, _mm_or_si128(is('"'), is('\\'))))) << at;
  }
  // NOLINTEND(portability-simd-intrinsics)
  return std::countr_zero(found);
#else
  return std::find_if_not(text, text + kBlockBytes, isPlain) - text;
#endif
}

/// Moves the first character of `text` to `out`, where it takes at most 6 bytes. Returns the end of what it wrote.
char* writeJsonCharacter(char* out, std::string_view& text) {
  const char32_t c = takeCharacter(text);
  if (c == '\n' || c == '\r' || c == '\t' || c == '"' || c == '\\') {
    *out++ = '\\';
    *out++ = c == '\n' ? 'n' : c == '\r' ? 'r' : c == '\t' ? 't' : static_cast<char>(c);
  } else if (c < ' ' || isUnsafe(c)) {
    *out++ = '\\';
    *out++ = 'u';
    for (int shift = 12; shift >= 0; shift -= 4)
      *out++ = llvm::hexdigit((c >> shift) & 15, true);
  } else {
    llvm::ConvertCodePointToUTF8(c, out);
  }
  return out;
}

/// Moves as much of `text` to `buffer` as surely fits. Returns how many bytes it wrote.
size_t writeJsonText(std::span<char> buffer, std::string_view& text) {
  char* out = buffer.data();
  const char* in = text.begin();
  const char* const end = text.end();
  for (const char* const last = out + buffer.size() - 2 * kBlockBytes; in != end && out <= last;) {
    if (end - in > static_cast<ptrdiff_t>(kBlockBytes)) {
      std::memcpy(out, in, kBlockBytes);
      const size_t plain = plainPrefix(in);
      in += plain;
      out += plain;
    }
    // A line break is by far the most frequent. Whether the block ended at one is not worth a branch.
    if (const bool breaks = *in == '\n'; breaks || isPlain(*in)) {
      out[0] = breaks ? '\\' : *in;
      out[1] = 'n';
      out += breaks ? 2 : 1;
      ++in;
    } else {
      std::string_view rest(in, end);
      out = writeJsonCharacter(out, rest);
      in = rest.begin();
    }
  }
  text = {in, end};
  return out - buffer.data();
}

} // namespace

char32_t takeCharacter(std::string_view& text) {
  const auto* start = reinterpret_cast<const llvm::UTF8*>(text.data());
  const llvm::UTF8* end = start;
  llvm::UTF32 character = *start;
  if (character < 0x80) {
    ++end;
  } else if (llvm::convertUTF8Sequence(&end, start + text.size(), &character, llvm::strictConversion) !=
             llvm::conversionOK) {
    character = kReplacement;
    end = start + 1;
  }
  text.remove_prefix(end - start);
  return character;
}

size_t characterCount(std::string_view text) {
  size_t count = 0;
  for (; !text.empty(); ++count)
    takeCharacter(text);
  return count;
}

size_t utf16Length(std::string_view text) {
  size_t units = 0;
  while (!text.empty())
    units += takeCharacter(text) > 0xFFFF ? 2 : 1;
  return units;
}

size_t bytesOfUtf16(std::string_view text, size_t units) {
  const size_t size = text.size();
  while (units > 0 && !text.empty())
    units -= std::min<size_t>(units, takeCharacter(text) > 0xFFFF ? 2 : 1);
  return size - text.size() + units;
}

std::string printable(std::string_view text) {
  std::string out;
  while (!text.empty()) {
    const char32_t c = takeCharacter(text);
    if (c == '\t')
      out += "    ";
    else
      appendUtf8(out, c < ' ' ? kControlPictures + c : isUnsafe(c) ? kReplacement : c);
  }
  return out;
}

size_t displayWidth(std::string_view text) {
  const std::string shown = printable(text);
  size_t width = 0;
  for (std::string_view rest = shown; !rest.empty();) {
    const char* start = rest.data();
    takeCharacter(rest);
    const int cells = llvm::sys::unicode::columnWidthUTF8(llvm::StringRef(start, rest.data() - start));
    width += cells < 0 ? 1 : cells;
  }
  return width;
}

void appendJsonString(std::string& out, std::string_view text) {
  out += '"';
  while (!text.empty()) {
    std::array<char, 4096> buffer;
    out.append(buffer.data(), writeJsonText(buffer, text));
  }
  out += '"';
}

} // namespace weave::report
