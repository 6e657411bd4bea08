#pragma once

#include "wgsl/writer.h"

namespace weave::wgsl {

/// The JSON that tells an application how to bind and call `output`, which `write` made from the other arguments.
/// docs/reflection.md describes it.
std::string reflect(const ir::Module& module, const ir::WgslOptions& options, const ir::HostChanges& host,
                    const Output& output);

} // namespace weave::wgsl
