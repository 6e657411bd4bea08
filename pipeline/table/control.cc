#include "passes/control/constructs.h"
#include "passes/control/group_exits.h"
#include "passes/control/limit_nesting.h"
#include "passes/control/simplify_exits.h"
#include "passes/control/structurize.h"
#include "passes/control/uniform_barriers.h"
#include "pipeline/pass_table.h"

#include <llvm/ADT/STLExtras.h>

namespace weave::pipeline {
namespace {

using passes::control::Constructs;
using passes::control::Shape;

/// A function with fewer blocks cannot nest too deeply.
constexpr size_t kFewBlocks = passes::kNestingLimit / 2;

template <class Predicate>
bool anyFunction(const Survey& survey, size_t leastBlocks, Predicate predicate) {
  return llvm::any_of(survey.module.functions, [&](const ir::Function* function) {
    return function->blocks.size() >= leastBlocks && predicate(Constructs(survey.module, *function));
  });
}

} // namespace

std::vector<PassInfo> controlRows() {
  return {
      {.name = "structurize",
       .promised = true,
       .help = "give any reducible control flow its merge instructions",
       .run = plain<passes::structurize>,
       .stage = Stage::Structure,
       .needed =
           [](const Survey& survey) {
             return anyFunction(survey, 2, [](const Constructs& found) { return found.shape() > Shape::Valid; });
           }},
      {.name = "simplify-exits",
       .help = "remove switch fallthrough, and exits that WGSL has no statement for",
       .run = plain<passes::simplifyExits>,
       .stage = Stage::Control,
       .needed =
           [](const Survey& survey) {
             return anyFunction(survey, 2, [](const Constructs& found) { return found.shape() != Shape::Plain; });
           }},
      {.name = "limit-nesting",
       .help = "flatten control flow that nests too deeply for WGSL",
       .run = plain<passes::limitNesting>,
       .stage = Stage::Control,
       .needed =
           [](const Survey& survey) {
             return anyFunction(survey, kFewBlocks,
                                [](const Constructs& found) { return found.nestsDeeperThan(passes::kNestingLimit); });
           }},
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
       .needed =
           [](const Survey& survey) {
             return anyFunction(survey, passes::kExitLimit,
                                [](const Constructs& found) { return found.exitsNestDeeperThan(passes::kExitLimit); });
           }},
  };
}

} // namespace weave::pipeline
