#pragma once

#include "host/changes.h"
#include "host/log_table.h"

namespace weave::pipeline {

/// What a pass may need beside the module.
struct Context {
  target::WgslOptions wgsl;
  host::HostChanges host;
  std::optional<host::LogTable> log;

  /// Whether `add-log` is still to come, so that an earlier pass must not drop what it records.
  bool logIsPending() const { return wgsl.log && !log; }
};

} // namespace weave::pipeline
