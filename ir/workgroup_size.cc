#include "ir/workgroup_size.h"

#include "ir/entry_points.h"
#include "ir/fold.h"

namespace weave::ir {

Id workgroupSizeConstant(const Module& module) {
  for (const Inst& inst : module.annotations)
    if (inst.is(Op::OpDecorate) && inst.as<spv::Decoration>(1) == spv::Decoration::BuiltIn &&
        inst.as<spv::BuiltIn>(2) == spv::BuiltIn::WorkgroupSize && !module.def(inst[0]).is(Op::OpVariable))
      return inst[0];
  return 0;
}

std::array<Extent, 3> workgroupSize(const Module& module, Id function) {
  const auto fromIds = [&](const Inst& inst, uint32_t first) {
    std::array<Extent, 3> size;
    for (Extent& extent : size) {
      extent.id = inst[first++];
      extent.value = std::min<uint64_t>(defaultValue(module, extent.id).value_or(0), UINT32_MAX);
    }
    return size;
  };
  if (const Inst& builtIn = module.def(workgroupSizeConstant(module)); !builtIn.isErased()) {
    const bool isSpelledOut = builtIn.is(Op::OpConstantComposite) || builtIn.is(Op::OpSpecConstantComposite);
    return isSpelledOut ? fromIds(builtIn, 0) : std::array<Extent, 3>();
  }
  if (const Inst* mode = findExecutionMode(module, function, spv::ExecutionMode::LocalSizeId))
    return fromIds(*mode, 2);
  if (const Inst* mode = findExecutionMode(module, function, spv::ExecutionMode::LocalSize))
    return {{{0, (*mode)[2]}, {0, (*mode)[3]}, {0, (*mode)[4]}}};
  return {};
}

} // namespace weave::ir
