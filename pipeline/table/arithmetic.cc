#include "passes/arithmetic/check_number_types.h"
#include "passes/arithmetic/expand_arithmetic.h"
#include "passes/arithmetic/lower_subgroups.h"
#include "passes/arithmetic/split_wide_integers.h"
#include "passes/arithmetic/split_wide_stage_variables.h"
#include "passes/arithmetic/widen_narrow_integers.h"
#include "pipeline/pass_table.h"

namespace weave::pipeline {

// Each pass may produce what the later ones take away, and nothing that an earlier one does.
std::vector<PassInfo> arithmeticRows() {
  return {
      // Before the checks of Stage::Cleanup, which would refuse these variables.
      {.name = "split-wide-stage-variables",
       .help = "pass 64-bit integers between stages as pairs of 32-bit ones",
       .run = plain<passes::splitWideStageVariables>,
       .stage = Stage::Structure,
       .needed = [](const Survey& survey) { return passes::hasWideStageVariables(survey.module); }},
      {.name = "check-number-types",
       .help = "report the uses of numbers that the WGSL target lacks",
       .run = [](const Invocation& call) { return passes::checkNumberTypes(call.module, call.context.wgsl.target); },
       .stage = Stage::Cleanup,
       .needed = [](const Survey& survey) { return survey.features().hasFloat(~32U) || survey.features().hasInt(128); },
       .checksOnly = true},
      {.name = "lower-subgroups",
       .help = "express subgroup operations by those that WGSL has",
       .run = [](const Invocation& call) { return passes::lowerSubgroups(call.module, call.context.wgsl.target); },
       .stage = Stage::Arithmetic,
       .needed = [](const Survey& survey) { return passes::hasSubgroupOperations(survey.features()); }},
      {.name = "expand-arithmetic",
       .help = "replace the operations on values that WGSL lacks or defines differently",
       .run = [](const Invocation& call) { return passes::expandArithmetic(call.module, call.context.wgsl.target); },
       .stage = Stage::Arithmetic,
       .needed =
           [](const Survey& survey) {
             return passes::needsArithmeticExpanded(survey.module, survey.features(), survey.context.wgsl.target);
           },
       .keeps = {.liveness = true}},
      {.name = "widen-narrow-integers",
       .help = "hold 8-bit and 16-bit integers in 32 bits",
       .run = plain<passes::widenNarrowIntegers>,
       .stage = Stage::Arithmetic,
       .needed = [](const Survey& survey) { return survey.features().hasInt(8 | 16); }},
      {.name = "split-wide-integers",
       .help = "hold 64-bit integers in pairs of 32-bit ones",
       .run = plain<passes::splitWideIntegers>,
       .stage = Stage::Arithmetic,
       .needed =
           [](const Survey& survey) {
             return survey.features().hasInt(64) && survey.context.wgsl.target == ir::WgslTarget::Web;
           }},
  };
}

} // namespace weave::pipeline
