#include "pipeline/registry.h"

#include "ir/normalize.h"
#include "passes/arithmetic/expand_arithmetic.h"
#include "passes/arithmetic/isolate_precise_floats.h"
#include "passes/arithmetic/lower_subgroups.h"
#include "passes/arithmetic/round_conversions.h"
#include "passes/arithmetic/split_wide_integers.h"
#include "passes/arithmetic/widen_half_floats.h"
#include "passes/arithmetic/widen_narrow_integers.h"
#include "passes/bindings/move_bindings.h"
#include "passes/bindings/place_push_constants.h"
#include "passes/bindings/plan_bindings.h"
#include "passes/bindings/record_buffer_types.h"
#include "passes/bindings/separate_aliased_images.h"
#include "passes/bindings/separate_vertex_resources.h"
#include "passes/bindings/set_binding_types.h"
#include "passes/bindings/split_handle_arrays.h"
#include "passes/bindings/split_samplers.h"
#include "passes/checks/check_buffer_layouts.h"
#include "passes/checks/check_number_types.h"
#include "passes/checks/check_support.h"
#include "passes/cleanup/remove_dead_code.h"
#include "passes/constants/flatten_workgroup_arrays.h"
#include "passes/constants/freeze_spec_constants.h"
#include "passes/constants/lower_spec_constant_ops.h"
#include "passes/constants/make_overrides.h"
#include "passes/constants/open_trailing_arrays.h"
#include "passes/control/end_panic_loops.h"
#include "passes/control/group_exits.h"
#include "passes/control/guard_compare_exchanges.h"
#include "passes/control/limit_nesting.h"
#include "passes/control/simplify_exits.h"
#include "passes/control/structurize.h"
#include "passes/control/uniform_barriers.h"
#include "passes/control/unwind_kills.h"
#include "passes/debug/lower_debuginfo.h"
#include "passes/debug/strip_debug.h"
#include "passes/extensions/lower_compute_derivatives.h"
#include "passes/extensions/lower_extensions.h"
#include "passes/extensions/lower_long_vectors.h"
#include "passes/extensions/lower_ray_queries.h"
#include "passes/extensions/type_pointers.h"
#include "passes/images/infer_depth_textures.h"
#include "passes/images/legalize_image_types.h"
#include "passes/images/lower_image_operations.h"
#include "passes/images/lower_sparse_images.h"
#include "passes/images/lower_texel_buffers.h"
#include "passes/images/propagate_image_operands.h"
#include "passes/log/add_log.h"
#include "passes/memory/buffer_plan.h"
#include "passes/memory/clear_workgroup_memory.h"
#include "passes/memory/expand_logical_copies.h"
#include "passes/memory/fit_variables.h"
#include "passes/memory/legalize_buffer_layouts.h"
#include "passes/memory/pack_narrow_memory.h"
#include "passes/memory/separate_atomics.h"
#include "passes/memory/share_constant_tables.h"
#include "passes/memory/spill_values.h"
#include "passes/memory/strip_stale_layouts.h"
#include "passes/memory/upgrade_buffer_blocks.h"
#include "passes/optimize/fuse_selections.h"
#include "passes/optimize/inline_trivial_calls.h"
#include "passes/optimize/move_latch_exits.h"
#include "passes/optimize/optimize.h"
#include "passes/optimize/promote_variables.h"
#include "passes/optimize/simplify_branches.h"
#include "passes/optimize/simplify_values.h"
#include "passes/optimize/sink_values.h"
#include "passes/optimize/split_phis.h"
#include "passes/optimize/thread_exits.h"
#include "passes/pointers/flatten_pointer_structs.h"
#include "passes/rust_gpu/dumps.h"
#include "passes/rust_gpu/finish_dump.h"
#include "passes/rust_gpu/lower_abort.h"
#include "passes/rust_gpu/meet_vulkan_rules.h"
#include "passes/stages/add_position.h"
#include "passes/stages/derive_subgroup_ids.h"
#include "passes/stages/fit_stages.h"
#include "passes/stages/flip_y.h"
#include "passes/stages/forward_clip_distances.h"
#include "passes/stages/keep_sample_rate.h"
#include "passes/stages/lower_built_ins.h"
#include "passes/stages/lower_interpolate_at.h"
#include "passes/stages/select_entry_points.h"
#include "passes/stages/split_built_in_blocks.h"
#include "passes/stages/split_wide_stage_variables.h"
#include "passes/synchronization/lower_synchronization.h"
#include "pipeline/bind.h"
#include "pipeline/recipes.h"
#include "target/resources.h"
#include "wgsl/check_limits.h"
#include "wgsl/function_memory.h"

#include <algorithm>

namespace weave::pipeline {
namespace {

using namespace passes;

llvm::Error runAddLog(const Invocation& call) {
  Context& context = call.context;
  const target::BindingSlot slot = context.host.plan.slotOf({host::SlotPurpose::Log});
  if (llvm::Error failure = addLog(call.module, slot).moveInto(context.log))
    return failure;
  if (!context.log->sites.empty()) {
    context.host.bindings.push_back({.kind = host::OriginKind::Log, .slot = slot});
    context.host.notes.push_back("panics and messages go to the zeroed storage buffer at " + target::describe(slot));
  }
  return llvm::Error::success();
}

llvm::Error runGroupExits(const Invocation& call) {
  return groupExits(call.module, call.argument == "low" ? kLowExitLimit : kExitLimit);
}

llvm::Error runLimitNesting(const Invocation& call) {
  return limitNesting(call.module, call.argument == "low" ? kLowNestingLimit : kNestingLimit);
}

llvm::Error runLowerAbort(const Invocation& call) {
  if (call.context.logIsPending() && call.argument != "unreachable")
    return lowerAbort(call.module, AbortStrategy::KeepMessages);
  return lowerAbort(call.module, call.argument == "unreachable"    ? AbortStrategy::Unreachable
                                 : call.argument == "debug-printf" ? AbortStrategy::DebugPrintf
                                                                   : AbortStrategy::Return);
}

llvm::Error runLowerDebugInfo(const Invocation& call) {
  return lowerDebugInfo(call.module, call.argument == "100"   ? ir::DebugForm::DebugInfo100
                                     : call.argument == "200" ? ir::DebugForm::DebugInfo200
                                                              : ir::DebugForm::OpLine);
}

llvm::Error runMergeDuplicateTypes(const Invocation& call) {
  ir::mergeDuplicateTypes(call.module);
  return llvm::Error::success();
}

/// The only pass that changes the options.
llvm::Error runMoveBindings(const Invocation& call) {
  return moveBindings(call.module, call.context.wgsl, call.context.host);
}

llvm::Error runRemoveDeadCode(const Invocation& call) {
  call.analyses.markAllLive();
  return removeDeadCode(call.module);
}

llvm::Error runSpillValues(const Invocation& call) {
  if (call.argument == "all") {
    if (llvm::Error failure = structurize(call.module))
      return failure;
    spillValues(call.module, call.module.functions);
    return llvm::Error::success();
  }
  const std::vector<ir::Function*> oversized = wgsl::findOversizedFunctions(call.module);
  if (oversized.empty())
    return llvm::Error::success();
  const bool hasBarriers = call.analyses.features().hasBetween(ir::Op::OpControlBarrier, ir::Op::OpMemoryBarrier);
  spillValues(call.module, oversized);
  // The passes for control flow have added variables since `fit-variables` ran, and have made the barriers uniform.
  if (hasBarriers)
    mergeVariables(call.module);
  else if (llvm::Error failure = fitVariables(call.module))
    return failure;
  return wgsl::checkFunctionMemory(call.module);
}

/// Sorted by name.
constexpr PassInfo kPasses[] = {
    {.name = "add-log", .help = "make each panic and DebugPrintf write a record to a storage buffer", .run = runAddLog},
    {.name = "add-position",
     .help = "give each vertex shader without a Position an output for one",
     .run = bind<addPosition>,
     .needed = bind<mayLackPosition>,
     .preserves = {.controlFlow = true, .liveness = true}},
    {.name = "check-buffer-layouts",
     .help = "check that WGSL's layout rules give each buffer the offsets that it declares",
     .run = bind<checkBufferLayouts>,
     .readOnly = true},
    {.name = "check-limits",
     .help = "report what passes the limits that WGSL guarantees",
     .run = bind<wgsl::checkLimits>,
     .readOnly = true},
    {.name = "check-number-types",
     .help = "report the uses of numbers that the WGSL target lacks",
     .run = bind<checkNumberTypes>,
     .needed = bind<hasUnusualNumberTypes>,
     .readOnly = true},
    {.name = "check-support",
     .help = "report the stages, built-ins and resources that the WGSL target lacks",
     .run = bind<checkSupport>,
     .readOnly = true},
    {.name = "clear-workgroup-memory",
     .help = "store the initializers of workgroup variables at the start of each kernel",
     .run = bind<clearWorkgroupMemory>,
     .needed = bind<hasWorkgroupInitializers>},
    {.name = "derive-subgroup-ids",
     .help = "compute the subgroup built-ins that wgpu lacks in a workgroup of several dimensions",
     .run = bind<deriveSubgroupIds>,
     .needed = bind<mayLackSubgroupIds>},
    {.name = "end-panic-loops",
     .help = "return from the entry point in place of an endless loop that does nothing",
     .run = bind<endPanicLoops>,
     .needed = bind<hasPanicLoops>,
     .failureIsFatal = true},
    {.name = "expand-arithmetic",
     .help = "replace the operations on values that WGSL lacks or defines differently",
     .run = bind<expandArithmetic>,
     .needed = bind<needsArithmeticExpanded>,
     .preserves = {.liveness = true}},
    {.name = "expand-logical-copies",
     .help = "copy between different structs member by member",
     .run = bind<expandLogicalCopies>,
     .needed = bind<hasLogicalCopies>},
    {.name = "fit-stages",
     .help = "find the render pipelines, and make the values between their stages fit",
     .run = bind<fitStages>,
     .needed = bind<hasStagesToFit>,
     .preserves = {.controlFlow = true, .features = true, .liveness = true},
     .failureIsFatal = true},
    {.name = "fit-variables",
     .help = "merge and move variables to stay within WGSL's function and private memory",
     .run = bind<fitVariables>,
     .needed = bind<hasVariablesToFit>},
    {.name = "flatten-pointer-structs",
     .stable = true,
     .help = "leave no composite that holds a logical pointer, and no pointer that is chosen at run time",
     .run = bind<flattenPointerStructs>,
     .needed = bind<hasPointersToFlatten>},
    {.name = "flatten-workgroup-arrays",
     .help = "make one array of nested workgroup arrays whose inner lengths can be specialized",
     .run = bind<flattenWorkgroupArrays>,
     .needed = bind<hasNestedWorkgroupArrays>},
    {.name = "flip-y", .help = "negate the y of Position", .run = bind<flipY>},
    {.name = "forward-clip-distances",
     .help = "pass the clip distances that a fragment shader reads at a free location",
     .run = bind<forwardClipDistances>,
     .needed = bind<hasClipDistanceInputs>},
    {.name = "freeze-spec-constants",
     .help = "give its default to each specialization constant that WGSL cannot leave overridable",
     .run = bind<freezeSpecConstants>,
     .needed = bind<hasSpecConstants>},
    {.name = "fuse-selections",
     .help = "make one `if` of two in a row that test the same condition",
     .run = bind<optimizerStep<optimize::fuseSelections>>},
    {.name = "group-exits",
     .values = "low",
     .help = "group long rows of early exits, which drivers would nest too deeply",
     .run = runGroupExits,
     .needed = bind<hasExitsToGroup>,
     .failureIsFatal = true},
    {.name = "guard-compare-exchanges",
     .help = "keep helper invocations out of compare-exchange loops",
     .run = bind<guardCompareExchanges>,
     .needed = bind<mayCompareExchangeInHelper>},
    {.name = "infer-depth-textures",
     .help = "tell depth textures and comparison samplers from the others",
     .run = bind<inferDepthTextures>,
     .needed = bind<mayHaveDepthTextures>},
    {.name = "inline-trivial-calls",
     .help = "inline the functions that compute next to nothing",
     .run = bind<optimizerStep<optimize::inlineTrivialCalls>>},
    {.name = "isolate-precise-floats",
     .help = "keep drivers from fusing or reassociating the operations that forbid it",
     .run = bind<isolatePreciseFloats>,
     .needed = bind<hasPreciseFloats>},
    {.name = "keep-sample-rate",
     .help = "keep a fragment shader at sample rate when the input that asks for that is unused",
     .run = bind<keepSampleRate>,
     .needed = bind<declaresSampleRateInput>},
    {.name = "legalize-buffer-layouts",
     .help = "give buffers types that WGSL allows, with the same bytes",
     .run = bind<legalizeBufferLayouts>,
     .needed = bind<hasBufferLayoutsToLegalize>},
    {.name = "legalize-image-types",
     .help = "give storage formats, and replace subpass inputs and other images that WGSL lacks",
     .run = bind<legalizeImageTypes>,
     .needed = bind<hasImageTypesToLegalize>},
    {.name = "legalize-rust-gpu",
     .stable = true,
     .help = "make valid Vulkan SPIR-V of a shipped rust-gpu module or a post-inline dump",
     .recipe = rustGpuRecipe},
    {.name = "limit-nesting",
     .values = "low",
     .help = "flatten control flow that nests too deeply for WGSL",
     .run = runLimitNesting,
     .needed = bind<nestsTooDeeply>,
     .preserves = {.features = true, .liveness = true},
     .failureIsFatal = true},
    {.name = "lower-abort",
     .stable = true,
     .values = "return|unreachable|debug-printf",
     .help = "lower rust-gpu's Abort, by default to a return from the entry point",
     .run = runLowerAbort,
     .needed = bind<mayHaveAborts>,
     .idleReason = "only rust-gpu's linker dumps hold Abort, and a shipped module has its panics lowered already"},
    {.name = "lower-built-ins",
     .help = "compute the draw parameters and other inputs that WGSL lacks",
     .run = bind<lowerBuiltIns>,
     .needed = bind<hasComputedBuiltIns>},
    {.name = "lower-compute-derivatives",
     .help = "take the derivatives of compute shaders through workgroup memory",
     .run = bind<lowerComputeDerivatives>,
     .needed = bind<hasDerivativeGroups>},
    {.name = "lower-custom-debuginfo",
     .help = "write the locations of rust-gpu's custom set as OpLine, unless a form was chosen",
     .run = bind<lowerCustomDebugInfo>},
    {.name = "lower-debuginfo",
     .stable = true,
     .values = "opline|100|200",
     .valueRequired = true,
     .help = "write locations as OpLine, or as NonSemantic.Shader.DebugInfo.100 or .200",
     .run = runLowerDebugInfo,
     .touchesOnlyDebugInfo = true},
    {.name = "lower-extensions",
     .help = "say in core SPIR-V what the instructions of extensions and vendors say",
     .run = bind<lowerExtensions>,
     .needed = bind<hasExtensionsToLower>,
     .failureIsFatal = true},
    {.name = "lower-image-operations",
     .help = "rewrite the image instructions that WGSL lacks",
     .run = bind<lowerImageOperations>,
     .needed = bind<hasImageOperationsToLower>},
    {.name = "lower-interpolate-at",
     .help = "read inputs at the centroid or at an offset by what WGSL has",
     .run = bind<lowerInterpolateAt>,
     .needed = bind<hasInterpolateAt>},
    {.name = "lower-long-vectors",
     .help = "make an array of each vector of more than four components",
     .run = bind<lowerLongVectors>,
     .needed = bind<hasLongVectors>,
     .failureIsFatal = true},
    {.name = "lower-ray-queries",
     .help = "leave only the ray queries that wgpu's WGSL has",
     .run = bind<lowerRayQueries>,
     .needed = bind<hasRayQueries>,
     .failureIsFatal = true},
    {.name = "lower-sparse-images",
     .help = "make sparse image instructions ordinary ones, if residency is ignored",
     .run = bind<lowerSparseImages>,
     .needed = bind<hasSparseImageOperations>},
    {.name = "lower-spec-constant-ops",
     .stable = true,
     .help = "leave no OpSpecConstantOp that can be ordinary code",
     .run = bind<lowerSpecConstantOps>,
     .needed = bind<hasSpecConstantOperations>},
    {.name = "lower-subgroups",
     .help = "express subgroup operations by those that WGSL has",
     .run = bind<lowerSubgroups>,
     .needed = bind<hasSubgroupOperations>},
    {.name = "lower-synchronization",
     .help = "leave only relaxed atomics and workgroup barriers, and report any order that is lost",
     .run = bind<lowerSynchronization>,
     .needed = bind<hasSynchronizationToLower>},
    {.name = "lower-texel-buffers",
     .help = "make texel buffers storage buffers, whose texels the shader converts",
     .run = bind<lowerTexelBuffers>,
     .needed = bind<hasTexelBuffers>},
    {.name = "make-overrides",
     .help = "leave one constant for each SpecId, of a type that a WGSL override can have",
     .run = bind<makeOverrides>,
     .needed = bind<hasSpecConstants>},
    {.name = "meet-vulkan-rules",
     .help = "repair memory semantics, missing decorations and capabilities, and entry-point interfaces",
     .run = bind<meetVulkanRules>},
    {.name = "merge-duplicate-types",
     .help = "declare each type once, where SPIR-V asks for that",
     .run = runMergeDuplicateTypes},
    {.name = "move-bindings",
     .help = "give resources the slots that --move-binding and --move-group ask for",
     .run = runMoveBindings,
     .needed = bind<hasBindingsToMove>,
     .preserves = {.controlFlow = true, .features = true, .liveness = true}},
    {.name = "move-latch-exits",
     .help = "make the test on a back edge a break, in a loop with another exit",
     .run = bind<optimizerStep<optimize::moveLatchExits>>},
    {.name = "open-trailing-arrays",
     .help = "make a runtime array of one that ends a storage buffer, if its length can be specialized",
     .run = bind<openTrailingArrays>,
     .needed = bind<hasTrailingArraysToOpen>},
    {.name = "optimize",
     .help = "run the steps of the optimizer until they find no more to do",
     .run = bind<optimizeFunctions>,
     .preserves = {.liveness = true}},
    {.name = "pack-narrow-memory",
     .help = "hold narrow integers in words where 32 bits for each would pass a limit on memory",
     .run = bind<packNarrowMemory>,
     .needed = bind<hasNarrowMemoryToPack>},
    {.name = "place-push-constants",
     .help = "make the push constants a uniform buffer",
     .run = bind<placePushConstants>,
     .needed = bind<hasPushConstants>,
     .preserves = {.controlFlow = true, .liveness = true}},
    {.name = "plan-bindings",
     .help = "set aside bindings for push constants and split samplers",
     .run = bind<planBindings>,
     .readOnly = true,
     .failureIsFatal = true},
    {.name = "promote-variables",
     .help = "make values of small Function variables",
     .run = bind<optimizerStep<optimize::promoteVariables>>},
    {.name = "propagate-image-operands",
     .help = "find the constant levels and offsets that pass through variables and parameters",
     .run = bind<propagateImageOperands>,
     .needed = bind<hasImageOperandsToPropagate>,
     .preserves = {.controlFlow = true}},
    {.name = "record-bindings",
     .help = "take down the bindings before other passes remove some",
     .run = bind<recordBindings>,
     .readOnly = true},
    {.name = "record-buffer-types",
     .help = "take down the declared type of each buffer, for the reflection",
     .run = bind<recordBufferTypes>,
     .readOnly = true},
    {.name = "remove-dead-code",
     .help = "remove what no entry point needs",
     .run = runRemoveDeadCode,
     .needed = [](const Invocation& call) { return call.analyses.mayHaveDeadCode(); },
     .preserves = {.controlFlow = true, .liveness = true}},
    {.name = "remove-nonsemantic-instructions",
     .help = "remove debug records and DebugPrintf, and keep the locations",
     .run = bind<removeNonSemanticInstructions>,
     .needed = bind<importsDispensableSet>},
    {.name = "round-conversions",
     .help = "give each conversion between floats its FPRoundingMode",
     .run = bind<roundConversions>,
     .needed = bind<hasRoundingModes>},
    {.name = "select-entry-points",
     .help = "keep the entry points that --entry-point names",
     .run = bind<selectEntryPoints>,
     .failureIsFatal = true},
    {.name = "separate-aliased-images",
     .help = "merge or move images and samplers that share a binding",
     .run = bind<separateAliasedImages>,
     .needed = bind<hasAliasedImages>},
    {.name = "separate-atomics",
     .help = "reach each atomic variable or member by atomic instructions alone",
     .run = bind<separateAtomics>,
     .needed = bind<hasAtomics>},
    {.name = "separate-components",
     .help = "make an array of each workgroup vector whose components several invocations store to",
     .run = bind<separateComponents>,
     .needed = bind<hasComponentsToSeparate>},
    {.name = "separate-vertex-resources",
     .help = "give vertex shaders read-only variables for what other stages write",
     .run = bind<separateVertexResources>,
     .needed = bind<mixesVertexAndOtherStages>},
    {.name = "set-binding-types",
     .help = "give resources the access or the sample type that --binding-type asks for",
     .run = bind<setBindingTypes>,
     .preserves = {.controlFlow = true, .features = true, .liveness = true}},
    {.name = "share-constant-tables",
     .help = "make one constant of a table's copies, in a module that is too large for WGSL",
     .run = bind<shareConstantTables>,
     .needed = bind<mayHaveTablesToShare>},
    {.name = "simplify-branches",
     .help = "make OpSelect of small selections, and join blocks",
     .run = bind<optimizerStep<optimize::simplifyBranches>>},
    {.name = "simplify-exits",
     .help = "remove switch fallthrough, and exits that WGSL has no statement for",
     .run = bind<simplifyExits>,
     .needed = bind<hasExitsToSimplify>,
     .preserves = {.features = true, .liveness = true},
     .failureIsFatal = true},
    {.name = "simplify-values",
     .help = "fold constants, share equal values, and take the branches that are decided",
     .run = bind<optimizerStep<optimize::simplifyValues>>},
    {.name = "sink-values",
     .help = "move each value to the block of its only use",
     .run = bind<optimizerStep<optimize::sinkValues>>},
    {.name = "spill-values",
     .values = "all",
     .help = "let values share variables in a function that would have too many for WGSL, or in all",
     .run = runSpillValues,
     .needed = [](const Invocation& call) { return !wgsl::findOversizedFunctions(call.module).empty(); }},
    {.name = "split-built-in-blocks",
     .help = "make each used member of gl_PerVertex a variable",
     .run = bind<splitBuiltInBlocks>,
     .needed = bind<hasBuiltInBlocks>,
     .preserves = {.controlFlow = true, .liveness = true}},
    {.name = "split-handle-arrays",
     .help = "give each element of an array of images or samplers a binding",
     .run = bind<splitHandleArrays>,
     .needed = bind<mayHaveHandleArrays>},
    {.name = "split-phis",
     .help = "give the members of small structs and arrays phis of their own",
     .run = bind<optimizerStep<optimize::splitPhis>>},
    {.name = "split-samplers",
     .help = "split combined image samplers, and move samplers off shared bindings",
     .run = bind<splitSamplers>,
     .needed = bind<hasSamplersToPlace>,
     .preserves = {.controlFlow = true}},
    {.name = "split-wide-integers",
     .help = "hold 64-bit integers in pairs of 32-bit ones",
     .run = bind<splitWideIntegers>,
     .needed = bind<hasWideIntegers>},
    {.name = "split-wide-stage-variables",
     .help = "pass 64-bit integers between stages as pairs of 32-bit ones",
     .run = bind<splitWideStageVariables>,
     .needed = bind<hasWideStageVariables>,
     .failureIsFatal = true},
    {.name = "strip-debug",
     .stable = true,
     .help = "remove locations, source text, names and debug records",
     .run = bind<stripDebug>,
     .touchesOnlyDebugInfo = true},
    {.name = "strip-nonsemantic",
     .stable = true,
     .help = "remove NonSemantic instructions and the locations that they gave",
     .run = bind<stripNonSemantic>,
     .touchesOnlyDebugInfo = true},
    {.name = "strip-stale-layouts",
     .help = "remove offsets and strides where Vulkan forbids them",
     .run = bind<stripStaleLayouts>},
    {.name = "structurize",
     .stable = true,
     .help = "give any reducible control flow its merge instructions",
     .run = bind<structurize>,
     .needed = bind<isUnstructured>,
     .failureIsFatal = true},
    {.name = "thread-exits",
     .help = "break or return at once where flags and tags lead there",
     .run = bind<optimizerStep<optimize::threadExits>>},
    {.name = "trim-dump",
     .help = "remove a linker dump's dead code, and its import of the custom set",
     .run = bind<trimDump>,
     .needed = bind<isDump>},
    {.name = "type-pointers",
     .help = "give each untyped pointer the type that it is used with",
     .run = bind<typePointers>,
     .needed = bind<mayHaveUntypedPointers>,
     .failureIsFatal = true},
    {.name = "uniform-barriers",
     .help = "make every invocation reach each barrier, as WGSL requires",
     .run = bind<makeBarriersUniform>,
     .needed = bind<hasBarriers>,
     .failureIsFatal = true},
    {.name = "unwind-kills",
     .help = "return from the callers of a function that has killed the invocation",
     .run = bind<unwindKills>,
     .needed = bind<mayKillInCallee>,
     .failureIsFatal = true},
    {.name = "upgrade-buffer-blocks",
     .help = "turn Uniform variables of a BufferBlock into StorageBuffer ones",
     .run = bind<upgradeBufferBlocks>,
     .needed = bind<hasBufferBlocks>,
     .preserves = {.controlFlow = true, .liveness = true}},
    {.name = "widen-half-floats",
     .help = "hold 16-bit floats in 32 bits, as --f16 says",
     .run = bind<widenHalfFloats>,
     .needed = bind<hasHalfFloats>},
    {.name = "widen-narrow-integers",
     .help = "hold 8-bit and 16-bit integers in 32 bits",
     .run = bind<widenNarrowIntegers>,
     .needed = bind<hasNarrowIntegers>},
};

static_assert(std::ranges::is_sorted(kPasses, {}, &PassInfo::name));

} // namespace

std::span<const PassInfo> registry() { return kPasses; }

const PassInfo* findPass(std::string_view name) {
  const PassInfo* found = std::ranges::lower_bound(kPasses, name, {}, &PassInfo::name);
  return found != std::end(kPasses) && found->name == name ? found : nullptr;
}

} // namespace weave::pipeline
