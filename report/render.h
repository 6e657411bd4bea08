#pragma once

#include "weave/diagnostic.hpp"

namespace weave::report {

/// See `weave::render`.
std::string render(const Diagnostic& diagnostic, MessageStyle style);

} // namespace weave::report
