#include "wgsl/calls.h"

#include "ir/constants.h"
#include "ir/types.h"

#include <llvm/ADT/STLExtras.h>

namespace weave::wgsl {

Sign operandSign(const ir::Module& module, const Inst& inst, Reads reads) {
  switch (reads) {
  case Reads::Any: return Sign::Keep;
  case Reads::Signed: return Sign::Signed;
  case Reads::Unsigned: return Sign::Unsigned;
  case Reads::Alike: break;
  }
  return signOf(module, ir::isInt(module, inst.type) ? inst.type : module.typeOf(inst[0]));
}

Arguments arguments(const Printer& p, ir::Words ids, Sign sign) {
  Arguments values;
  for (const Id id : ids)
    values.push_back({id, sign});
  if (!ids.empty() && llvm::all_of(ids, [&](Id id) { return p.isConstant(id); }))
    values.front().runtime = true;
  return values;
}

void printCall(Printer& p, std::string_view function, llvm::ArrayRef<Value> arguments) {
  p << function << '(';
  std::string_view separator;
  for (const Value argument : arguments)
    p << std::exchange(separator, ", ") << argument;
  p << ')';
}

uint64_t constantComponent(const ir::Module& module, Id value, uint32_t index) {
  const Inst& inst = module.def(value);
  return ir::constantValue(module, inst.is(Op::OpConstantComposite) ? inst[index] : value).value_or(0);
}

bool hasConstantComponent(const Printer& p, Id value, llvm::function_ref<bool(uint64_t)> test) {
  if (!p.isConstant(value))
    return false;
  for (uint32_t index = 0; index < ir::componentCount(p.module, p.module.typeOf(value)); ++index)
    if (test(constantComponent(p.module, value, index)))
      return true;
  return false;
}

bool mayBeKnown(const Printer& p, Id value, llvm::function_ref<bool(uint64_t bits)> test) {
  constexpr size_t kMaxSteps = 32;
  llvm::SmallVector<Id, kMaxSteps> sources{value};
  for (size_t at = 0; at < sources.size(); ++at) {
    const Inst& inst = p.module.def(sources[at]);
    const bool isNumber = ir::isInt(p.module, inst.type);
    if (at == kMaxSteps || (isNumber ? hasConstantComponent(p, inst.id, test) : p.isConstant(inst.id)))
      return true;
    if (inst.is(Op::OpCompositeConstruct))
      llvm::append_range(sources, inst.operands().take_front(kMaxSteps));
    else if (inst.is(Op::OpVectorShuffle))
      sources.append({inst[0], inst[1]});
    else if (inst.is(Op::OpCopyObject) || inst.is(Op::OpCompositeExtract) || inst.is(Op::OpVectorExtractDynamic))
      sources.push_back(inst[0]);
  }
  return false;
}

} // namespace weave::wgsl
