#pragma once

#include <string>
#include <string_view>

namespace weave::ir {

/// The advice for text in which `decodeText` has left a zero byte.
constexpr std::string_view kEncodingAdvice =
    "if it is text in UTF-16, it is damaged or lacks its byte order mark: save it as UTF-8";

/// A text file as UTF-8 with plain line feeds. It is taken as UTF-16 if its byte order mark says so.
///
/// Line ends are changed only if the first one is CRLF, so that a Windows source embedded in a Unix file stays intact.
std::string decodeText(std::string_view bytes);

} // namespace weave::ir
