#include "target/shader_limits.h"

#include "ir/analysis/entry_points.h"
#include "ir/decorations.h"
#include "ir/types.h"

#include <llvm/ADT/DenseSet.h>
#include <llvm/ADT/STLExtras.h>
#include <llvm/Support/MathExtras.h>

namespace weave::target {

using namespace ir;
using spv::StorageClass;

namespace {

class PoolFinder {
public:
  PoolFinder(const Module& module, SizeOfType sizeOf, uint32_t reserve)
      : module_(module), sizeOf_(sizeOf), reserve_(reserve) {}

  std::vector<MemoryPool> run() {
    for (Function* function : module_.functions)
      addFunction(*function);
    MemoryPool privates{StorageClass::Private};
    MemoryPool shared{StorageClass::Workgroup};
    for (const Inst& inst : module_.globals) {
      if (!inst.is(Op::OpVariable))
        continue;
      for (MemoryPool* all : {&privates, &shared})
        all->bytes += belongs(inst, all->storage) ? bytesOf(inst) : 0;
    }
    // No entry point can use more than there is in all, so most modules need no call graph.
    for (const MemoryPool* all : {&privates, &shared})
      if (isFull(*all))
        addEntryPoints(all->storage);
    return std::move(full_);
  }

private:
  bool belongs(const Inst& variable, StorageClass storage) const {
    return storage == StorageClass::Private ? takesPrivateMemory(module_, variable)
                                            : variable.as<StorageClass>(0) == storage;
  }

  uint64_t bytesOf(const Inst& variable) const {
    const uint64_t size = sizeOf_(pointee(module_, variable.type));
    // This is how WebGPU counts workgroup memory.
    return variable.as<StorageClass>(0) == StorageClass::Workgroup ? llvm::alignTo(size, 16) : size;
  }

  bool isFull(const MemoryPool& pool) const { return pool.bytes + reserve_ > limitOf(pool.storage); }

  void add(MemoryPool pool) {
    llvm::stable_sort(pool.variables, [&](const Inst* a, const Inst* b) { return bytesOf(*a) > bytesOf(*b); });
    full_.push_back(std::move(pool));
  }

  void addFunction(Function& function) {
    MemoryPool pool{StorageClass::Function, &function};
    for (const Block* block : function.blocks)
      for (const Inst *inst = block->first(), *end = block->firstOrdinary(); inst != end; inst = inst->next())
        pool.bytes += inst->is(Op::OpVariable) ? bytesOf(*inst) : inst->is(Op::OpPhi) ? sizeOf_(inst->type) : 0;
    if (!isFull(pool))
      return;
    for (Inst& inst : function.entry())
      if (inst.is(Op::OpVariable))
        pool.variables.push_back(&inst);
    add(std::move(pool));
  }

  void addEntryPoints(StorageClass storage) {
    const CallGraph calls(module_);
    llvm::DenseSet<Id> seen;
    for (Inst& inst : module_.entryPoints) {
      MemoryPool pool{storage, &module_.function(EntryPoint{inst}.function())};
      if (!seen.insert(pool.function->id()).second)
        continue;
      pool.variables = calls.reachableVariables(*pool.function);
      llvm::erase_if(pool.variables, [&](const Inst* variable) { return !belongs(*variable, storage); });
      for (const Inst* variable : pool.variables)
        pool.bytes += bytesOf(*variable);
      if (isFull(pool))
        add(std::move(pool));
    }
  }

  const Module& module_;
  SizeOfType sizeOf_;
  uint32_t reserve_;
  std::vector<MemoryPool> full_;
};

} // namespace

uint32_t limitOf(StorageClass storage) {
  if (storage == StorageClass::Workgroup)
    return kMaxWorkgroupBytes;
  return storage == StorageClass::Private ? kMaxPrivateBytes : kMaxFunctionBytes;
}

std::vector<MemoryPool> findFullPools(const Module& module, SizeOfType sizeOf, uint32_t reserve) {
  return PoolFinder(module, sizeOf, reserve).run();
}

bool isConstantTable(const Module& module, const Inst& variable) {
  return variable.is(Op::OpVariable) && variable.as<StorageClass>(0) == StorageClass::Private && variable[1] &&
         hasDecoration(module, variable.id, spv::Decoration::NonWritable);
}

bool takesPrivateMemory(const Module& module, const Inst& variable) {
  const auto storage = variable.as<StorageClass>(0);
  return storage == StorageClass::Input || storage == StorageClass::Output ||
         (storage == StorageClass::Private && !isConstantTable(module, variable));
}

} // namespace weave::target
