#include "passes/stages/match_interpolation.h"

#include "ir/decorations.h"
#include "passes/bindings/separate_vertex_resources.h"
#include "target/stage_interface.h"

#include <llvm/ADT/MapVector.h>
#include <llvm/ADT/STLExtras.h>

namespace weave::passes {
namespace {

using namespace ir;
using namespace target;
using spv::Decoration;
using Mode = std::pair<StageSlot::Interpolation, StageSlot::Sampling>;

/// With more pairs of shaders than this, guessing which belong together is neither cheap nor likely to help.
constexpr size_t kMaxPairs = 65'536;

const StageSlot* findOutput(const StageInterface& vertex, const StageSlot& input) {
  const auto found = llvm::find_if(vertex.outputs, [&](const StageSlot& output) {
    return !output.builtIn && output.location == input.location && output.width == input.width &&
           output.values.front().type == input.values.front().type;
  });
  return found == vertex.outputs.end() ? nullptr : &*found;
}

void setMode(Module& module, Id variable, Mode mode) {
  const auto set = [&](Decoration decoration, bool wanted) {
    if (wanted)
      decorate(module, variable, decoration);
    else
      removeDecoration(module, variable, decoration);
  };
  set(Decoration::Flat, mode.first == StageSlot::Interpolation::Flat);
  set(Decoration::NoPerspective, mode.first == StageSlot::Interpolation::Linear);
  set(Decoration::Centroid, mode.second == StageSlot::Sampling::Centroid);
  set(Decoration::Sample, mode.second == StageSlot::Sampling::Sample);
}

} // namespace

llvm::Error matchInterpolation(Module& module) {
  const VariableUses uses(module);
  std::vector<StageInterface> vertices;
  std::vector<StageInterface> fragments;
  for (Inst& inst : module.entryPoints)
    if (const EntryPoint entry{inst}; stageOf(entry.model()) & (kVertexStage | kFragmentStage))
      (stageOf(entry.model()) == kVertexStage ? vertices : fragments)
          .emplace_back(module, entry, uses.below(module.function(entry.function())));
  if (vertices.size() * fragments.size() > kMaxPairs)
    return llvm::Error::success();

  // None where the fragment shaders disagree.
  llvm::MapVector<const Inst*, std::optional<Mode>> wanted;
  for (const StageInterface& vertex : vertices) {
    for (const StageInterface& fragment : fragments) {
      const auto inputs = llvm::make_filter_range(fragment.inputs, [](const StageSlot& slot) { return !slot.builtIn; });
      if (!llvm::all_of(inputs, [&](const StageSlot& input) { return findOutput(vertex, input); }))
        continue;
      for (const StageSlot& input : inputs) {
        const Mode mode{input.interpolation, input.sampling};
        for (const StageValue& value : findOutput(vertex, input)->values)
          if (auto& agreed = wanted.insert({value.variable, mode}).first->second; agreed != mode)
            agreed.reset();
      }
    }
  }
  for (const auto& [variable, mode] : wanted)
    if (mode)
      setMode(module, variable->id, *mode);
  return llvm::Error::success();
}

bool mayNeedInterpolationMatched(const ir::Module& module, const ir::Features& features) {
  using enum spv::Decoration;
  return (features.has(Flat) || features.has(NoPerspective) || features.has(Centroid) || features.has(Sample)) &&
         mixesVertexAndOtherStages(module);
}

} // namespace weave::passes
