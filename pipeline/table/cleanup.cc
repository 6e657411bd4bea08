#include "passes/cleanup/remove_dead_code.h"
#include "pipeline/pass_table.h"

namespace weave::pipeline {

std::vector<PassInfo> cleanupRows() {
  return {
      {.name = "remove-dead-code",
       .help = "remove what no entry point needs",
       .run = plain<passes::removeDeadCode>,
       .stage = Stage::Cleanup,
       .keeps = {.controlFlow = true}},
  };
}

} // namespace weave::pipeline
