#include "ir/analysis/workgroup_size.h"

#include "ir/analysis/fold.h"

namespace weave::ir {

Id workgroupSizeConstant(const Module& module) {
  for (const Inst& inst : module.annotations)
    if (inst.is(Op::OpDecorate) && inst.as<spv::Decoration>(1) == spv::Decoration::BuiltIn &&
        inst.as<spv::BuiltIn>(2) == spv::BuiltIn::WorkgroupSize && !module.def(inst[0]).is(Op::OpVariable))
      return inst[0];
  return 0;
}

WorkgroupSizes::WorkgroupSizes(const Module& module) : module_(module), builtIn_(workgroupSizeConstant(module)) {
  for (const Inst& mode : module.executionModes) {
    if (mode.as<spv::ExecutionMode>(1) == spv::ExecutionMode::LocalSizeId)
      modes_[mode[0]] = &mode;
    else if (mode.as<spv::ExecutionMode>(1) == spv::ExecutionMode::LocalSize)
      modes_.try_emplace(mode[0], &mode);
  }
}

std::array<Extent, 3> WorkgroupSizes::of(Id function) const {
  const auto fromIds = [&](const Inst& inst, uint32_t first) {
    std::array<Extent, 3> size;
    for (Extent& extent : size) {
      extent.id = inst[first++];
      extent.value = std::min<uint64_t>(defaultValue(module_, extent.id).value_or(0), UINT32_MAX);
    }
    return size;
  };
  if (const Inst& builtIn = module_.def(builtIn_); !builtIn.isErased()) {
    const bool isSpelledOut = builtIn.is(Op::OpConstantComposite) || builtIn.is(Op::OpSpecConstantComposite);
    return isSpelledOut ? fromIds(builtIn, 0) : std::array<Extent, 3>();
  }
  const Inst* mode = modes_.lookup(function);
  if (!mode)
    return {};
  if (mode->as<spv::ExecutionMode>(1) == spv::ExecutionMode::LocalSizeId)
    return fromIds(*mode, 2);
  return {{{0, (*mode)[2]}, {0, (*mode)[3]}, {0, (*mode)[4]}}};
}

} // namespace weave::ir
