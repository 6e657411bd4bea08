/// The order in which passes run.
#pragma once

#include "pipeline/options.h"

#include <functional>
#include <span>

namespace weave::pipeline {

struct RecipeStep {
  /// `call` is "NAME" or "NAME=ARGUMENT", as after `--pass=`.
  RecipeStep(const char* call, std::function<bool(const Options&)> isWanted = {});
  RecipeStep(const char* call, bool (*isWanted)(const target::WgslOptions&));
  RecipeStep(std::nullptr_t) {}

  /// Null stands for the passes that the flags name.
  const PassInfo* pass = nullptr;
  std::string_view argument;
  /// Whether the options call for the step. Null means always.
  std::function<bool(const Options&)> wanted;
};

using Recipe = std::span<const RecipeStep>;

/// From any input to a module that the WGSL writer can print.
Recipe wgslRecipe();

/// What runs on each input of `link`. The WGSL recipe then runs on the linked module, without the passes from flags.
Recipe linkInputRecipe();

/// All that runs when the output is SPIR-V.
Recipe spirvRecipe();

/// `--legalize-rust-gpu`: from a shipped rust-gpu module or a post-inline dump to valid Vulkan SPIR-V.
Recipe rustGpuRecipe();

} // namespace weave::pipeline
