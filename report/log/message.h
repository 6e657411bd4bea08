#pragma once

#include "host/log_table.h"

#include <span>

namespace weave::report {

/// `message` with its values taken from `words`, as C's printf prints them in the C locale. The components of a vector
/// are joined by ", ".
std::string formatLogMessage(const host::LogMessage& message, std::span<const uint32_t> words);

} // namespace weave::report
