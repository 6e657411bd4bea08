#pragma once

#include "host/changes.h"

namespace weave::pipeline {

/// What a pass may need beside the module.
struct Context {
  target::WgslOptions wgsl;
  host::HostChanges host;
};

} // namespace weave::pipeline
