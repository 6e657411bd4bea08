#include "passes/constants/fix_spec_constants.h"
#include "passes/constants/flatten_workgroup_arrays.h"
#include "passes/constants/lower_spec_constant_ops.h"
#include "passes/constants/make_overrides.h"
#include "passes/pointers/flatten_pointer_structs.h"
#include "pipeline/pass_table.h"

namespace weave::pipeline {
namespace {

using ir::Op;

bool hasSpecConstants(const Survey& survey) {
  return survey.features().hasBetween(Op::OpSpecConstantTrue, Op::OpSpecConstantOp);
}

bool hasSpecOperations(const Survey& survey) {
  return survey.features().hasBetween(Op::OpSpecConstantComposite, Op::OpSpecConstantOp);
}

} // namespace

std::vector<PassInfo> pointersRows() {
  return {
      {.name = "flatten-workgroup-arrays",
       .help = "make one array of nested workgroup arrays whose inner lengths can be specialized",
       .run = plain<passes::flattenWorkgroupArrays>,
       .stage = Stage::Constants,
       .needed =
           [](const Survey& survey) {
             return hasSpecConstants(survey) && passes::hasNestedWorkgroupArrays(survey.module);
           }},
      {.name = "fix-spec-constants",
       .help = "give its default to each specialization constant that WGSL cannot leave overridable",
       .run = [](const Invocation& call) { return passes::fixSpecConstants(call.module, call.context.wgsl.target); },
       .stage = Stage::Constants,
       .needed = hasSpecConstants},
      {.name = "make-overrides",
       .help = "leave one constant for each SpecId, of a type that a WGSL override can have",
       .run = plain<passes::makeOverrides>,
       .stage = Stage::Constants,
       .needed = hasSpecConstants},
      {.name = "lower-spec-constant-ops",
       .promised = true,
       .help = "leave no OpSpecConstantOp that can be ordinary code",
       .run = plain<passes::lowerSpecConstantOps>,
       .stage = Stage::Constants,
       .needed = hasSpecOperations},
      {.name = "flatten-pointer-structs",
       .promised = true,
       .help = "leave no composite that holds a logical pointer, and no pointer that is chosen at run time",
       .run = plain<passes::flattenPointerStructs>,
       .stage = Stage::Pointers,
       .needed = [](const Survey& survey) { return passes::hasPointersToFlatten(survey.module); }},
  };
}

} // namespace weave::pipeline
