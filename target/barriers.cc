#include "target/barriers.h"

#include "ir/constants.h"
#include "ir/types.h"

namespace weave::target {

using namespace ir;

namespace {

bool isWorkgroupBarrier(const Module& module, const Inst* inst) {
  return inst && inst->is(Op::OpControlBarrier) && constantValue(module, (*inst)[0]) == word(spv::Scope::Workgroup) &&
         (constantValue(module, (*inst)[2]).value_or(0) & word(spv::MemorySemanticsMask::WorkgroupMemory)) != 0;
}

} // namespace

bool isPartOfControlBarrier(const Inst& inst) {
  // GLSL has five kinds of fence. The limit keeps a long run from taking quadratic time.
  constexpr int kMaxFences = 8;
  for (const auto step : {&Inst::next, &Inst::previous}) {
    const Inst* at = &inst;
    for (int count = 0; count < kMaxFences && at && at->is(Op::OpMemoryBarrier); ++count)
      at = (at->*step)();
    if (at && at->is(Op::OpControlBarrier))
      return true;
  }
  return false;
}

bool isUniformLoad(const Module& module, const Inst& inst) {
  if (!inst.is(Op::OpLoad) || !isWorkgroupBarrier(module, inst.previous()) || !isWorkgroupBarrier(module, inst.next()))
    return false;
  const Inst& pointer = module.def(inst[0]);
  const Words indices = isAccessChain(pointer.op) ? pointer.operands(1) : Words();
  const Inst& variable = isAccessChain(pointer.op) ? module.def(pointer[0]) : pointer;
  if (!variable.is(Op::OpVariable) || variable.as<spv::StorageClass>(0) != spv::StorageClass::Workgroup)
    return false;
  Id type = pointee(module, variable.type);
  for (const Id index : indices) {
    // WGSL has no pointer to a component of a vector.
    if (isVector(module, type) || !constantValue(module, index))
      return false;
    type = indexedType(module, type, index);
  }
  return isScalar(module, type) || isVector(module, type);
}

} // namespace weave::target
