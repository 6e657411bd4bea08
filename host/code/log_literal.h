#pragma once

#include "host/log_table.h"

namespace weave::host {

/// A constant expression of the type `log::Table`, which log.rs declares. No literal in it spans lines.
std::string rustLogTable(const LogTable& table);

} // namespace weave::host
