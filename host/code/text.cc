#include "host/code/text.h"

#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/ConvertUTF.h>

namespace weave::host {
namespace {

/// Both languages have the escapes `\n` and `\u{X}`, and `\` before a quote.
std::string literal(std::string_view text, char quote, bool keepsLineBreaks) {
  std::string result(1, quote);
  const auto* next = reinterpret_cast<const llvm::UTF8*>(text.data());
  for (const llvm::UTF8* const end = next + text.size(); next != end;) {
    const llvm::UTF8* const start = next;
    llvm::UTF32 code = 0;
    if (llvm::convertUTF8Sequence(&next, end, &code, llvm::strictConversion) != llvm::conversionOK) {
      code = 0xfffd;
      next = start + 1;
    }
    if (code == '\n') {
      result += keepsLineBreaks ? "\n" : "\\n";
    } else if (code < ' ' || code > '~') {
      result += "\\u{" + llvm::utohexstr(code, true) + "}";
    } else {
      const auto character = static_cast<char>(code);
      if (character == quote || character == '\\' || (character == '$' && quote == '`'))
        result += '\\';
      result += character;
    }
  }
  return result + quote;
}

} // namespace

std::string typeScriptString(std::string_view text) { return literal(text, '"', false); }
std::string rustString(std::string_view text) { return literal(text, '"', false); }
std::string typeScriptLines(std::string_view text) { return literal(text, '`', true); }
std::string rustLines(std::string_view text) { return literal(text, '"', true); }

void CodeWriter::close(std::string_view text) {
  --depth_;
  if (text_.ends_with("\n\n"))
    text_.pop_back();
  add(text);
}

void CodeWriter::lines(std::string_view text) {
  for (const llvm::StringRef part : llvm::split(llvm::StringRef(text).trim('\n'), '\n'))
    add(part.rtrim('\r'));
}

void CodeWriter::add(std::string_view line) {
  if (!line.empty())
    text_.append(depth_ * indentWidth_, ' ').append(line);
  text_ += '\n';
}

} // namespace weave::host
