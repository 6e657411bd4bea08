/// How the invocations of a shader signal to each other through memory, without a barrier.
///
/// A flag is a place that one invocation writes and another reads by atomic or volatile accesses, or polls by coherent
/// ones. WGSL's atomics are relaxed, so they can pass on the flag's value, but not what was written before it.
#pragma once

#include "passes/memory/shared_accesses.h"
#include "passes/synchronization/shader_flow.h"

namespace weave::passes {

/// Memory that an invocation relies on because of a flag.
struct GuardedMemory {
  /// The atomic instruction or the fence whose order is needed.
  const ir::Inst* order;
  const SharedAccess* flag;
  const SharedAccess* data;
};

class Signals {
public:
  /// `functions` are an entry point's, and all that it calls. `accesses` are those of the whole module.
  Signals(const ir::Module& module, const ir::Uses& uses, llvm::ArrayRef<ir::Function*> functions,
          llvm::ArrayRef<SharedAccess> accesses);

  /// The reads of flags by which an invocation may wait for another: they repeat, and decide a branch.
  llvm::ArrayRef<const SharedAccess*> polls() const { return polls_; }
  /// Whether another invocation may write what `access` reaches.
  bool isContended(const SharedAccess& access) const;
  /// The accesses of this shader.
  llvm::ArrayRef<const SharedAccess*> accesses() const { return accesses_; }

  /// A case in which a result depends on acquire or release semantics, or on a fence. A fence for which `isBarrier`
  /// holds will wait for the workgroup, and so gives its order among those invocations.
  std::optional<GuardedMemory> findGuardedMemory(ShaderFlow::Test isBarrier) const;

private:
  class Search;
  using Accesses = std::vector<const SharedAccess*>;

  uint32_t indexOf(const SharedAccess& access) const { return *flow_.indexOf(*access.inst); }
  llvm::BitVector setOf(llvm::ArrayRef<const SharedAccess*> accesses) const;
  bool isUsed(const SharedAccess& access) const { return !uses_.of(access.inst->id).empty(); }
  /// The accesses that `test` picks, in groups with one place.
  std::vector<Accesses> groupByPlace(llvm::function_ref<bool(const SharedAccess&)> test) const;
  void findPolls();

  const ir::Module& module_;
  const ir::Uses& uses_;
  const ShaderFlow flow_;
  const llvm::BitVector none_;
  Accesses accesses_;
  /// One access for each place that is written.
  Accesses written_;
  Accesses polls_;
};

/// Whether `inst` is an atomic instruction with acquire or release semantics.
bool isOrderedAtomic(const ir::Module& module, const ir::Inst& inst);

} // namespace weave::passes
