#include "ir/clone.h"

#include <llvm/ADT/STLExtras.h>

namespace weave::ir {

void cloneModule(const Module& module, Module& copy) {
  copy.version = module.version;
  copy.generator = module.generator;
  copy.schema = module.schema;
  copy.debugForm = module.debugForm;
  copy.locations = Locations(module.locations);
  copy.reserveIds(module.bound());

  const auto clone = [&](const Inst& inst) -> Inst& {
    return copy.createWithId(inst.op, inst.type, inst.id, inst.operands(), inst.loc);
  };
  for (const auto& [from, to] : llvm::zip(module.sections(), copy.sections())) {
    for (const Inst& inst : *from) {
      if (to == &copy.imports)
        copy.addImport(clone(inst));
      else if ((to == &copy.names || to == &copy.annotations) &&
               !isBetween(inst.op, Op::OpDecorationGroup, Op::OpGroupMemberDecorate))
        copy.attach(clone(inst));
      else
        to->append(clone(inst));
    }
  }
  for (const Function* from : module.functions) {
    Function& function = copy.createFunction(clone(from->def()));
    for (const Inst& parameter : from->parameters())
      function.header.append(clone(parameter));
    for (const Block* original : from->blocks) {
      Block& block = *function.blocks.emplace_back(&copy.createBlock(function, original->id));
      for (const Inst& inst : *original)
        block.append(clone(inst));
    }
  }
  for (const Inst& inst : module.trailer)
    copy.trailer.append(clone(inst));
}

} // namespace weave::ir
