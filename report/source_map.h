/// Writes version 3 source maps (ECMA-426). docs/diagnostics.md describes our extension field.
#pragma once

#include "report/sources.h"
#include "wgsl/writer.h"

namespace weave::report {

constexpr std::string_view kExtensionKey = "x_spirv_weave";
/// Changes when a key of the extension is removed or changes its meaning.
constexpr int kExtensionVersion = 1;

/// The map from `output`, which was written from `module` and is called `fileName`, to the sources.
std::string writeSourceMap(const ir::Module& module, const Sources& sources, const wgsl::Output& output,
                           std::string_view fileName);

} // namespace weave::report
