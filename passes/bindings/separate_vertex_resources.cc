#include "passes/bindings/separate_vertex_resources.h"

#include "ir/analysis/entry_points.h"
#include "ir/analysis/variable_uses.h"
#include "ir/decorations.h"
#include "ir/operands.h"
#include "ir/types.h"
#include "target/resources.h"

#include <llvm/ADT/MapVector.h>
#include <llvm/ADT/STLExtras.h>
#include <llvm/ADT/SmallPtrSet.h>

#include <set>

namespace weave::passes {
namespace {

using namespace ir;
using namespace target;
using Functions = llvm::SmallVector<const Function*, 8>;

Functions entryFunctions(const Module& module, bool vertex) {
  Functions functions;
  for (Inst& inst : module.entryPoints)
    if (const EntryPoint entry{inst}; (entry.model() == spv::ExecutionModel::Vertex) == vertex)
      functions.push_back(&module.function(entry.function()));
  return functions;
}

class Separator {
public:
  explicit Separator(Module& module) : module_(module), uses_(module) {}

  llvm::Error run() {
    if (llvm::Error failure = separateVertexShaders())
      return failure;
    for (const Resource& resource : resources(module_))
      if (resource.slot && vertexSlots_.contains(*resource.slot) && uses_.of(resource.id()).firstWrite)
        separateFragmentShaders(*resource.variable);
    for (const auto& [function, variables] : readers_)
      function->forEachInst([&, &own = variables](Inst& inst) {
        remapIds(module_, inst, [&](Id id) { return llvm::is_contained(own, id) ? copyOf(module_.def(id)) : id; });
      });
    if (!copies_.empty())
      completeInterfaces(module_);
    return llvm::Error::success();
  }

private:
  llvm::Error separateVertexShaders() {
    const Functions others = uses_.reachable(entryFunctions(module_, false));
    const llvm::SmallPtrSet<const Function*, 8> shared(others.begin(), others.end());
    for (const Function* function : uses_.reachable(entryFunctions(module_, true))) {
      for (const VariableUse& use : uses_.in(*function)) {
        const Resource resource = resourceOf(module_, *use.variable);
        if (resource.slot)
          vertexSlots_.insert(*resource.slot);
        if (!resource.variable || !uses_.of(resource.id()).firstWrite)
          continue;
        if (shared.contains(function))
          return error(*use.first, "a vertex shader shares this code with a stage that writes " +
                                       describe(module_, resource.id()) + ", which WGSL cannot declare for both")
              .help("translate the vertex shader on its own with --entry-point, or inline this function");
        readers_[function].push_back(resource.id());
      }
    }
    return llvm::Error::success();
  }

  static const VariableUse* findUse(llvm::ArrayRef<VariableUse> used, const Inst& variable) {
    const auto* found = llvm::find_if(used, [&](const VariableUse& use) { return use.variable == &variable; });
    return found == used.end() ? nullptr : found;
  }

  /// A pipeline has one layout for a slot, so its fragment shader must read through a read-only variable too.
  void separateFragmentShaders(const Inst& variable) {
    Functions readers;
    Functions others;
    for (Inst& inst : module_.entryPoints) {
      const EntryPoint entry{inst};
      const Function& function = module_.function(entry.function());
      const auto used = uses_.below(function);
      if (const VariableUse* use = findUse(used, variable); use && entry.model() != spv::ExecutionModel::Vertex)
        (entry.model() == spv::ExecutionModel::Fragment && !use->firstWrite ? readers : others).push_back(&function);
    }
    readers = uses_.reachable(readers);
    llvm::erase_if(readers, [&](const Function* function) { return !findUse(uses_.in(*function), variable); });
    if (llvm::none_of(uses_.reachable(others),
                      [&](const Function* other) { return llvm::is_contained(readers, other); }))
      for (const Function* function : readers)
        readers_[function].push_back(variable.id);
  }

  Id copyOf(const Inst& variable) {
    Id& copy = copies_[variable.id];
    if (!copy) {
      copy = addGlobal(module_, Op::OpVariable, variable.type, variable.operands(), variable.loc).id;
      copyAttached(module_, variable.id, copy);
    }
    return copy;
  }

  Module& module_;
  const VariableUses uses_;
  std::set<BindingSlot> vertexSlots_;
  /// The variables that each function is to read through their copies.
  llvm::MapVector<const Function*, llvm::SmallVector<Id, 4>> readers_;
  llvm::SmallDenseMap<Id, Id> copies_;
};

} // namespace

llvm::Error separateVertexResources(Module& module) { return Separator(module).run(); }

bool mixesVertexAndOtherStages(const Module& module) {
  return !entryFunctions(module, true).empty() && !entryFunctions(module, false).empty();
}

} // namespace weave::passes
