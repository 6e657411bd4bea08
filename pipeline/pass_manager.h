#pragma once

#include "pipeline/context.h"
#include "pipeline/options.h"
#include "pipeline/timer.h"
#include "report/reporter.h"
#include "weave/weave.hpp"

namespace weave::pipeline {

/// Runs passes on one module. Diagnostics go to the reporter, and each member says whether the run may go on.
class PassManager {
public:
  PassManager(ir::Module& module, const Options& options, const Request& request, report::Reporter& reporter,
              Timer& timer)
      : module_(module), options_(options), request_(request), reporter_(reporter), timer_(timer),
        context_{.wgsl = options.wgsl} {}

  /// The passes that the flags name, and then for WGSL those that the module needs before the writer can print it.
  /// Under `Request::keepGoing`, that may be true although a pass has failed.
  bool run();

  const Context& context() const { return context_; }

private:
  bool runSteps();
  bool runWgslRecipe();
  bool runNamed(std::string_view name);
  bool runPass(const PassInfo& pass, std::string_view argument = {});
  bool runGroup(llvm::ArrayRef<Step> steps);
  bool canGoOnAfter(const PassInfo& failed);
  /// Of a stage that WGSL lacks, there is no more to say than that. False if no entry point is left.
  bool dropOtherStages();
  bool flattenDecorationGroups();
  bool print(const std::string& heading);

  ir::Module& module_;
  const Options& options_;
  const Request& request_;
  report::Reporter& reporter_;
  Timer& timer_;
  Context context_;
  bool flattened_ = false;
  /// spirv-opt prints the module after its own last pass.
  bool endedWithSpirvOpt_ = false;
};

/// What spirv-opt gives for `words`, if the flags are all its own and it takes the module.
std::optional<std::vector<uint32_t>> runAsSpirvOpt(ir::Words words, const Options& options, const Request& request,
                                                   std::vector<ir::Diagnostic>& warnings);

} // namespace weave::pipeline
