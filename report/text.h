/// Text that came from a module, a map or a log. It may hold any bytes, and must stay text wherever it is shown.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>

namespace weave::report {

/// Removes the first character of `text`, which is not empty. A byte that is not UTF-8 counts as one U+FFFD.
char32_t takeCharacter(std::string_view& text);

size_t characterCount(std::string_view text);
size_t utf16Length(std::string_view text);
/// How many bytes of `text` make up its first `units` UTF-16 code units. Past its end, each unit is one byte.
size_t bytesOfUtf16(std::string_view text, size_t units);

/// Valid UTF-8 on one line: a tab becomes four spaces, and any other control character a visible stand-in.
std::string printable(std::string_view text);
/// `printable` of each line of `text`, with the line feeds between them.
std::string printableLines(std::string_view text);
/// How many terminal cells `printable(text)` takes.
size_t displayWidth(std::string_view text);

/// Appends `text` as a JSON string. Unlike llvm::json, it also escapes what a terminal would obey, takes bytes that are
/// not UTF-8, and copies plain text in runs, which matters for embedded sources.
void appendJsonString(std::string& out, std::string_view text);

} // namespace weave::report
