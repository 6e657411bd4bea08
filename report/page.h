#pragma once

#include <string>
#include <string_view>

namespace weave::report {

/// One HTML file that needs no network, and shows `wgsl` beside the sources of `sourceMap`, which `writeSourceMap`
/// made.
std::string writePage(std::string_view wgsl, std::string_view sourceMap);

} // namespace weave::report
