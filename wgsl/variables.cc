#include "wgsl/variables.h"

#include "ir/types.h"
#include "target/atomics.h"
#include "target/shader_limits.h"
#include "wgsl/constants.h"
#include "wgsl/globals.h"
#include "wgsl/types.h"

namespace weave::wgsl {
namespace {

bool isVariableIn(const Inst& inst, spv::StorageClass storage) {
  return inst.is(Op::OpVariable) && inst[0] == ir::word(storage);
}

} // namespace

bool hasLateInitializer(Printer& p, const Inst& variable) {
  return (isVariableIn(variable, spv::StorageClass::Private) || isVariableIn(variable, spv::StorageClass::Output)) &&
         variable[1] && !isConstExpression(p, variable[1]);
}

void printVariables(Printer& p) {
  std::string_view gap = "\n";
  for (const Inst& inst : llvm::make_pointee_range(p.globals().variables)) {
    const bool isPrivate = isVariableIn(inst, spv::StorageClass::Private);
    if ((!isPrivate && !isVariableIn(inst, spv::StorageClass::Workgroup)) ||
        (!p.isUsed(inst.id) && !hasLateInitializer(p, inst)))
      continue;
    const Id type = ir::pointee(p.module, inst.type);
    (p << std::exchange(gap, "")).line(inst.loc != ir::Loc::None ? inst.loc : p.firstUse(inst.id));
    const bool isTable = target::isConstantTable(p.module, inst) && !hasLateInitializer(p, inst);
    p << (isTable ? "const " : isPrivate ? "var<private> " : "var<workgroup> ") << Name{inst.id} << ": ";
    p.atomics().variable(inst.id) ? p << p.types().atomicName(type) : p << Type{type};
    if (isPrivate && inst[1] && !hasLateInitializer(p, inst) && !p.module.def(inst[1]).is(Op::OpConstantNull))
      p << " = " << Value{inst[1]};
    p << ';';
  }
}

void printLateInitializers(Printer& p) {
  std::optional<std::vector<const Inst*>>& late = p.globals().lateVariables;
  if (!late) {
    late.emplace();
    for (const Inst& inst : llvm::make_pointee_range(p.globals().variables))
      if (hasLateInitializer(p, inst))
        late->push_back(&inst);
  }
  for (const Inst* variable : *late)
    p.line(variable->loc) << Name{variable->id} << " = " << Value{(*variable)[1]} << ';';
}

} // namespace weave::wgsl
