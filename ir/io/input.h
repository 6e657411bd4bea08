#pragma once

#include <string>
#include <string_view>

namespace weave::ir {

/// A text file as UTF-8 with plain line feeds, whether it came with a byte order mark, as UTF-16 or with CRLF.
///
/// Line ends are changed only if the first one is CRLF, so that a Windows source embedded in a Unix file stays intact.
std::string decodeText(std::string_view bytes);

} // namespace weave::ir
