#include "pipeline/recipes.h"

#include "pipeline/registry.h"
#include "target/differences.h"

#include <llvm/ADT/STLExtras.h>

namespace weave::pipeline {
namespace {

using target::WgslOptions;

constexpr std::nullptr_t kPassesFromFlags = nullptr;

bool namesEntryPoints(const WgslOptions& options) { return !options.entryPoints.empty(); }
bool namesPasses(const Options& options) { return !options.passes.empty(); }
bool namesRecipeSteps(const Options& options) {
  return llvm::any_of(options.passes, [](const PassRequest& request) { return request.pass && !request.pass->stable; });
}
bool fixesBindingTypes(const WgslOptions& options) { return !options.bindingTypes.empty(); }
bool flipsY(const WgslOptions& options) { return options.flipY; }
bool logs(const WgslOptions& options) { return options.log; }
bool optimizes(const WgslOptions& options) { return options.optimize; }
bool lacksInt64(const WgslOptions& options) { return !options.target.has(target::Capability::Int64); }
bool lacksLargeShaders(const WgslOptions& options) { return !options.target.has(target::Capability::LargeShaders); }
bool needsGuaranteedSize(const WgslOptions& options) {
  return lacksLargeShaders(options) && !options.allows(target::Difference::LargeShader);
}
bool lacksImmediates(const WgslOptions& options) { return options.pushConstants == target::PushConstants::Uniform; }

} // namespace

Recipe wgslRecipe() {
  static const RecipeStep steps[] = {
      // No other pass takes an untyped variable for a resource.
      "type-pointers",
      {"record-bindings", namesPasses},
      // Before the plan, since they may move bindings.
      kPassesFromFlags,
      // Before the stages are fitted, since these two change what passes between them.
      "forward-clip-distances",
      "lower-interpolate-at",
      // These two see all entry points, so that no slot and no interpolation depends on which are kept.
      "fit-stages",
      "plan-bindings",
      "move-bindings",
      {"select-entry-points", namesEntryPoints},
      "lower-extensions",
      // The host sees a long vector as the array that it becomes.
      "lower-long-vectors",
      "record-buffer-types",

      {"add-log", logs},
      "lower-abort=return",
      "remove-nonsemantic-instructions",
      // From here on, every function has valid merge instructions.
      "structurize",
      "end-panic-loops",

      // These come before the checks, which are to see only what is really used and cannot be rewritten.
      "split-wide-stage-variables",
      "remove-dead-code",
      "split-built-in-blocks",
      "add-position",
      "lower-sparse-images",
      "propagate-image-operands",
      "lower-compute-derivatives",
      "check-support",
      "check-number-types",

      // Afterwards, a function body uses no specialization constant but scalars that can be overrides.
      "flatten-workgroup-arrays",
      "clear-workgroup-memory",
      "open-trailing-arrays",
      "freeze-spec-constants",
      "make-overrides",
      "lower-spec-constant-ops",

      // Afterwards, a pointer is a variable, an access chain or a parameter, and a handle is loaded from a global.
      "flatten-pointer-structs",
      "lower-ray-queries",

      // These two read decorations that other passes do not carry over to the instructions that they make.
      "round-conversions",
      "isolate-precise-floats",

      // Afterwards, stage variables, images and samplers are ones that WGSL has.
      "keep-sample-rate",
      "lower-built-ins",
      {"place-push-constants", lacksImmediates},
      // Before the image types: what it leaves decides whether a 1D image can stay one.
      "lower-image-operations",
      "split-samplers",
      "legalize-image-types",
      "separate-aliased-images",
      "infer-depth-textures",
      // After the passes that make arrays of their own, such as the samplers of an array of combined ones.
      "split-handle-arrays",
      "lower-texel-buffers",
      "separate-vertex-resources",
      {"set-binding-types", fixesBindingTypes},
      {"flip-y", flipsY},

      // Afterwards, WGSL's layout rules give the SPIR-V's offsets.
      "upgrade-buffer-blocks",
      // Before the layouts, since it makes volatile reads atomic.
      "lower-synchronization",
      "legalize-buffer-layouts",
      "pack-narrow-memory",
      "separate-components",
      // After the layouts and the packing, which make narrow stores atomic.
      "separate-atomics",
      // After both, to take apart what they put together.
      "expand-logical-copies",

      // Each of these may produce what a later one takes away, and nothing that an earlier one does.
      "lower-subgroups",
      "derive-subgroup-ids",
      "expand-arithmetic",
      "widen-half-floats",
      "widen-narrow-integers",
      {"split-wide-integers", lacksInt64},

      // After the checks and the lowerings, so that it changes no error and also tidies what they have made.
      {"optimize", optimizes},
      // Again, since the only use of such an input may have been in code that never runs.
      {"keep-sample-rate", optimizes},

      // Once each type has its size in WGSL, and before uniformity is judged, which these can change.
      "share-constant-tables",
      {"fit-variables", lacksLargeShaders},

      // Control flow comes last, since any pass above may add branches.
      "guard-compare-exchanges",
      "unwind-kills",
      "simplify-exits",
      // Its limit leaves room for the levels that the next two add.
      "limit-nesting",
      // Grouping exits could destroy uniformity, so this pass groups those of functions with barriers itself. No later
      // pass may part a load from the barriers around it: the three are one `workgroupUniformLoad`.
      "uniform-barriers",
      "group-exits",

      "remove-dead-code",
      // Last, since it counts the variables that the writer would declare.
      {"spill-values", needsGuaranteedSize},
      "check-buffer-layouts",
      "check-limits",
  };
  return steps;
}

Recipe linkInputRecipe() {
  static const RecipeStep steps[] = {
      "record-bindings",
      kPassesFromFlags,
  };
  return steps;
}

Recipe spirvRecipe() {
  static const RecipeStep steps[] = {
      {"record-bindings", namesRecipeSteps},
      {"select-entry-points", namesEntryPoints},
      kPassesFromFlags,
      {"flip-y", flipsY},
  };
  return steps;
}

Recipe rustGpuRecipe() {
  static const RecipeStep steps[] = {
      // Aborts become returns before the structurizer places the exits.
      "lower-abort=return",
      "lower-custom-debuginfo",
      "structurize",
      "merge-duplicate-types",
      "flatten-pointer-structs",
      "trim-dump",
      "strip-stale-layouts",
      // Last, since any step before may add a variable or a type.
      "meet-vulkan-rules",
  };
  return steps;
}

RecipeStep::RecipeStep(const char* call, bool (*isWanted)(const WgslOptions&))
    : RecipeStep(call, [isWanted](const Options& options) { return isWanted(options.wgsl); }) {}

RecipeStep::RecipeStep(const char* call, std::function<bool(const Options&)> isWanted) : wanted(std::move(isWanted)) {
  const auto [name, value] = llvm::StringRef(call).split('=');
  pass = findPass(name);
  argument = value;
  if (!pass)
    llvm::report_fatal_error("a recipe names the pass `" + name + "`, which is not in the registry");
}

} // namespace weave::pipeline
