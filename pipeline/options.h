#pragma once

#include "pipeline/validate.h"
#include "report/source_options.h"
#include "target/options.h"

#include <string>
#include <vector>

namespace weave::pipeline {

struct PassInfo;

/// One pass that a flag asked for.
struct PassRequest {
  /// Null for one of spirv-opt's.
  const PassInfo* pass = nullptr;
  /// What followed `=`, or the whole flag for spirv-opt.
  std::string argument;
};

/// What the flags say.
struct Options {
  std::vector<PassRequest> passes;
  target::WgslOptions wgsl;
  /// The names of the flags that were given and that only WGSL output heeds.
  std::vector<std::string_view> wgslFlags;
  report::SourceOptions sources;
  SpirvToolsOptions spirvTools;
  bool minify = false;
  bool validate = false;
  bool validateAfterAll = false;
  bool checkRecipe = false;
  bool printAll = false;
  bool timeReport = false;
};

} // namespace weave::pipeline
