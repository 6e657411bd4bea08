/// SPIR-V's ray queries, as wgpu's `wgpu_ray_query` extension has them.
#pragma once

#include "ir/module.h"

namespace weave::target {

/// The indices of OpRayQueryInitializeKHR's operands.
struct RayQueryInitialize {
  enum : uint8_t { kQuery, kScene, kFlags, kCullMask, kOrigin, kTMin, kDirection, kTMax };
};

/// An instruction of SPV_KHR_ray_query. Its operand 0 points to the query.
constexpr bool isRayQueryOperation(ir::Op op) {
  using ir::Op;
  return ir::isBetween(op, Op::OpRayQueryInitializeKHR, Op::OpRayQueryGetIntersectionTypeKHR) ||
         ir::isBetween(op, Op::OpRayQueryGetRayTMinKHR, Op::OpRayQueryGetIntersectionWorldToObjectKHR);
}

/// A member of the struct `RayIntersection`, and the instruction that gives the same.
struct IntersectionMember {
  ir::Op op;
  std::string_view name;
};

/// Null if `op` gives none.
const IntersectionMember* findIntersectionMember(ir::Op op);

/// Whether an instruction that gives such a member asks about the committed intersection, and not the candidate.
bool asksForCommitted(const ir::Module& module, const ir::Inst& inst);

} // namespace weave::target
