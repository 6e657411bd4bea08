#include "pipeline/pass_manager.h"

#include "ir/analysis/entry_points.h"
#include "ir/io/binary_writer.h"
#include "ir/io/load.h"
#include "ir/io/spirv_tools.h"
#include "ir/normalize.h"
#include "ir/verify/verifier.h"
#include "passes/rust_gpu/dumps.h"
#include "passes/support/decoration_groups.h"
#include "pipeline/recipe_check.h"
#include "pipeline/spirv_opt.h"
#include "target/built_ins.h"

#include <llvm/ADT/StringExtras.h>

#include <utility>

namespace weave::pipeline {
namespace {

SpirvOptGroup groupOf(llvm::ArrayRef<PassRequest> steps, const Options& options, const Request& request) {
  SpirvOptGroup group{.options = options.spirvTools,
                      .validateAfterAll = options.validateAfterAll,
                      .printAll = options.printAll ? request.trace : nullptr};
  for (const PassRequest& step : steps)
    group.flags.push_back(step.pass ? "--" + std::string(step.pass->name) : step.argument);
  return group;
}

/// We have our own versions of a few of spirv-opt's passes, such as `--strip-debug`.
bool spirvOptHas(const PassRequest& step) {
  if (!step.pass)
    return true;
  llvm::Expected<bool> known = isSpirvOptFlag("--" + std::string(step.pass->name));
  return !llvm::errorToBool(known.takeError()) && *known && step.pass->stable && step.argument.empty();
}

bool takesEarlyDump(const PassRequest& step) { return step.pass && step.pass->touchesOnlyDebugInfo; }

} // namespace

bool PassManager::run() {
  const bool wgsl = request_.format == Format::Wgsl;
  context_.wgsl.log &= wgsl;
  if ((wgsl || !llvm::all_of(options_.passes, takesEarlyDump)) && !reporter_.add(passes::refuseEarlyDump(module_)))
    return false;
  // A dump's entry points do not yet list all that they use, and the passes take those lists to be complete.
  if (wgsl && passes::isDump(module_))
    ir::completeInterfaces(module_);
  if (!runRecipe(wgsl ? wgslRecipe() : spirvRecipe()))
    return false;
  return endedWithSpirvOpt_ || print("after last pass");
}

bool PassManager::runBeforeLinking() {
  return reporter_.add(passes::refuseEarlyDump(module_)) && runRecipe(linkInputRecipe()) && !reporter_.failed();
}

bool PassManager::runRecipe(Recipe recipe) {
  for (const RecipeStep& step : recipe) {
    if (!step.pass) {
      if (reporter_.failed() || !runPassesFromFlags())
        return false;
      continue;
    }
    const PassInfo& pass = *step.pass;
    if (reporter_.failed() && !request_.keepGoing && !pass.readOnly)
      return false;
    if (step.wanted && !step.wanted(options_))
      continue;
    if (!flattenDecorationGroups())
      return false;
    if (pass.needed && !pass.needed(invocation(step.argument))) {
      if (checksRecipe() && !reporter_.add(checkSkippedPass(pass, invocation(step.argument))))
        return false;
      continue;
    }
    timer_.lap("(analyses)");
    if (!runPass(pass, step.argument) && !recoverFrom(pass))
      return false;
  }
  return !reporter_.failed() || request_.keepGoing;
}

bool PassManager::runPassesFromFlags() {
  const auto isSpirvOpts = [](const PassRequest& request) { return !request.pass; };
  for (llvm::ArrayRef<PassRequest> rest = options_.passes; !rest.empty();) {
    const llvm::ArrayRef<PassRequest> group = rest.take_while(isSpirvOpts);
    if (!(group.empty() ? runRequested(rest.front()) : runSpirvOptPasses(group)))
      return false;
    rest = rest.drop_front(std::max<size_t>(group.size(), 1));
  }
  return true;
}

bool PassManager::runRequested(const PassRequest& request) {
  const PassInfo& pass = *request.pass;
  if (!pass.idleReason.empty() && !pass.needed(invocation(request.argument)))
    module_.warnings.push_back(
        ir::warning("`--" + llvm::StringRef(pass.name) + "` changes nothing: " + pass.idleReason));
  return runPass(pass, request.argument);
}

bool PassManager::runPass(const PassInfo& pass, std::string_view argument) {
  if (pass.recipe)
    return runRecipeOfPass(pass);
  endedWithSpirvOpt_ = false;
  if (!flattenDecorationGroups() || (options_.printAll && !print("before pass " + std::string(pass.name))))
    return false;
  const bool succeeded = reporter_.add(pass.run(invocation(argument)));
  if (succeeded && !pass.readOnly) {
    ir::normalize(module_);
    analyses_.invalidate(pass.preserves);
  }
  timer_.lap(pass.name);
  if (!succeeded || pass.readOnly)
    return succeeded;
  if (checksRecipe() && !reporter_.add(checkAfterPass(pass, invocation(argument))))
    return false;
  return !validatesEachPass_ || validateAfter(pass);
}

bool PassManager::runRecipeOfPass(const PassInfo& pass) {
  // Such a recipe starts from invalid SPIR-V, which its steps repair one by one.
  const bool validates = std::exchange(validatesEachPass_, false);
  const bool succeeded =
      llvm::all_of(pass.recipe(), [&](const RecipeStep& step) { return runPass(*step.pass, step.argument); });
  validatesEachPass_ = validates;
  return succeeded && (!validates || validateAfter(pass));
}

bool PassManager::runSpirvOptPasses(llvm::ArrayRef<PassRequest> requests) {
  const SpirvOptGroup group = groupOf(requests, options_, request_);
  const bool succeeded = reporter_.add(runSpirvOpt(module_, group));
  timer_.lap("spirv-opt " + llvm::join(group.flags, " "));
  analyses_.invalidate();
  reporter_.forgetIds();
  endedWithSpirvOpt_ = true;
  return succeeded;
}

bool PassManager::recoverFrom(const PassInfo& failed) {
  analyses_.invalidate();
  if (failed.failureIsFatal)
    return false;
  if (failed.readOnly)
    return !request_.keepGoing || dropUnsupportedStages();
  if (!request_.keepGoing)
    return false;
  // What follows copes with an instruction that was not lowered, as long as the module is well formed.
  ir::normalize(module_);
  return !llvm::errorToBool(ir::verify(module_));
}

bool PassManager::dropUnsupportedStages() {
  bool dropped = false;
  for (ir::Inst& inst : module_.entryPoints) {
    if (target::stageOf(ir::EntryPoint{inst}.model()) == target::kNoStage) {
      module_.erase(inst);
      dropped = true;
    }
  }
  return !dropped || (!module_.entryPoints.empty() && runPass(*findPass("remove-dead-code")));
}

bool PassManager::validateAfter(const PassInfo& pass) {
  llvm::Error failures = llvm::Error::success();
  for (ir::Diagnostic& failure : ir::takeDiagnostics(validateBetweenPasses(module_, options_.spirvTools)))
    failures = llvm::joinErrors(std::move(failures),
                                std::move(failure).note("after the pass `" + std::string(pass.name) + "`"));
  timer_.lap("(spirv-val)");
  return reporter_.add(std::move(failures));
}

bool PassManager::flattenDecorationGroups() {
  return std::exchange(flattened_, true) || reporter_.add(passes::flattenDecorationGroups(module_));
}

bool PassManager::print(const std::string& heading) {
  if (!options_.printAll || !request_.trace)
    return true;
  auto words = ir::writeBinary(module_);
  auto text = words ? ir::disassemble(*words) : words.takeError();
  if (!text)
    return reporter_.add(text.takeError());
  request_.trace("; IR " + heading + "\n" + *text + "\n");
  timer_.restart();
  return true;
}

std::optional<std::vector<uint32_t>> runAsSpirvOpt(ir::Words words, const Options& options, const Request& request,
                                                   std::vector<ir::Diagnostic>& warnings) {
  const report::SourceOptions& sources = options.sources;
  if (request.format == Format::Wgsl || options.passes.empty() || !options.wgsl.entryPoints.empty() ||
      options.wgsl.flipY || !sources.remappings.empty() || !sources.text || !llvm::all_of(options.passes, spirvOptHas))
    return std::nullopt;
  // Without spirv-val, our verifier is all that keeps a malformed module from spirv-opt.
  if (ir::Module module; options.spirvTools.skipValidation && llvm::errorToBool(ir::load(words.vec(), module)))
    return std::nullopt;
  return runSpirvOptUnlifted(words, groupOf(options.passes, options, request), warnings);
}

} // namespace weave::pipeline
