#include "passes/stages/fit_stages.h"

#include "passes/stages/select_entry_points.h"

#include <llvm/ADT/STLExtras.h>

#include <algorithm>

namespace weave::passes {
namespace {

using namespace ir;
using namespace target;
using namespace host;

/// The name of the pipeline that one vertex and one fragment shader form unasked.
constexpr const char* kOnlyPipeline = "render";

/// The shader of `stage` that `--pipeline` calls `name`.
llvm::Expected<EntryKey> findShader(const StagePlan& plan, StageBit stage, const std::string& name) {
  if (plan.varyings.contains({stage, name}))
    return EntryKey{stage, name};
  std::vector<std::string> all;
  std::vector<std::string> matches;
  for (const EntryKey& entry : llvm::make_first_range(plan.varyings)) {
    if (entry.stage == stage)
      all.push_back(entry.name);
    if (entry.stage == stage && plan.originalName(entry) == name)
      matches.push_back(entry.name);
  }
  if (matches.size() == 1)
    return EntryKey{stage, matches.front()};
  const std::string shader = std::string(stageName(stage)) + " shader";
  if (matches.empty())
    return error("--pipeline names the " + shader + " `" + name + "`, but there is none of that name")
        .help("the " + shader + "s are " + listNames(all));
  return error("--pipeline names the " + shader + " `" + name + "`, but several inputs have one")
      .help("name one of " + listNames(matches));
}

llvm::Error addNamedPipelines(const WgslOptions& options, StagePlan& plan) {
  for (const PipelineStages& named : options.pipelines) {
    if (std::ranges::count(plan.pipelines, named.name, &RenderPipeline::name) != 0)
      return error("two pipelines are called `" + named.name + "`").help("give each --pipeline a name of its own");
    RenderPipeline& pipeline = plan.pipelines.emplace_back(RenderPipeline{named.name});
    if (llvm::Error failure = findShader(plan, kVertexStage, named.vertex).moveInto(pipeline.vertex))
      return failure;
    if (!named.fragment.empty())
      if (llvm::Error failure = findShader(plan, kFragmentStage, named.fragment).moveInto(pipeline.fragment.emplace()))
        return failure;
  }
  return llvm::Error::success();
}

/// Adds the pipeline if there is one shader of each stage in the module, or among those that are kept.
void addOnlyPipeline(const WgslOptions& options, StagePlan& plan) {
  std::vector<EntryKey> shaders;
  for (const EntryKey& entry : llvm::make_first_range(plan.varyings))
    if (plan.varyings.size() == 2 || isSelected(entry, options, plan))
      shaders.push_back(entry);
  if (shaders.size() == 2 && shaders[0].stage != shaders[1].stage)
    plan.pipelines.push_back({kOnlyPipeline, shaders[0], shaders[1]});
}

void addEntryPoint(Module& module, const EntryCopy& wanted) {
  const EntryPoint original{
      *llvm::find_if(module.entryPoints, [&](Inst& inst) { return EntryKey::of({inst}) == wanted.original; })};
  std::vector<uint32_t> operands{word(original.model()), original.function()};
  appendString(operands, wanted.copy.name);
  llvm::append_range(operands, original.interface());
  module.entryPoints.append(module.create(Op::OpEntryPoint, 0, operands));
}

} // namespace

llvm::Error fitStages(Module& module, const WgslOptions& options, HostChanges& host) {
  if (!hasStagesToFit(module, options))
    return llvm::Error::success();
  StagePlan& plan = host.stages;
  plan.pipelines.clear();
  const VariableUses uses(module);
  for (Inst& inst : module.entryPoints)
    if (const EntryPoint entry{inst}; stageOf(entry.model()) & (kVertexStage | kFragmentStage))
      plan.varyings[EntryKey::of(entry)] =
          declaredVaryings(module, StageInterface(module, entry, uses.below(module.function(entry.function()))));
  if (options.pipelines.empty())
    addOnlyPipeline(options, plan);
  else if (llvm::Error failure = addNamedPipelines(options, plan))
    return failure;

  for (const EntryCopy& copy : fitPipelines(plan))
    addEntryPoint(module, copy);
  if (plan.pipelines.empty() || plan.varyings.size() > 2)
    if (std::optional<Diagnostic> warning = fitLikelyPairs(plan); warning)
      module.warnings.push_back(std::move(*warning));
  return llvm::Error::success();
}

bool hasStagesToFit(const Module& module, const WgslOptions& options) {
  const auto has = [&](spv::ExecutionModel model) {
    return llvm::any_of(module.entryPoints, [&](Inst& inst) { return EntryPoint{inst}.model() == model; });
  };
  return !options.pipelines.empty() || (has(spv::ExecutionModel::Vertex) && has(spv::ExecutionModel::Fragment));
}

} // namespace weave::passes
