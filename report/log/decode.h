#pragma once

#include "weave/log.hpp"

namespace weave::report {

/// The implementation of `weave/log.hpp`.
Log decodeLog(std::string_view reflection, std::string_view buffer);
std::string renderLog(const Log& log, LogStyle style);

} // namespace weave::report
