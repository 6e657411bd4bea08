#include "pipeline/pass_manager.h"

#include "ir/binary_writer.h"
#include "ir/decorations.h"
#include "ir/entry_points.h"
#include "ir/load.h"
#include "ir/spirv_tools.h"
#include "ir/tidy.h"
#include "ir/verifier.h"
#include "passes/debug/dumps.h"
#include "pipeline/pass_table.h"
#include "pipeline/spirv_opt.h"

#include <llvm/ADT/StringExtras.h>

#include <utility>

namespace weave::pipeline {
namespace {

SpirvOptGroup groupOf(llvm::ArrayRef<Step> steps, const Options& options, const Request& request) {
  SpirvOptGroup group{.options = options.spirvTools,
                      .validateAfterAll = options.validateAfterAll,
                      .printAll = options.printAll ? request.trace : nullptr};
  for (const Step& step : steps)
    group.flags.push_back(step.pass ? "--" + std::string(step.pass->name) : step.argument);
  return group;
}

/// We have our own versions of a few of spirv-opt's passes, such as `--strip-debug`.
bool spirvOptHas(const Step& step) {
  if (!step.pass)
    return true;
  llvm::Expected<bool> known = isSpirvOptFlag("--" + std::string(step.pass->name));
  return !llvm::errorToBool(known.takeError()) && *known && step.pass->promised && step.argument.empty();
}

bool takesEarlyDump(const Step& step) { return step.pass && step.pass->touchesOnlyDebugInfo; }

} // namespace

bool PassManager::run() {
  const bool wgsl = request_.format == Format::Wgsl;
  if ((wgsl || !llvm::all_of(options_.steps, takesEarlyDump)) && !reporter_.add(passes::refuseEarlyDump(module_)))
    return false;
  // Slots are planned first, so that they depend neither on the entry points kept nor on the passes.
  return (!wgsl || runNamed("plan-bindings")) &&
         (options_.wgsl.entryPoints.empty() || runNamed("select-entry-points")) && runSteps() &&
         (wgsl ? runWgslRecipe() : !options_.wgsl.flipY || runNamed("flip-y")) &&
         (endedWithSpirvOpt_ || print("after last pass"));
}

bool PassManager::runSteps() {
  for (llvm::ArrayRef<Step> rest = options_.steps; !rest.empty();) {
    const llvm::ArrayRef<Step> group = rest.take_while([](const Step& step) { return !step.pass; });
    if (!(group.empty() ? runPass(*rest.front().pass, rest.front().argument) : runGroup(group)))
      return false;
    rest = rest.drop_front(std::max<size_t>(group.size(), 1));
  }
  return true;
}

bool PassManager::runWgslRecipe() {
  if (!flattenDecorationGroups())
    return false;
  Survey survey(module_, context_);
  bool leftDeadCode = false;
  for (const PassInfo& pass : passTable()) {
    // Those of Bindings ran before the user's passes.
    if (pass.stage <= Stage::Bindings)
      continue;
    // Neighbouring checks all get their say.
    if (reporter_.failed() && !request_.keepGoing && !pass.checksOnly)
      return false;
    if (pass.needed && !pass.needed(survey))
      continue;
    timer_.lap("(survey)");
    const bool succeeded = runPass(pass);
    if (!succeeded && !canGoOnAfter(pass))
      return false;
    if (!pass.checksOnly || !succeeded) {
      survey.forgetAllBut(succeeded ? pass.keeps : Keeps{});
      leftDeadCode |= pass.stage > Stage::Cleanup && !pass.keeps.liveness;
    }
  }
  return (!reporter_.failed() || request_.keepGoing) && (!leftDeadCode || runNamed("remove-dead-code"));
}

bool PassManager::canGoOnAfter(const PassInfo& failed) {
  if (failed.checksOnly)
    return !request_.keepGoing || dropOtherStages();
  // What follows copes with an instruction that was not lowered, but relies on structured control flow.
  if (!request_.keepGoing || failed.stage == Stage::Structure || failed.stage == Stage::Control)
    return false;
  ir::tidy(module_);
  return !llvm::errorToBool(ir::verify(module_));
}

bool PassManager::dropOtherStages() {
  using enum spv::ExecutionModel;
  bool dropped = false;
  for (ir::Inst& inst : module_.entryPoints) {
    if (const spv::ExecutionModel model = ir::EntryPoint{inst}.model();
        model != Vertex && model != Fragment && model != GLCompute) {
      module_.erase(inst);
      dropped = true;
    }
  }
  return !dropped || (!module_.entryPoints.empty() && runNamed("remove-dead-code"));
}

bool PassManager::runNamed(std::string_view name) { return runPass(*findPass(name)); }

bool PassManager::runPass(const PassInfo& pass, std::string_view argument) {
  endedWithSpirvOpt_ = false;
  if (!flattenDecorationGroups() ||
      (options_.printAll && !pass.checksOnly && !print("before pass " + std::string(pass.name))))
    return false;
  const bool succeeded = reporter_.add(pass.run({module_, context_, argument}));
  if (succeeded && !pass.checksOnly)
    ir::tidy(module_);
  timer_.lap(pass.name);
  if (!succeeded || pass.checksOnly || !options_.validateAfterAll)
    return succeeded;

  llvm::Error failures = llvm::Error::success();
  for (ir::Diagnostic& failure : ir::takeDiagnostics(validateBetweenPasses(module_, options_.spirvTools)))
    failures = llvm::joinErrors(std::move(failures),
                                std::move(failure).note("after the pass `" + std::string(pass.name) + "`"));
  timer_.lap("(spirv-val)");
  return reporter_.add(std::move(failures));
}

bool PassManager::runGroup(llvm::ArrayRef<Step> steps) {
  const SpirvOptGroup group = groupOf(steps, options_, request_);
  const bool succeeded = reporter_.add(runSpirvOpt(module_, group));
  timer_.lap("spirv-opt " + llvm::join(group.flags, " "));
  reporter_.forgetIds();
  endedWithSpirvOpt_ = true;
  return succeeded;
}

bool PassManager::flattenDecorationGroups() {
  return std::exchange(flattened_, true) || reporter_.add(ir::flattenDecorationGroups(module_));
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
  if (request.format == Format::Wgsl || options.steps.empty() || !options.wgsl.entryPoints.empty() ||
      options.wgsl.flipY || !sources.remappings.empty() || !sources.text || !llvm::all_of(options.steps, spirvOptHas))
    return std::nullopt;
  // Without spirv-val, our verifier is all that keeps a malformed module from spirv-opt.
  if (ir::Module module; options.spirvTools.skipValidation && llvm::errorToBool(ir::load(words.vec(), module)))
    return std::nullopt;
  return runSpirvOptUnlifted(words, groupOf(options.steps, options, request), warnings);
}

} // namespace weave::pipeline
