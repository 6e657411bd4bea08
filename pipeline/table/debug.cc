#include "pipeline/pass_table.h"

namespace weave::pipeline {

std::vector<PassInfo> debugRows() { return {}; }

} // namespace weave::pipeline
