#pragma once

#include "pipeline/options.h"
#include "weave/weave.hpp"

namespace weave::pipeline {

/// The whole way from the bytes of one input to what `request` asks for.
Result run(std::string_view input, const Options& options, const Request& request);

/// Like `run`, for several inputs that become one WGSL file.
Result link(std::span<const Input> inputs, const Options& options, const Request& request);

} // namespace weave::pipeline
