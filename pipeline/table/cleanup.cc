#include "pipeline/pass_table.h"

namespace weave::pipeline {

std::vector<PassInfo> cleanupRows() { return {}; }

} // namespace weave::pipeline
