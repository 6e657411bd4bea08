#include "passes/memory/index_origins.h"

#include "ir/analysis/entry_points.h"
#include "ir/analysis/workgroup_size.h"
#include "ir/constants.h"
#include "ir/operands.h"
#include "ir/types.h"
#include "target/stage_interface.h"

namespace weave::passes {
namespace {

using namespace ir;
using spv::BuiltIn;

/// How far a value is followed.
constexpr uint32_t kMaxSteps = 8;

bool isLocal(const Inst& inst) { return inst.is(Op::OpVariable) && inst.block(); }

bool isInput(const Inst& inst) {
  return inst.is(Op::OpVariable) && inst.as<spv::StorageClass>(0) == spv::StorageClass::Input;
}

} // namespace

IndexOrigins::IndexOrigins(const Module& module) : module_(module) {
  const WorkgroupSizes sizes(module);
  for (Inst& inst : module.entryPoints) {
    if (const EntryPoint entry{inst}; entry.model() == spv::ExecutionModel::GLCompute) {
      const std::array<Extent, 3> size = sizes.of(entry.function());
      for (const Extent& extent : {size[1], size[2]})
        isOneDimensional_ &= extent.value == 1 && !isSpecConstant(module.def(extent.id).op);
    }
  }
  module.forEachBodyInst([&](const Inst& inst) {
    if (inst.is(Op::OpVariable) && inst.size() > 1)
      values_[inst.id] = inst[1];
    if (module.isDebugRecord(inst))
      return;
    findOtherAxes(inst);
    forEachIdIndex(module, inst, [&](uint32_t index) {
      if (!isLocal(module.def(inst[index])) || inst.is(Op::OpLoad))
        return;
      const auto [entry, isFirst] = values_.try_emplace(inst[index]);
      entry->second = isFirst && inst.is(Op::OpStore) && index == 0 ? inst[1] : 0;
    });
  });
}

void IndexOrigins::findOtherAxes(const Inst& user) {
  forEachId(module_, user, [&](Id id) {
    const Inst& operand = module_.def(id);
    const Inst& variable = operand.is(Op::OpLoad) ? module_.def(operand[0]) : operand;
    if (!isInput(variable) || (user.is(Op::OpLoad) && &variable == &operand))
      return;
    const std::optional<BuiltIn> builtIn = target::builtInOf(module_, variable.id);
    if (builtIn == BuiltIn::GlobalInvocationId || builtIn == BuiltIn::WorkgroupId)
      isOneDimensional_ &= user.is(Op::OpCompositeExtract)
                               ? user[1] == 0
                               : isAccessChain(user.op) && constantValue(module_, user[1]) == 0U;
  });
}

const Inst& IndexOrigins::source(Id value) const {
  const Inst* inst = &module_.def(value);
  for (uint32_t step = 0; step < kMaxSteps; ++step) {
    const bool converts = inst->is(Op::OpBitcast) || inst->is(Op::OpUConvert) || inst->is(Op::OpSConvert);
    Id next = 0;
    if (inst->is(Op::OpCopyObject) || (converts && bitWidth(module_, inst->type) >= 32))
      next = (*inst)[0];
    else if (inst->is(Op::OpLoad))
      next = values_.lookup((*inst)[0]);
    if (!next)
      break;
    inst = &module_.def(next);
  }
  return *inst;
}

std::optional<BuiltIn> IndexOrigins::firstComponentOf(Id value) const {
  const Inst* inst = &source(value);
  if (inst->is(Op::OpCompositeExtract) && (*inst)[1] == 0)
    inst = &source((*inst)[0]);
  if (!inst->is(Op::OpLoad))
    return std::nullopt;
  inst = &module_.def((*inst)[0]);
  if (isAccessChain(inst->op) && constantValue(module_, (*inst)[1]) == 0U)
    inst = &module_.def((*inst)[0]);
  return isInput(*inst) ? target::builtInOf(module_, inst->id) : std::nullopt;
}

bool IndexOrigins::isOwn(Id index, spv::StorageClass storage) const {
  const std::optional<BuiltIn> builtIn = firstComponentOf(index);
  if (storage != spv::StorageClass::Workgroup)
    return isOneDimensional_ && builtIn == BuiltIn::GlobalInvocationId;
  return builtIn == BuiltIn::LocalInvocationIndex || (isOneDimensional_ && builtIn == BuiltIn::LocalInvocationId);
}

bool IndexOrigins::isInvariant(Id value, uint32_t depth) const {
  const Inst& inst = source(value);
  if (!inst.function())
    return !inst.is(Op::OpVariable) || isInput(inst);
  const bool isPure = inst.is(Op::OpLoad) || isAccessChain(inst.op) || inst.is(Op::OpCompositeExtract) ||
                      isBetween(inst.op, Op::OpConvertFToU, Op::OpBitCount);
  bool invariant = isPure && depth < kMaxSteps;
  forEachId(module_, inst, [&](Id operand) { invariant = invariant && isInvariant(operand, depth + 1); });
  return invariant;
}

} // namespace weave::passes
