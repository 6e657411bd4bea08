#pragma once

#include "host/log_table.h"
#include "wgsl/writer.h"

namespace weave::wgsl {

/// The JSON that tells an application how to bind and call `output`, which `write` made from the other arguments.
/// docs/reflection.md describes it.
std::string reflect(const ir::Module& module, const target::WgslOptions& options, const host::HostChanges& host,
                    const Output& output, const std::optional<host::LogTable>& log);

} // namespace weave::wgsl
