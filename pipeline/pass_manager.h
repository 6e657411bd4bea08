#pragma once

#include "ir/module.h"
#include "pipeline/context.h"
#include "pipeline/options.h"

#include <functional>

namespace weave::pipeline {

/// Runs passes on one module.
class PassManager {
public:
  PassManager(ir::Module& module, const Options& options, const std::function<void(std::string_view)>& trace)
      : module_(module), options_(options), trace_(trace), context_{.wgsl = options.wgsl} {}

  /// The passes that the flags name, in their order.
  llvm::Error runSteps();
  /// The rows of the table that the module needs before the WGSL writer can print it.
  llvm::Error runWgslRecipe();

  const Context& context() const { return context_; }

private:
  llvm::Error flattenGroupsOnce();
  llvm::Error runPass(const PassInfo& pass, std::string_view argument);

  ir::Module& module_;
  const Options& options_;
  const std::function<void(std::string_view)>& trace_;
  Context context_;
  bool flattened_ = false;
};

} // namespace weave::pipeline
