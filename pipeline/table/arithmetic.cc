#include "pipeline/pass_table.h"

namespace weave::pipeline {

std::vector<PassInfo> arithmeticRows() { return {}; }

} // namespace weave::pipeline
