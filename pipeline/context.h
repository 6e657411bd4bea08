#pragma once

#include "ir/host_interface.h"

namespace weave::pipeline {

/// What a pass may need beside the module.
struct Context {
  ir::WgslOptions wgsl;
  ir::HostChanges host;
};

} // namespace weave::pipeline
