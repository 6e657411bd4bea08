#include "passes/optimize/ranges.h"

#include "ir/constants.h"
#include "ir/decorations.h"
#include "ir/types.h"
#include "passes/optimize/instructions.h"

#include <llvm/ADT/STLExtras.h>
#include <spirv/unified1/GLSL.std.450.h>

#include <bit>

namespace weave::passes::optimize {
namespace {

using namespace ir;

Range unlessWrapped(uint64_t low, uint64_t high) {
  return high <= UINT32_MAX ? Range{static_cast<uint32_t>(low), static_cast<uint32_t>(high)} : Range();
}

Range rangeOfBinary(Op op, Range a, Range b) {
  const bool isNatural = a.high <= INT32_MAX && b.high <= INT32_MAX;
  switch (op) {
  case Op::OpIAdd: return unlessWrapped(uint64_t{a.low} + b.low, uint64_t{a.high} + b.high);
  case Op::OpIMul: return unlessWrapped(uint64_t{a.low} * b.low, uint64_t{a.high} * b.high);
  case Op::OpSDiv:
  case Op::OpUDiv:
    return b.low > 0 && (isNatural || op == Op::OpUDiv) ? Range{a.low / b.high, a.high / b.low} : Range();
  case Op::OpSRem:
  case Op::OpSMod:
  case Op::OpUMod:
    return b.low > 0 && (isNatural || op == Op::OpUMod) ? Range{0, std::min(a.high, b.high - 1)} : Range();
  case Op::OpShiftRightArithmetic:
  case Op::OpShiftRightLogical:
    return b.high < 32 && (isNatural || op == Op::OpShiftRightLogical) ? Range{a.low >> b.high, a.high >> b.low}
                                                                       : Range();
  case Op::OpShiftLeftLogical:
    return b.high < 32 ? unlessWrapped(uint64_t{a.low} << b.low, uint64_t{a.high} << b.high) : Range();
  case Op::OpBitwiseAnd: return {0, std::min(a.high, b.high)};
  case Op::OpBitwiseOr:
  case Op::OpBitwiseXor: return unlessWrapped(0, (uint64_t{1} << std::bit_width(a.high | b.high)) - 1);
  default: return {};
  }
}

/// The range of the component `axis` of what is loaded from `variable`.
Range rangeOfBuiltIn(const Workspace& workspace, const Inst& variable, uint64_t axis) {
  if (!variable.is(Op::OpVariable) || variable.as<spv::StorageClass>(0) != spv::StorageClass::Input)
    return {};
  const std::optional<uint32_t> builtIn = decorationValue(workspace.module, variable.id, spv::Decoration::BuiltIn);
  const std::array<uint32_t, 3>& size = workspace.workgroupSize;
  uint64_t count = 0;
  if (builtIn == word(spv::BuiltIn::LocalInvocationId) && axis < size.size())
    count = size[axis];
  else if (builtIn == word(spv::BuiltIn::LocalInvocationIndex) && std::ranges::max(size) <= UINT16_MAX)
    count = uint64_t{size[0]} * size[1] * size[2];
  return count != 0 ? unlessWrapped(0, count - 1) : Range();
}

Range rangeOfLoad(const Workspace& workspace, const Inst& load) {
  const Module& module = workspace.module;
  const Inst& pointer = module.def(load[0]);
  if (isAccessChain(pointer.op) && pointer.size() == 2)
    return rangeOfBuiltIn(workspace, module.def(pointer[0]), constantValue(module, pointer[1]).value_or(UINT64_MAX));
  return rangeOfBuiltIn(workspace, pointer, UINT64_MAX);
}

/// The comparison that each iteration must pass before it does anything else, or null.
const Inst* guardOf(Workspace& workspace, const Block& header) {
  constexpr int kMaxBlocks = 3;
  const Module& module = workspace.module;
  const Inst* branch = &header.terminator();
  for (int count = 0; count < kMaxBlocks && branch->is(Op::OpBranch); ++count)
    branch = &module.block((*branch)[0]).terminator();
  if (!branch->is(Op::OpBranchConditional))
    return nullptr;
  const Id exit = (*header.merge())[0];
  const Inst& failed = module.block((*branch)[2]).terminator();
  const bool leaves = (*branch)[2] == exit || (failed.is(Op::OpBranch) && failed[0] == exit);
  return leaves ? &module.def(workspace.resolve((*branch)[0])) : nullptr;
}

} // namespace

Range rangeOfResult(const Workspace& workspace, const Facts& facts, const Inst& inst) {
  const Module& module = workspace.module;
  const auto isInteger = [&](Id value) { return facts.isInteger(module.typeOf(value)); };
  const auto operand = [&](size_t index) { return facts.rangeOf(inst[index], *inst.block()); };
  switch (inst.op) {
  case Op::OpLoad: return workspace.workgroupSize[0] ? rangeOfLoad(workspace, inst) : Range();
  case Op::OpCompositeExtract: {
    const Inst& vector = module.def(inst[0]);
    return vector.is(Op::OpLoad) ? rangeOfBuiltIn(workspace, module.def(vector[0]), inst[1]) : Range();
  }
  case Op::OpBitcast: return isInteger(inst[0]) ? operand(0) : Range();
  case Op::OpUConvert: {
    const uint32_t width = bitWidth(module, module.typeOf(inst[0]));
    return width < 32 ? Range{0, (1U << width) - 1} : Range();
  }
  case Op::OpISub: {
    const Range a = operand(0);
    const Range b = operand(1);
    if (a.high < b.low || !facts.isAtLeast(inst[0], inst[1], *inst.block()))
      return {};
    return {a.low - std::min(a.low, b.high), a.high - b.low};
  }
  case Op::OpSelect: return hull(operand(1), operand(2));
  case Op::OpExtInst:
    if (module.extSet(inst) != ExtSet::Glsl || inst[1] != GLSLstd450UMin)
      return {};
    return {std::min(operand(2).low, operand(3).low), std::min(operand(2).high, operand(3).high)};
  default:
    if (!isBetween(inst.op, Op::OpIAdd, Op::OpBitwiseAnd) || inst.size() != 2 || !isInteger(inst[0]) ||
        !isInteger(inst[1]))
      return {};
    return rangeOfBinary(inst.op, operand(0), operand(1));
  }
}

// A counter that grows by one, and only while it is below something, cannot wrap around.
Range rangeOfCounter(Workspace& workspace, const Inst& phi, Range initial, Id next) {
  const Module& module = workspace.module;
  const Inst& step = module.def(next);
  if (!step.is(Op::OpIAdd) || workspace.resolve(step[0]) != phi.id ||
      constantValue(module, workspace.resolve(step[1])) != 1U)
    return {};
  const Inst* guard = guardOf(workspace, *phi.block());
  if (!guard || workspace.resolve((*guard)[0]) != phi.id)
    return {};
  if (guard->is(Op::OpULessThan))
    return {initial.low, UINT32_MAX};
  return guard->is(Op::OpSLessThan) && initial.high <= INT32_MAX ? Range{initial.low, INT32_MAX} : Range();
}

} // namespace weave::passes::optimize
