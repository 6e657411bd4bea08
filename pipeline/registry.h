/// Every pass of ours, by name. The registry feeds the flags and `--help`, and has no order: that is in `recipes.cc`.
#pragma once

#include "passes/support/analyses.h"
#include "pipeline/context.h"

namespace weave::pipeline {

struct RecipeStep;

/// All that a pass can be given.
struct Invocation {
  ir::Module& module;
  Context& context;
  passes::AnalysisCache& analyses;
  /// What followed `=` in the flag or the recipe.
  std::string_view argument;
};

struct PassInfo {
  /// Run as `--NAME` if it is stable, and otherwise as `--pass=NAME`.
  std::string_view name;
  /// Users may rely on the name.
  bool stable = false;
  /// The values that may follow `=`, such as "opline|100|200". Empty if it takes none.
  std::string_view values;
  bool valueRequired = false;
  std::string_view help;
  /// A pass has one of these two: a function, or a recipe of other passes, all of which run.
  llvm::Error (*run)(const Invocation&) = nullptr;
  std::span<const RecipeStep> (*recipe)() = nullptr;
  /// False only if the pass would change nothing, so that a recipe may skip it. Null means true.
  bool (*needed)(const Invocation&) = nullptr;
  /// If set, a flag that names the pass warns where it is not needed, and this says why it is not.
  std::string_view idleReason;
  /// It leaves the module as it is. A recipe reports the errors of neighbouring such passes together.
  bool readOnly = false;
  passes::PreservedAnalyses preserves;
  /// Later passes rely on its result, so `check` cannot look for more errors after it has failed.
  bool failureIsFatal = false;
  /// It leaves the code as it is, and so may run on a dump from before rust-gpu's linker has made that legal.
  bool touchesOnlyDebugInfo = false;
};

std::span<const PassInfo> registry();

/// Null if there is none.
const PassInfo* findPass(std::string_view name);

} // namespace weave::pipeline
