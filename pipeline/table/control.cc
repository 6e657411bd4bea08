#include "pipeline/pass_table.h"

namespace weave::pipeline {

std::vector<PassInfo> controlRows() { return {}; }

} // namespace weave::pipeline
