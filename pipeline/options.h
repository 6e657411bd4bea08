#pragma once

#include "ir/host_interface.h"
#include "pipeline/validate.h"
#include "report/source_options.h"

#include <string>
#include <vector>

namespace weave::pipeline {

struct PassInfo;

/// One pass that a flag asked for.
struct Step {
  /// Null for one of spirv-opt's.
  const PassInfo* pass = nullptr;
  /// What followed `=`, or the whole flag for spirv-opt.
  std::string argument;
};

/// What the flags say.
struct Options {
  std::vector<Step> steps;
  ir::WgslOptions wgsl;
  report::SourceOptions sources;
  SpirvToolsOptions spirvTools;
  bool validate = false;
  bool validateAfterAll = false;
  bool printAll = false;
  bool timeReport = false;
};

} // namespace weave::pipeline
