#include "passes/interface/check_support.h"
#include "passes/interface/flip_y.h"
#include "passes/interface/infer_depth_textures.h"
#include "passes/interface/lower_built_ins.h"
#include "passes/interface/lower_image_operations.h"
#include "passes/interface/lower_sparse_images.h"
#include "passes/interface/match_interpolation.h"
#include "passes/interface/place_push_constants.h"
#include "passes/interface/plan_bindings.h"
#include "passes/interface/select_entry_points.h"
#include "passes/interface/separate_aliased_images.h"
#include "passes/interface/separate_vertex_resources.h"
#include "passes/interface/settle_image_types.h"
#include "passes/interface/split_built_in_blocks.h"
#include "passes/interface/split_samplers.h"
#include "pipeline/pass_table.h"

namespace weave::pipeline {
namespace {

using ir::Op;

/// Adapts a pass that follows the options and tells the host what it changed.
template <llvm::Error (*Pass)(ir::Module&, const ir::WgslOptions&, ir::HostChanges&)>
llvm::Error withHost(const Invocation& call) {
  return Pass(call.module, call.context.wgsl, call.context.host);
}

template <bool (*Has)(const ir::Module&)>
bool when(const Survey& survey) {
  return Has(survey.module);
}

llvm::Error plan(const Invocation& call) {
  passes::planBindings(call.module, call.context.wgsl, call.context.host);
  return llvm::Error::success();
}

llvm::Error select(const Invocation& call) {
  return passes::selectEntryPoints(call.module, call.context.wgsl.entryPoints);
}

} // namespace

std::vector<PassInfo> interfaceRows() {
  return {
      {.name = "plan-bindings",
       .help = "set aside bindings for push constants and split samplers",
       .run = plan,
       .stage = Stage::Bindings,
       .checksOnly = true},
      {.name = "select-entry-points",
       .help = "keep the entry points that --entry-point names",
       .run = select,
       .stage = Stage::Bindings},
      // These two come before the check, so that it sees what is really used.
      {.name = "split-built-in-blocks",
       .help = "make each used member of gl_PerVertex a variable",
       .run = plain<passes::splitBuiltInBlocks>,
       .stage = Stage::Cleanup,
       .needed = when<passes::hasBuiltInBlocks>,
       .keeps = {.controlFlow = true}},
      {.name = "lower-sparse-images",
       .help = "make sparse image instructions ordinary ones, if residency is ignored",
       .run = plain<passes::lowerSparseImages>,
       .stage = Stage::Cleanup,
       .needed =
           [](const Survey& survey) {
             return survey.features().hasBetween(Op::OpImageSparseSampleImplicitLod, Op::OpImageSparseDrefGather) ||
                    survey.features().has(Op::OpImageSparseRead);
           }},
      {.name = "check-support",
       .help = "report the stages, built-ins and resources that the WGSL target lacks",
       .run = withHost<passes::checkSupport>,
       .stage = Stage::Cleanup,
       .checksOnly = true},
      {.name = "lower-built-ins",
       .help = "compute the draw parameters and other inputs that WGSL lacks",
       .run = withHost<passes::lowerBuiltIns>,
       .stage = Stage::Interface,
       .needed = when<passes::hasComputedBuiltIns>},
      {.name = "place-push-constants",
       .help = "make the push constants a uniform buffer",
       .run = withHost<passes::placePushConstants>,
       .stage = Stage::Interface,
       .needed =
           [](const Survey& survey) {
             return survey.features().has(spv::StorageClass::PushConstant) &&
                    survey.context.wgsl.pushConstants == ir::PushConstants::Uniform;
           },
       .keeps = {.controlFlow = true, .liveness = true}},
      // Before the types are settled: what it leaves decides whether a 1D image can stay one.
      {.name = "lower-image-operations",
       .help = "rewrite the image instructions that WGSL lacks",
       .run = plain<passes::lowerImageOperations>,
       .stage = Stage::Interface,
       .needed =
           [](const Survey& survey) {
             return survey.features().has(Op::OpTypeImage) && passes::hasImageOperationsToLower(survey.module);
           }},
      {.name = "split-samplers",
       .help = "split combined image samplers, and move samplers off shared bindings",
       .run = withHost<passes::splitSamplers>,
       .stage = Stage::Interface,
       .needed = [](const Survey& survey) { return !survey.context.host.plan->samplers.empty(); },
       .keeps = {.controlFlow = true}},
      {.name = "settle-image-types",
       .help = "give storage formats, and replace subpass inputs and other images that WGSL lacks",
       .run = withHost<passes::settleImageTypes>,
       .stage = Stage::Interface,
       .needed = when<passes::hasUnsettledImageTypes>},
      {.name = "separate-aliased-images",
       .help = "merge or move images and samplers that share a binding",
       .run = withHost<passes::separateAliasedImages>,
       .stage = Stage::Interface,
       .needed =
           [](const Survey& survey) {
             return survey.features().has(spv::StorageClass::UniformConstant) &&
                    passes::hasAliasedImages(survey.module);
           }},
      {.name = "infer-depth-textures",
       .help = "tell depth textures and comparison samplers from the others",
       .run = withHost<passes::inferDepthTextures>,
       .stage = Stage::Interface,
       .needed =
           [](const Survey& survey) {
             return survey.features().hasBetween(Op::OpImageSampleDrefImplicitLod, Op::OpImageSampleDrefExplicitLod) ||
                    survey.features().has(Op::OpImageDrefGather) ||
                    (survey.features().has(Op::OpTypeImage) && passes::declaresDepthImages(survey.module));
           }},
      {.name = "separate-vertex-resources",
       .help = "give vertex shaders read-only variables for what other stages write",
       .run = plain<passes::separateVertexResources>,
       .stage = Stage::Interface,
       .needed = when<passes::mixesVertexAndOtherStages>},
      {.name = "match-interpolation",
       .help = "give vertex outputs the interpolation of the fragment inputs that they feed",
       .run = plain<passes::matchInterpolation>,
       .stage = Stage::Interface,
       .needed =
           [](const Survey& survey) {
             using enum spv::Decoration;
             const auto has = [&](spv::Decoration decoration) { return survey.features().has(decoration); };
             return (has(Flat) || has(NoPerspective) || has(Centroid) || has(Sample)) &&
                    passes::mixesVertexAndOtherStages(survey.module);
           }},
      {.name = "flip-y",
       .help = "negate the y of Position",
       .run = plain<passes::flipY>,
       .stage = Stage::Interface,
       .needed = [](const Survey& survey) { return survey.context.wgsl.flipY; }},
  };
}

} // namespace weave::pipeline
