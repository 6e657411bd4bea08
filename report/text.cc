#include "report/text.h"

#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/ConvertUTF.h>
#include <llvm/Support/Unicode.h>

#include <algorithm>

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

void appendJsonCharacter(std::string& out, char32_t c) {
  if (c == '\n' || c == '\r' || c == '\t')
    out += c == '\n' ? "\\n" : c == '\r' ? "\\r" : "\\t";
  else if (c == '"' || c == '\\')
    out += {'\\', static_cast<char>(c)};
  else if (c < ' ' || isUnsafe(c))
    out += "\\u" + llvm::utohexstr(0x10000 | c, true).substr(1);
  else
    appendUtf8(out, c);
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

std::string printableLines(std::string_view text) {
  std::string out;
  for (const llvm::StringRef line : llvm::split(text, '\n'))
    out.append(printable(line)) += '\n';
  out.pop_back();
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
    const llvm::StringRef plain =
        llvm::StringRef(text).take_front(std::ranges::find_if_not(text, isPlain) - text.begin());
    out += plain;
    text.remove_prefix(plain.size());
    if (!text.empty())
      appendJsonCharacter(out, takeCharacter(text));
  }
  out += '"';
}

} // namespace weave::report
