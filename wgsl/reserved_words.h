#pragma once

#include <string_view>

namespace weave::wgsl {

/// A keyword or a reserved word, which nothing may be named.
bool isReserved(std::string_view name);

/// A built-in type, function or enumerant. A declaration may hide one, but the writer could then no longer use it.
bool isPredeclared(std::string_view name);

} // namespace weave::wgsl
