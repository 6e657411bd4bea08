#include "passes/control/group_exits.h"
#include "passes/control/limit_nesting.h"
#include "passes/control/simplify_exits.h"
#include "passes/control/structurize.h"
#include "passes/control/uniform_barriers.h"
#include "pipeline/pass_table.h"

namespace weave::pipeline {

std::vector<PassInfo> controlRows() {
  using passes::control::Shape;
  return {
      {.name = "structurize",
       .promised = true,
       .help = "give any reducible control flow its merge instructions",
       .run = plain<passes::structurize>,
       .stage = Stage::Structure,
       .needed = [](const Survey& survey) { return survey.control().shape > Shape::Valid; }},
      {.name = "simplify-exits",
       .help = "remove switch fallthrough, and exits that WGSL has no statement for",
       .run = plain<passes::simplifyExits>,
       .stage = Stage::Control,
       .needed = [](const Survey& survey) { return survey.control().shape != Shape::Plain; },
       .keeps = {.features = true, .liveness = true}},
      {.name = "limit-nesting",
       .help = "flatten control flow that nests too deeply for WGSL",
       .run = plain<passes::limitNesting>,
       .stage = Stage::Control,
       .needed = [](const Survey& survey) { return survey.control().nestsTooDeeply; },
       .keeps = {.features = true, .liveness = true}},
      {.name = "uniform-barriers",
       .help = "make every invocation reach each barrier, as WGSL requires",
       .run = plain<passes::makeBarriersUniform>,
       .stage = Stage::Control,
       .needed =
           [](const Survey& survey) {
             return survey.features().has(ir::Op::OpControlBarrier) || survey.features().has(ir::Op::OpMemoryBarrier);
           }},
      {.name = "group-exits",
       .help = "group long rows of early exits, which drivers would nest too deeply",
       .run = plain<passes::groupExits>,
       .stage = Stage::Control,
       .needed = [](const Survey& survey) { return survey.control().hasTooManyExits; }},
  };
}

} // namespace weave::pipeline
