#include "passes/stages/add_position.h"

#include "ir/decorations.h"
#include "ir/types.h"
#include "target/stage_interface.h"

#include <llvm/ADT/STLExtras.h>

namespace weave::passes {
namespace {

using namespace ir;
using spv::BuiltIn;

bool isVertexShaderWithoutPosition(const Module& module, EntryPoint entry) {
  return entry.model() == spv::ExecutionModel::Vertex &&
         llvm::none_of(entry.interface(), [&](Id id) { return target::builtInOf(module, id) == BuiltIn::Position; });
}

} // namespace

llvm::Error addPosition(Module& module) {
  const VariableUses uses(module);
  Id position = 0;
  for (Inst& inst : module.entryPoints) {
    const EntryPoint entry{inst};
    if (!isVertexShaderWithoutPosition(module, entry))
      continue;
    // The Position may be in a block, or be used without being listed.
    const target::StageInterface interface(module, entry, uses.below(module.function(entry.function())));
    if (!interface.problems.empty() || llvm::any_of(interface.outputs, [](const target::StageSlot& slot) {
          return slot.builtIn && slot.builtIn->builtIn == BuiltIn::Position;
        }))
      continue;
    if (!position) {
      position = addGlobalVariable(module, spv::StorageClass::Output, vectorType(module, floatType(module), 4)).id;
      decorate(module, position, spv::Decoration::BuiltIn, {word(BuiltIn::Position)});
      setName(module, position, "position");
    }
    module.addOperands(inst, {position});
    module.warnings.push_back(
        warning(module.def(entry.function()),
                "the vertex shader `" + std::string(entry.name()) + "` has no Position, and so draws nothing")
            .note("WebGPU has no stage between the vertex shader and the rasterizer that could write it"));
  }
  return llvm::Error::success();
}

bool mayLackPosition(const Module& module) {
  return llvm::any_of(module.entryPoints, [&](Inst& inst) { return isVertexShaderWithoutPosition(module, {inst}); });
}

} // namespace weave::passes
