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

} // namespace weave::wgsl
