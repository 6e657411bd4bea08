#pragma once

#include "pipeline/options.h"
#include "weave/weave.hpp"

namespace weave::pipeline {

/// The whole way from the bytes of one input to what `request` asks for.
Result run(std::string_view input, const Options& options, const Request& request);

} // namespace weave::pipeline
