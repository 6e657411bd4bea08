#include "target/ray_queries.h"

#include "wgsl/instructions.h"

namespace weave::wgsl {
namespace {

/// A candidate's `kind` for an axis-aligned bounding box. SPIR-V gives 1 for that, and 0 for a triangle.
constexpr uint32_t kAabbKind = 3;

void printInitialize(Printer& p, const Inst& inst) {
  using Operand = target::RayQueryInitialize;
  p << "rayQueryInitialize(" << Value{inst[Operand::kQuery]} << ", " << Value{inst[Operand::kScene]} << ", RayDesc("
    << Value{inst[Operand::kFlags]}.as(Sign::Unsigned) << ", " << Value{inst[Operand::kCullMask]}.as(Sign::Unsigned)
    << ", " << Value{inst[Operand::kTMin]} << ", " << Value{inst[Operand::kTMax]} << ", "
    << Value{inst[Operand::kOrigin]} << ", " << Value{inst[Operand::kDirection]} << "))";
}

void printMember(Printer& p, const Inst& inst, const target::IntersectionMember& member) {
  const bool committed = target::asksForCommitted(p.module, inst);
  const bool isCandidateKind = !committed && inst.is(Op::OpRayQueryGetIntersectionTypeKHR);
  const SignCast cast(p, {inst.type}, signOf(p.module, inst.type) == Sign::Keep ? Sign::Keep : Sign::Unsigned);
  p << (isCandidateKind ? "u32(" : "")
    << (committed ? "rayQueryGetCommittedIntersection(" : "rayQueryGetCandidateIntersection(") << Value{inst[0]} << ")."
    << member.name;
  if (isCandidateKind)
    p << " == " << kAabbKind << ')';
}

} // namespace

bool printRayQuery(Printer& p, const Inst& inst) {
  switch (inst.op) {
  case Op::OpRayQueryInitializeKHR: printInitialize(p, inst); return true;
  case Op::OpRayQueryProceedKHR: p << "rayQueryProceed(" << Value{inst[0]} << ')'; return true;
  case Op::OpRayQueryTerminateKHR: p << "rayQueryTerminate(" << Value{inst[0]} << ')'; return true;
  case Op::OpRayQueryConfirmIntersectionKHR: p << "rayQueryConfirmIntersection(" << Value{inst[0]} << ')'; return true;
  case Op::OpRayQueryGenerateIntersectionKHR:
    p << "rayQueryGenerateIntersection(" << Value{inst[0]} << ", " << Value{inst[1]} << ')';
    return true;
  default: break;
  }
  const target::IntersectionMember* member = target::findIntersectionMember(inst.op);
  if (member)
    printMember(p, inst, *member);
  return member != nullptr;
}

} // namespace weave::wgsl
