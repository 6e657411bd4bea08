#include "target/ray_queries.h"

#include "ir/constants.h"

#include <algorithm>

namespace weave::target {
namespace {

using ir::Op;

constexpr IntersectionMember kMembers[] = {
    {Op::OpRayQueryGetIntersectionTypeKHR, "kind"},
    {Op::OpRayQueryGetIntersectionTKHR, "t"},
    {Op::OpRayQueryGetIntersectionInstanceCustomIndexKHR, "instance_custom_data"},
    {Op::OpRayQueryGetIntersectionInstanceIdKHR, "instance_index"},
    {Op::OpRayQueryGetIntersectionInstanceShaderBindingTableRecordOffsetKHR, "sbt_record_offset"},
    {Op::OpRayQueryGetIntersectionGeometryIndexKHR, "geometry_index"},
    {Op::OpRayQueryGetIntersectionPrimitiveIndexKHR, "primitive_index"},
    {Op::OpRayQueryGetIntersectionBarycentricsKHR, "barycentrics"},
    {Op::OpRayQueryGetIntersectionFrontFaceKHR, "front_face"},
    {Op::OpRayQueryGetIntersectionObjectToWorldKHR, "object_to_world"},
    {Op::OpRayQueryGetIntersectionWorldToObjectKHR, "world_to_object"},
};

} // namespace

const IntersectionMember* findIntersectionMember(Op op) {
  const auto* found = std::ranges::find(kMembers, op, &IntersectionMember::op);
  return found == std::end(kMembers) ? nullptr : found;
}

bool asksForCommitted(const ir::Module& module, const ir::Inst& inst) {
  return ir::constantValue(module, inst[1]) == ir::word(spv::RayQueryIntersection::RayQueryCommittedIntersectionKHR);
}

} // namespace weave::target
