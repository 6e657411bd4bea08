#include "pipeline/pass_table.h"

namespace weave::pipeline {

std::vector<PassInfo> pointersRows() { return {}; }

} // namespace weave::pipeline
