#pragma once

#include "pipeline/recipes.h"
#include "pipeline/registry.h"
#include "pipeline/timer.h"
#include "report/reporter.h"
#include "weave/weave.hpp"

namespace weave::pipeline {

/// Runs passes on one module. Diagnostics go to the reporter, and each member says whether the run may go on.
class PassManager {
public:
  PassManager(ir::Module& module, const Options& options, const Request& request, report::Reporter& reporter,
              Timer& timer, host::HostChanges host = {})
      : module_(module), options_(options), request_(request), reporter_(reporter), timer_(timer),
        context_{.wgsl = options.wgsl, .host = std::move(host)}, analyses_(module) {
    context_.host.wantsTypes = request.reflection || request.typescript || request.rust;
    // The generated Rust is for that release.
    if (request.rust)
      context_.wgsl.wgpuVersion = target::kNewestWgpu;
  }

  /// Runs the recipe for the output's format, which has the passes that the flags name in it. Under
  /// `Request::keepGoing`, the result may be true although a pass has failed.
  bool run();
  /// Runs what comes before linking, on one of the inputs.
  bool runBeforeLinking();

  const Context& context() const { return context_; }

private:
  /// Skips the passes that have nothing to do, and goes on after a failure for as long as that finds further errors.
  bool runRecipe(Recipe recipe);
  bool runRecipeOfPass(const PassInfo& pass);
  bool runPassesFromFlags();
  bool runRequested(const PassRequest& request);
  bool runPass(const PassInfo& pass, std::string_view argument = {});
  bool runSpirvOptPasses(llvm::ArrayRef<PassRequest> requests);
  bool recoverFrom(const PassInfo& failed);
  /// Removes the entry points of stages that WGSL lacks, so that their code gives no further errors. False if no entry
  /// point is left.
  bool dropUnsupportedStages();
  bool flattenDecorationGroups();
  bool validateAfter(const PassInfo& pass);
  bool print(const std::string& heading);
  Invocation invocation(std::string_view argument) { return {module_, context_, analyses_, argument}; }
  /// Once a pass has failed, the module holds what the later ones were never meant to see.
  bool checksRecipe() const { return options_.checkRecipe && !reporter_.failed(); }

  ir::Module& module_;
  const Options& options_;
  const Request& request_;
  report::Reporter& reporter_;
  Timer& timer_;
  Context context_;
  passes::AnalysisCache analyses_;
  bool validatesEachPass_ = options_.validateAfterAll;
  bool flattened_ = false;
  /// spirv-opt prints the module after its own last pass.
  bool endedWithSpirvOpt_ = false;
};

/// What spirv-opt gives for `words`, if the flags are all its own and it takes the module.
std::optional<std::vector<uint32_t>> runAsSpirvOpt(ir::Words words, const Options& options, const Request& request,
                                                   std::vector<ir::Diagnostic>& warnings);

} // namespace weave::pipeline
