#include "passes/stages/flip_y.h"

#include "ir/builder.h"
#include "target/stage_interface.h"

#include <llvm/ADT/SmallPtrSet.h>

namespace weave::passes {

using namespace ir;
using namespace target;

llvm::Error flipY(Module& module) {
  const VariableUses uses(module);
  llvm::SmallPtrSet<const Function*, 4> flipped;
  for (Inst& inst : module.entryPoints) {
    const EntryPoint entry{inst};
    const Function& function = module.function(entry.function());
    if (entry.model() != spv::ExecutionModel::Vertex || !flipped.insert(&function).second)
      continue;
    for (const StageSlot& slot : StageInterface(module, entry, uses.below(function)).outputs) {
      if (!slot.builtIn || slot.builtIn->builtIn != spv::BuiltIn::Position)
        continue;
      const StageValue& position = slot.values.front();
      for (const Block* block : function.blocks) {
        if (!block->terminator().is(Op::OpReturn))
          continue;
        Builder b(module, block->terminator());
        llvm::SmallVector<Id, 3> indices;
        for (const uint32_t index : position.path)
          indices.push_back(b.u32(index));
        indices.push_back(b.u32(1));
        const Id y = b.accessChain(position.variable->id, indices);
        const Id value = b.load(y);
        b.store(y, b.emit(Op::OpFNegate, module.typeOf(value), {value}));
      }
    }
  }
  return llvm::Error::success();
}

} // namespace weave::passes
