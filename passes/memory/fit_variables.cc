#include "passes/memory/fit_variables.h"

#include "ir/analysis/entry_points.h"
#include "ir/analysis/uses.h"
#include "ir/builder.h"
#include "ir/operands.h"
#include "ir/types.h"
#include "passes/memory/pointer_paths.h"
#include "passes/memory/variable_lifetimes.h"
#include "target/layout.h"
#include "target/shader_limits.h"

#include <llvm/ADT/DenseSet.h>
#include <llvm/ADT/STLExtras.h>

namespace weave::passes {
namespace {

using namespace ir;
using namespace target;
using spv::StorageClass;

/// Room in a function for the variables that the control-flow passes and the writer add.
constexpr uint32_t kReserve = 1024;

uint32_t roomIn(StorageClass storage) { return limitOf(storage) - (storage == StorageClass::Function ? kReserve : 0); }

std::vector<MemoryPool> findPools(const Module& module) {
  const Layouts layouts(module);
  std::vector<MemoryPool> pools = findFullPools(module, [&](Id type) { return layouts.of(type).size; }, kReserve);
  llvm::erase_if(pools, [](const MemoryPool& pool) {
    return pool.storage == StorageClass::Workgroup || pool.bytes <= roomIn(pool.storage);
  });
  return pools;
}

std::vector<Id> variablesOf(llvm::ArrayRef<MemoryPool> pools) {
  std::vector<Id> variables;
  for (const MemoryPool& pool : pools)
    for (const Inst* variable : pool.variables)
      variables.push_back(variable->id);
  return variables;
}

void mergeInPools(Module& module, llvm::ArrayRef<MemoryPool> pools) {
  const PointerPaths paths(module, variablesOf(pools));
  Replacements replacements(module);
  for (const MemoryPool& pool : pools) {
    if (pool.storage != StorageClass::Function)
      continue;
    // An initializer would be a store that the lifetimes do not see.
    std::vector<Inst*> variables;
    for (Inst* variable : pool.variables)
      if (!(*variable)[1] && variables.size() < kMaxLifetimes)
        variables.push_back(variable);
    const std::vector<VariableSet> conflicts = findConflicts(module, *pool.function, variables, paths);
    // For each variable that stays, the ones that it stands for.
    std::vector<VariableSet> groups(variables.size());
    for (size_t index = 0; index < variables.size(); ++index) {
      size_t host = 0;
      while (host < index && (groups[host].none() || variables[host]->type != variables[index]->type ||
                              (groups[host] & conflicts[index]).any()))
        ++host;
      groups[host].set(index);
      if (host != index)
        replacements.replace(*variables[index], variables[host]->id);
    }
  }
  replacements.apply();
}

class Mover {
public:
  Mover(Module& module, llvm::ArrayRef<MemoryPool> pools)
      : module_(module), layouts_(module), calls_(module), paths_(module, variablesOf(pools)) {
    // A parameter's type names the kind of memory that it points to.
    for (const Inst* user : paths_.users())
      if (!user->is(Op::OpLoad) && !user->is(Op::OpStore) && !user->is(Op::OpCopyMemory))
        forEachId(module, *user, [&](Id id) {
          if (const PointerPath* path = paths_.find(id))
            pinned_.insert(path->variable);
        });
    for (const Function* function : module.functions) {
      for (const Inst* variable : calls_.variables(*function))
        if (const auto [user, isFirst] = onlyUsers_.try_emplace(variable->id, function); !isFirst)
          user->second = nullptr;
      for (const Function* callee : calls_.callees(*function))
        called_.insert(callee);
    }
    // With a reserve as large as any limit, every pool is listed.
    for (const MemoryPool& pool : findFullPools(module, [&](Id type) { return sizeOf(type); }, kMaxWorkgroupBytes))
      if (pool.storage != StorageClass::Workgroup)
        (pool.storage == StorageClass::Private ? privateBytes_ : functionBytes_)[pool.function] = pool.bytes;
    findEntryPoints(pools);
  }

  void relieve(const MemoryPool& pool) {
    for (Inst* variable : pool.variables)
      if (!pinned_.contains(variable->id))
        pool.storage == StorageClass::Function ? makePrivate(*variable, *pool.function)
                                               : makeLocal(*variable, *pool.function);
  }

  void finish() {
    for (Inst* chain : paths_.chains()) {
      const auto storage = module_.def(paths_.find(chain->id)->variable).as<StorageClass>(0);
      if (storageClass(module_, chain->type) != storage)
        chain->type = pointerType(module_, storage, pointee(module_, chain->type));
    }
    for (Inst& inst : module_.entryPoints)
      for (size_t index = inst.size(); index-- > EntryPoint{inst}.firstInterfaceIndex();)
        if (module_.def(inst[index]).function())
          inst.removeOperands(index, 1);
    completeInterfaces(module_);
  }

private:
  uint32_t sizeOf(Id type) const { return layouts_.of(type).size; }

  void findEntryPoints(llvm::ArrayRef<MemoryPool> pools) {
    for (const MemoryPool& pool : pools)
      entries_.try_emplace(pool.function);
    llvm::DenseSet<Id> seen;
    for (Inst& inst : module_.entryPoints) {
      Function* entry = &module_.function(EntryPoint{inst}.function());
      if (!seen.insert(entry->id()).second)
        continue;
      for (const Function* function : calls_.reachable({entry}))
        if (const auto found = entries_.find(function); found != entries_.end())
          found->second.push_back(entry);
    }
  }

  void setStorage(Inst& variable, StorageClass storage) {
    variable.type = pointerType(module_, storage, pointee(module_, variable.type));
    variable.set(0, word(storage));
  }

  void makePrivate(Inst& variable, Function& function) {
    const uint32_t size = sizeOf(pointee(module_, variable.type));
    const auto hasRoom = [&](const Function* entry) { return privateBytes_[entry] + size <= kMaxPrivateBytes; };
    if (functionBytes_[&function] <= roomIn(StorageClass::Function) || !llvm::all_of(entries_[&function], hasRoom))
      return;
    functionBytes_[&function] -= size;
    for (const Function* entry : entries_[&function])
      privateBytes_[entry] += size;
    // The initializer applies at each call.
    if (variable[1]) {
      Builder(module_, function.entry(), function.entry().firstOrdinary(), variable.loc)
          .store(variable.id, variable[1]);
      variable.removeOperands(1, 1);
    }
    setStorage(variable, StorageClass::Private);
    module_.globals.append(variable);
  }

  /// A private variable keeps its value between calls, so only a function that runs once can take it.
  void makeLocal(Inst& variable, Function& entry) {
    const uint32_t size = sizeOf(pointee(module_, variable.type));
    if (privateBytes_[&entry] <= kMaxPrivateBytes || variable.as<StorageClass>(0) != StorageClass::Private ||
        called_.contains(&entry) || onlyUsers_.lookup(variable.id) != &entry ||
        functionBytes_[&entry] + size > roomIn(StorageClass::Function))
      return;
    privateBytes_[&entry] -= size;
    functionBytes_[&entry] += size;
    setStorage(variable, StorageClass::Function);
    entry.entry().insert(entry.entry().first(), variable);
  }

  Module& module_;
  Layouts layouts_;
  CallGraph calls_;
  PointerPaths paths_;
  llvm::DenseSet<Id> pinned_;
  /// The function that names each global variable, or null if several do.
  llvm::DenseMap<Id, const Function*> onlyUsers_;
  llvm::DenseSet<const Function*> called_;
  llvm::DenseMap<const Function*, uint64_t> functionBytes_;
  /// By entry point.
  llvm::DenseMap<const Function*, uint64_t> privateBytes_;
  /// For each function with too many variables, the entry points that reach it.
  llvm::DenseMap<const Function*, std::vector<const Function*>> entries_;
};

} // namespace

void mergeVariables(Module& module) {
  if (const std::vector<MemoryPool> pools = findPools(module); !pools.empty())
    mergeInPools(module, pools);
}

llvm::Error fitVariables(Module& module) {
  mergeVariables(module);
  const std::vector<MemoryPool> pools = findPools(module);
  if (pools.empty())
    return llvm::Error::success();
  Mover mover(module, pools);
  for (const MemoryPool& pool : pools)
    mover.relieve(pool);
  mover.finish();
  return llvm::Error::success();
}

bool hasVariablesToFit(const Module& module, const Features& features) {
  return (features.has(StorageClass::Function) || features.has(StorageClass::Private)) && !findPools(module).empty();
}

} // namespace weave::passes
