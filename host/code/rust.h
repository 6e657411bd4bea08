#pragma once

#include "host/interface.h"

namespace weave::host {

/// The items of a Rust module, which holds `wgsl` and all that it takes to run its pipelines on wgpu. It suits both
/// `mod` and `include!`. docs/host-code.md describes it.
std::string printRust(const Interface& interface, std::string_view wgsl);

} // namespace weave::host
