#include "passes/optimize/instructions.h"

#include "ir/analysis/fold.h"
#include "ir/constants.h"
#include "ir/decorations.h"
#include "ir/operands.h"
#include "ir/types.h"

#include <spirv/unified1/GLSL.std.450.h>

namespace weave::passes::optimize {

using namespace ir;

bool isPure(const Module& module, const Inst& inst) {
  if (isBetween(inst.op, Op::OpConvertFToU, Op::OpBitCount) ||
      isBetween(inst.op, Op::OpVectorExtractDynamic, Op::OpTranspose) || isAccessChain(inst.op))
    return true;
  if (inst.is(Op::OpExtInst))
    return !hasSideEffects(module, inst) &&
           (inst[1] < GLSLstd450InterpolateAtCentroid || inst[1] > GLSLstd450InterpolateAtOffset);
  return inst.is(Op::OpArrayLength) || inst.is(Op::OpCopyLogical);
}

const Inst* constantSource(const Module& module, const Inst& inst) {
  using spv::StorageClass;
  constexpr int kMaxChains = 8;
  if (!inst.is(Op::OpLoad) || inst.size() > 1)
    return nullptr;
  const StorageClass storage = storageClass(module, module.typeOf(inst[0]));
  if (storage != StorageClass::Input && storage != StorageClass::Uniform && storage != StorageClass::PushConstant)
    return nullptr;
  const Inst* root = &module.def(inst[0]);
  for (int steps = 0; steps < kMaxChains && isAccessChain(root->op); ++steps)
    root = &module.def((*root)[0]);
  if (!root->is(Op::OpVariable))
    return nullptr;
  if (storage == StorageClass::Uniform) {
    // Before SPIR-V 1.3, a storage buffer was a Uniform variable with BufferBlock.
    Id type = pointee(module, root->type);
    while (isArray(module, type))
      type = elementType(module, type);
    return hasDecoration(module, type, spv::Decoration::Block) ? root : nullptr;
  }
  bool changes = false;
  module.forEachAttached(root->id, [&](const Inst& attached) {
    const auto decoration = attached.as<spv::Decoration>(1);
    changes |= attached.is(Op::OpDecorate) &&
               (decoration == spv::Decoration::Volatile ||
                (decoration == spv::Decoration::BuiltIn && attached[2] == word(spv::BuiltIn::HelperInvocation)));
  });
  return changes ? nullptr : root;
}

bool isDecorated(const Module& module, const Inst& inst) {
  bool found = false;
  module.forEachAttached(inst.id, [&](const Inst& attached) { found |= !attached.is(Op::OpName); });
  return found;
}

Id foldVectors(Module& module, Op op, Id type, Words operands) {
  const auto isSpelledOut = [&](Id id) {
    return module.def(id).is(Op::OpConstantComposite) && isVector(module, module.typeOf(id));
  };
  if (!isBetween(op, Op::OpConvertFToU, Op::OpBitCount) || !llvm::all_of(operands, isSpelledOut))
    return 0;
  const Words first = module.def(operands.front()).operands();
  if (op == Op::OpAny || op == Op::OpAll) {
    const size_t holding = llvm::count_if(first, [&](Id id) { return constantValue(module, id) == 1U; });
    const size_t failing = llvm::count_if(first, [&](Id id) { return constantValue(module, id) == 0U; });
    return holding + failing == first.size() ? boolConstant(module, op == Op::OpAny ? holding != 0 : failing == 0) : 0;
  }
  if (componentCount(module, type) != first.size())
    return 0;
  llvm::SmallVector<Id, 4> components;
  for (size_t index = 0; index < first.size(); ++index) {
    llvm::SmallVector<Id, 3> scalars;
    for (const Id operand : operands)
      scalars.push_back(module.def(operand)[index]);
    components.push_back(foldConstants(module, op, elementType(module, type), scalars));
  }
  return llvm::is_contained(components, 0U) ? 0 : compositeConstant(module, type, components);
}

Id foldConstants(Module& module, Op op, Id type, Words operands) {
  const auto isExact = [&](Id id) { return module.def(id).is(Op::OpTypeInt) || module.def(id).is(Op::OpTypeBool); };
  if (!isBetween(op, Op::OpConvertFToU, Op::OpBitCount) || !isExact(type))
    return 0;
  llvm::SmallVector<ScalarValue, 3> values;
  for (const Id operand : operands) {
    const std::optional<uint64_t> bits = constantValue(module, operand);
    if (!bits || !isExact(module.typeOf(operand)))
      return 0;
    values.push_back({module.typeOf(operand), *bits});
  }
  const std::optional<uint64_t> bits = fold(module, op, type, values);
  return bits ? constant(module, type, *bits) : 0;
}

std::optional<uint32_t> countScalars(const Module& module, Id type, uint32_t limit) {
  if (isScalar(module, type))
    return limit > 0 ? std::optional(1U) : std::nullopt;
  const std::optional<uint32_t> count = elementCount(module, type);
  if (!count || *count == 0 || *count > limit)
    return std::nullopt;
  uint32_t total = 0;
  for (uint32_t index = 0; index < *count; ++index) {
    const std::optional<uint32_t> scalars = countScalars(module, elementType(module, type, index), limit - total);
    if (!scalars)
      return std::nullopt;
    total += *scalars;
  }
  return total;
}

Id incomingValue(const Inst& phi, Id source) {
  for (uint32_t index = 0; index + 1 < phi.size(); index += 2)
    if (phi[index + 1] == source)
      return phi[index];
  return 0;
}

} // namespace weave::passes::optimize
