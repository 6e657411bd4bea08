#include "target/built_ins.h"

#include <algorithm>

namespace weave::target {

using namespace ir;

namespace {

using spv::BuiltIn;
using enum BuiltInValue::Scalar;
using enum BuiltInValue::Support;

constexpr uint8_t kSubgroupStages = kFragmentStage | kComputeStage;
constexpr uint8_t kGraphicsStages = kVertexStage | kFragmentStage;

constexpr BuiltInValue kBuiltIns[] = {
    {BuiltIn::Position, "position", 0, kVertexStage, F32, 4},
    {BuiltIn::FragCoord, "position", kFragmentStage, 0, F32, 4},
    {BuiltIn::VertexIndex, "vertex_index", kVertexStage, 0, U32, 1},
    {BuiltIn::InstanceIndex, "instance_index", kVertexStage, 0, U32, 1},
    {BuiltIn::ClipDistance, "clip_distances", 0, kVertexStage, F32, 1, Standard, "clip_distances"},
    {BuiltIn::FrontFacing, "front_facing", kFragmentStage, 0, Bool, 1},
    {BuiltIn::FragDepth, "frag_depth", 0, kFragmentStage, F32, 1},
    {BuiltIn::SampleId, "sample_index", kFragmentStage, 0, U32, 1},
    {BuiltIn::SampleMask, "sample_mask", kFragmentStage, kFragmentStage, U32, 1},
    {BuiltIn::PrimitiveId, "primitive_index", kFragmentStage, 0, U32, 1, Standard, "primitive_index"},
    {BuiltIn::GlobalInvocationId, "global_invocation_id", kComputeStage, 0, U32, 3},
    {BuiltIn::LocalInvocationId, "local_invocation_id", kComputeStage, 0, U32, 3},
    {BuiltIn::LocalInvocationIndex, "local_invocation_index", kComputeStage, 0, U32, 1},
    {BuiltIn::WorkgroupId, "workgroup_id", kComputeStage, 0, U32, 3},
    {BuiltIn::NumWorkgroups, "num_workgroups", kComputeStage, 0, U32, 3},
    {BuiltIn::SubgroupSize, "subgroup_size", kSubgroupStages, 0, U32, 1, Standard, "subgroups"},
    {BuiltIn::SubgroupLocalInvocationId, "subgroup_invocation_id", kSubgroupStages, 0, U32, 1, Standard, "subgroups"},
    {BuiltIn::SubgroupId, "subgroup_id", kComputeStage, 0, U32, 1, Standard, "subgroups", "", "subgroup_id"},
    {BuiltIn::NumSubgroups, "num_subgroups", kComputeStage, 0, U32, 1, Standard, "subgroups", "", "subgroup_id"},
    {BuiltIn::ViewIndex, "view_index", kGraphicsStages, 0, U32, 1, Standard, "", "multiview", "",
     Capability::Multiview},
    {BuiltIn::BaryCoordKHR, "barycentric", kFragmentStage, 0, F32, 3, Standard, "", "shader-barycentrics", "",
     Capability::Barycentrics},
    {BuiltIn::BaryCoordNoPerspKHR, "barycentric_no_perspective", kFragmentStage, 0, F32, 3, Standard, "",
     "shader-barycentrics", "", Capability::Barycentrics},
    {BuiltIn::PointSize, "", 0, kVertexStage, F32, 1, Fixed},
    {BuiltIn::PointCoord, "", kFragmentStage, 0, F32, 2, Computed},
    {BuiltIn::BaseVertex, "", kVertexStage, 0, U32, 1, Computed},
    {BuiltIn::BaseInstance, "", kVertexStage, 0, U32, 1, Computed},
    {BuiltIn::DrawIndex, "", kVertexStage, 0, U32, 1, Computed},
    {BuiltIn::DeviceIndex, "", kGraphicsStages | kComputeStage, 0, U32, 1, Computed},
    {BuiltIn::SubgroupEqMask, "", kSubgroupStages, 0, U32, 4, Computed},
    {BuiltIn::SubgroupGeMask, "", kSubgroupStages, 0, U32, 4, Computed},
    {BuiltIn::SubgroupGtMask, "", kSubgroupStages, 0, U32, 4, Computed},
    {BuiltIn::SubgroupLeMask, "", kSubgroupStages, 0, U32, 4, Computed},
    {BuiltIn::SubgroupLtMask, "", kSubgroupStages, 0, U32, 4, Computed},
};

} // namespace

StageBit stageOf(spv::ExecutionModel model) {
  switch (model) {
  case spv::ExecutionModel::Vertex: return kVertexStage;
  case spv::ExecutionModel::Fragment: return kFragmentStage;
  case spv::ExecutionModel::GLCompute: return kComputeStage;
  default: return kNoStage;
  }
}

std::string_view stageName(StageBit stage) {
  return stage == kVertexStage ? "vertex" : stage == kFragmentStage ? "fragment" : "compute";
}

const BuiltInValue* findBuiltIn(BuiltIn builtIn) {
  const auto* found = std::ranges::find(kBuiltIns, builtIn, &BuiltInValue::builtIn);
  return found == std::end(kBuiltIns) ? nullptr : found;
}

} // namespace weave::target
