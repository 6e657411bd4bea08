#include "passes/optimize/resource_uses.h"

#include "ir/analysis/entry_points.h"
#include "ir/kept_use.h"
#include "passes/cleanup/remove_dead_code.h"

#include <llvm/ADT/DenseSet.h>
#include <llvm/ADT/STLExtras.h>

namespace weave::passes::optimize {
namespace {

using namespace ir;

bool isResource(const Inst& variable) {
  using spv::StorageClass;
  const auto storage = variable.as<StorageClass>(0);
  return storage == StorageClass::Uniform || storage == StorageClass::UniformConstant ||
         storage == StorageClass::StorageBuffer || storage == StorageClass::PushConstant;
}

} // namespace

ResourceUses::ResourceUses(Module& module) : module_(module) {
  const VariableUses uses(module);
  llvm::SmallDenseSet<Id, 4> seen;
  for (Inst& inst : module.entryPoints) {
    Shader shader{&module.function(EntryPoint{inst}.function()), {}, {}};
    if (!seen.insert(shader.function->id()).second)
      continue;
    for (const VariableUse& use : uses.below(*shader.function)) {
      if (isResource(*use.variable)) {
        shader.uses.push_back(use);
        shader.locations.push_back(use.first->loc);
        variables_.push_back(use.variable->id);
      }
    }
    if (!shader.uses.empty())
      shaders_.push_back(std::move(shader));
  }
}

llvm::Error ResourceUses::restore() {
  if (llvm::Error failure = removeDeadCodeExcept(module_, variables_))
    return failure;
  if (shaders_.empty())
    return llvm::Error::success();
  const VariableUses uses(module_);
  llvm::SmallDenseMap<const Inst*, VariableUse, 16> left;
  for (const Shader& shader : shaders_) {
    left.clear();
    for (const VariableUse& use : uses.below(*shader.function))
      left[use.variable] = use;
    Block& entry = shader.function->entry();
    Inst* const first = entry.firstOrdinary();
    for (const auto& [use, loc] : llvm::zip(shader.uses, shader.locations)) {
      if (const VariableUse now = left.lookup(use.variable); now.variable && covers(now, use))
        continue;
      Inst& kept = createKeptUse(module_, use);
      kept.loc = loc;
      entry.insert(first, kept);
    }
  }
  return llvm::Error::success();
}

} // namespace weave::passes::optimize
