#include "pipeline/pass_table.h"

namespace weave::pipeline {

std::vector<PassInfo> memoryRows() { return {}; }

} // namespace weave::pipeline
