#pragma once

#include "host/entry_sites.h"
#include "host/interface.h"
#include "wgsl/writer.h"

namespace weave::wgsl {

struct Reflection {
  host::Interface interface;
  /// One for each of its entry points.
  std::vector<host::EntrySites> sites;
};

/// What an application must know to bind and call `output`, which `write` made from the other arguments. The
/// pipelines' bind groups and the limits are left for `host::joinStages` and `host::findLimits`.
Reflection reflect(const ir::Module& module, const target::WgslOptions& options, const host::HostChanges& host,
                   const Output& output);

} // namespace weave::wgsl
