#include "passes/memory/shared_vectors.h"

#include "ir/types.h"
#include "passes/memory/shared_accesses.h"

#include <llvm/ADT/DenseMap.h>
#include <llvm/ADT/DenseSet.h>
#include <llvm/ADT/STLExtras.h>

namespace weave::passes {
namespace {

using namespace ir;

/// A quick look, which spares most modules the search.
bool mayStoreToComponent(const Module& module, spv::StorageClass storage) {
  const auto isSuch = [&](const Inst& inst) {
    return inst.is(Op::OpVariable) && inst.as<spv::StorageClass>(0) == storage;
  };
  if (llvm::none_of(module.globals, isSuch))
    return false;
  bool found = false;
  module.forEachBodyInst([&](const Inst& inst) {
    if (!isAccessChain(inst.op) || storageClass(module, inst.type) != storage)
      return;
    Id type = pointee(module, module.typeOf(inst[0]));
    for (const Id index : inst.operands(1)) {
      found |= isVector(module, type) || module.def(type).is(Op::OpTypeMatrix);
      type = indexedType(module, type, index);
    }
  });
  return found;
}

} // namespace

std::vector<PointerPath> findSharedComponentStores(const Module& module, spv::StorageClass storage) {
  std::vector<PointerPath> stores;
  if (!mayStoreToComponent(module, storage))
    return stores;
  // For each variable, where its first store has the invocation's own index.
  llvm::DenseMap<Id, size_t> ownDepths;
  llvm::DenseSet<Id> shared;
  for (const SharedAccess& access : findSharedAccesses(module)) {
    const Id variable = access.place.variable;
    if (!access.writes || !access.vectorDepth || isAtomic(access.inst->op) ||
        storageClass(module, module.typeOf(variable)) != storage)
      continue;
    // In a buffer, a narrow integer is stored by atomics on its word.
    if (!access.inWorkgroup && isInt(module, access.type) && bitWidth(module, access.type) < 32)
      continue;
    const size_t depth = llvm::find(access.place.path, Place::kOwn) - access.place.path.begin();
    if (depth >= *access.vectorDepth || ownDepths.try_emplace(variable, depth).first->second != depth)
      shared.insert(variable);
    stores.push_back({variable, access.indices});
  }
  llvm::erase_if(stores, [&](const PointerPath& store) { return !shared.contains(store.variable); });
  return stores;
}

} // namespace weave::passes
