#include "report/text.h"

#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/ConvertUTF.h>
#include <llvm/Support/Endian.h>
#include <llvm/Support/Unicode.h>

#include <algorithm>
#include <array>
#include <bit>
#include <cstring>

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

constexpr size_t kBlockBytes = sizeof(uint64_t);

/// How many of the `kBlockBytes` at `text` come before the first that JSON does not take as it is.
size_t plainPrefix(const char* text) {
  constexpr uint64_t kOnes = 0x0101010101010101;
  const uint64_t bytes = llvm::support::endian::read64le(text);
  // Each term sets the top bit of such a byte. A carry or a borrow only disturbs the bytes after it.
  const uint64_t found = bytes | (bytes + kOnes) | (bytes - kOnes * ' ') | ((bytes ^ kOnes * '"') - kOnes) |
                         ((bytes ^ kOnes * '\\') - kOnes);
  return std::countr_zero(found & kOnes * 0x80) / 8;
}

/// Moves the first character of `text` to `out`, where it takes at most 6 bytes. Returns the end of what it wrote.
char* writeJsonCharacter(char* out, std::string_view& text) {
  if (text.front() == '\n') { // By far the most frequent.
    text.remove_prefix(1);
    return std::copy_n("\\n", 2, out);
  }
  const char32_t c = takeCharacter(text);
  if (c == '\r' || c == '\t' || c == '"' || c == '\\') {
    *out++ = '\\';
    *out++ = c == '\r' ? 'r' : c == '\t' ? 't' : static_cast<char>(c);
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
    std::array<char, 2048> buffer;
    char* end = buffer.data();
    while (!text.empty() && end + 2 * kBlockBytes <= buffer.data() + buffer.size()) {
      if (text.size() >= kBlockBytes) {
        std::memcpy(end, text.data(), kBlockBytes);
        // NOLINTNEXTLINE(bugprone-suspicious-stringview-data-usage): it reads one whole block.
        const size_t plain = plainPrefix(text.data());
        // With constant steps, the next block need not wait for this one's count.
        if (plain == kBlockBytes) {
          end += kBlockBytes;
          text.remove_prefix(kBlockBytes);
          continue;
        }
        end += plain;
        text.remove_prefix(plain);
      }
      end = writeJsonCharacter(end, text);
    }
    out.append(buffer.data(), end);
  }
  out += '"';
}

} // namespace weave::report
