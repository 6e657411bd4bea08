#include "passes/stages/forward_clip_distances.h"

#include "ir/builder.h"
#include "ir/constants.h"
#include "ir/decorations.h"
#include "ir/types.h"
#include "target/stage_interface.h"

#include <llvm/ADT/MapVector.h>
#include <llvm/ADT/STLExtras.h>

namespace weave::passes {
namespace {

using namespace ir;
using namespace target;

bool marksClipDistanceInput(const Module& module, const Inst& annotation) {
  return annotation.is(Op::OpDecorate) && annotation.as<spv::Decoration>(1) == spv::Decoration::BuiltIn &&
         annotation.as<spv::BuiltIn>(2) == spv::BuiltIn::ClipDistance && module.def(annotation[0]).is(Op::OpVariable) &&
         module.def(annotation[0]).as<spv::StorageClass>(0) == spv::StorageClass::Input;
}

/// Makes `shader` copy `distances` to a new output whenever it returns.
void addCopy(Module& module, const Function& shader, const StageValue& distances, uint32_t location) {
  const Id copy = addGlobalVariable(module, spv::StorageClass::Output, distances.type, distances.variable->loc).id;
  setName(module, copy, "forwarded_clip_distances");
  decorate(module, copy, spv::Decoration::Location, {location});
  llvm::SmallVector<Id, 2> indices;
  for (const uint32_t index : distances.path)
    indices.push_back(u32Constant(module, index));
  for (const Block* block : shader.blocks) {
    if (!block->terminator().is(Op::OpReturn))
      continue;
    Builder b(module, block->terminator());
    b.store(copy, b.load(b.accessChain(distances.variable->id, indices)));
  }
}

} // namespace

llvm::Error forwardClipDistances(Module& module) {
  const VariableUses uses(module);
  llvm::SmallVector<Id, 2> inputs;
  for (const Inst& annotation : module.annotations)
    if (marksClipDistanceInput(module, annotation) && uses.of(annotation[0]).first)
      inputs.push_back(annotation[0]);
  if (inputs.empty())
    return llvm::Error::success();

  uint32_t location = 0;
  llvm::MapVector<const Function*, StageValue> writers;
  for (Inst& inst : module.entryPoints) {
    const EntryPoint entry{inst};
    const Function& shader = module.function(entry.function());
    if (!(stageOf(entry.model()) & (kVertexStage | kFragmentStage)))
      continue;
    const StageInterface interface(module, entry, uses.below(shader));
    for (const StageSlot& slot : interface.stage == kVertexStage ? interface.outputs : interface.inputs) {
      if (!slot.builtIn)
        location = std::max(location, slot.location + 1);
      else if (slot.builtIn->builtIn == spv::BuiltIn::ClipDistance)
        writers.insert({&shader, slot.values.front()});
    }
  }
  if (writers.empty())
    return llvm::Error::success();

  for (const auto& [shader, distances] : writers)
    addCopy(module, *shader, distances, location);
  for (const Id input : inputs) {
    removeDecoration(module, input, spv::Decoration::BuiltIn);
    decorate(module, input, spv::Decoration::Location, {location});
  }
  completeInterfaces(module);
  return llvm::Error::success();
}

bool hasClipDistanceInputs(const Module& module) {
  return llvm::any_of(module.annotations, [&](const Inst& inst) { return marksClipDistanceInput(module, inst); });
}

} // namespace weave::passes
