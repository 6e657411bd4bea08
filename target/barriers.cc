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

bool isUniformLoad(const Module& module, const Inst& inst) {
  if (!inst.is(Op::OpLoad) || !isWorkgroupBarrier(module, inst.previous()) || !isWorkgroupBarrier(module, inst.next()))
    return false;
  const Inst& variable = module.def(inst[0]);
  return variable.is(Op::OpVariable) && variable.as<spv::StorageClass>(0) == spv::StorageClass::Workgroup &&
         isScalar(module, inst.type);
}

} // namespace weave::target
