#pragma once

#include "host/interface.h"

namespace weave::host {

/// A TypeScript module without imports, which holds `wgsl` and all that it takes to run its pipelines on WebGPU.
/// docs/host-code.md describes it.
std::string printTypeScript(const Interface& interface, std::string_view wgsl);

} // namespace weave::host
