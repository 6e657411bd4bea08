#pragma once

#include "host/log_table.h"

#include <llvm/Support/Error.h>

namespace weave::report {

/// The table in a reflection file. It has at least one site, and each site's arguments fit in a record.
llvm::Expected<host::LogTable> readLogTable(std::string_view reflection);

} // namespace weave::report
