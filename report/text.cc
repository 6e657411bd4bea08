#include "report/text.h"

#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/ConvertUTF.h>
#include <llvm/Support/Unicode.h>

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
bool isUnsafe(char32_t c) { return (c >= 0x7F && c < 0xA0) || (c >= 0x2028 && c <= 0x202E) || (c >= 0x2066 && c <= 0x2069); }

/// How many bytes at the start of `text` are ASCII that JSON takes unescaped.
size_t plainPrefix(std::string_view text) {
  constexpr uint64_t kOnes = 0x0101010101010101;
  size_t length = 0;
  for (uint64_t bytes = 0; length + sizeof bytes <= text.size(); length += sizeof bytes) {
    std::memcpy(&bytes, text.data() + length, sizeof bytes);
    // Each term sets the top bit of a byte that needs attention.
    if ((bytes | (bytes + kOnes) | (bytes - kOnes * ' ') | ((bytes ^ kOnes * '"') - kOnes) | ((bytes ^ kOnes * '\\') - kOnes)) & kOnes * 0x80)
      break;
  }
  for (; length < text.size(); ++length)
    if (const unsigned char c = text[length]; c < ' ' || c >= 0x7F || c == '"' || c == '\\')
      break;
  return length;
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
  while (true) {
    const size_t plain = plainPrefix(text);
    out.append(text.data(), plain);
    text.remove_prefix(plain);
    if (text.empty())
      break;
    const char32_t c = takeCharacter(text);
    if (c == '\n' || c == '\t' || c == '"' || c == '\\') {
      out += '\\';
      out += c == '\n' ? 'n' : c == '\t' ? 't' : static_cast<char>(c);
    } else if (c < ' ' || isUnsafe(c)) {
      out += "\\u";
      for (int shift = 12; shift >= 0; shift -= 4)
        out += llvm::hexdigit((c >> shift) & 15, true);
    } else {
      appendUtf8(out, c);
    }
  }
  out += '"';
}

} // namespace weave::report
