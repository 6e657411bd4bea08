#include "pipeline/pass_table.h"

namespace weave::pipeline {

std::vector<PassInfo> interfaceRows() { return {}; }

} // namespace weave::pipeline
