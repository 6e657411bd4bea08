#include "passes/synchronization/lower_synchronization.h"

#include "ir/analysis/entry_points.h"
#include "ir/constants.h"
#include "ir/decorations.h"
#include "ir/images.h"
#include "ir/types.h"
#include "passes/log/log_variable.h"
#include "passes/memory/atomic_ops.h"
#include "passes/memory/buffer_plan.h"
#include "passes/synchronization/signals.h"
#include "target/barriers.h"
#include "target/differences.h"

#include <llvm/ADT/STLExtras.h>
#include <llvm/ADT/SetVector.h>

#include <deque>

namespace weave::passes {
namespace {

using namespace ir;
using namespace target;
using Semantics = spv::MemorySemanticsMask;

constexpr uint32_t kStorageClasses =
    word(Semantics::UniformMemory) | word(Semantics::WorkgroupMemory) | word(Semantics::ImageMemory);
/// The most scalars that one volatile load is taken apart into.
constexpr uint64_t kMaxScalars = 256;

bool isSubgroupBarrier(const Module& module, const Inst& inst) {
  return inst.is(Op::OpControlBarrier) && constantValue(module, inst[0]) == word(spv::Scope::Subgroup);
}

/// Whether `type` is made of 32-bit numbers, and of no more than `budget`.
bool isAtomicSized(const Module& module, Id type, uint64_t& budget) {
  if (budget == 0)
    return false;
  if (isScalar(module, type))
    return budget-- > 0 && !isBool(module, type) && bitWidth(module, type) == 32;
  const uint32_t count = elementCount(module, type).value_or(0);
  for (uint32_t index = 0; index < count; ++index)
    if (!isAtomicSized(module, elementType(module, type, index), budget))
      return false;
  return count > 0;
}

Id loadAtomically(Builder& b, Id pointer) {
  const Id type = pointee(b.module, b.module.typeOf(pointer));
  if (isScalar(b.module, type))
    return emitRelaxed(b, Op::OpAtomicLoad, pointer, {});
  llvm::SmallVector<Id, 4> parts;
  for (uint32_t index = 0; index < elementCount(b.module, type); ++index)
    parts.push_back(loadAtomically(b, b.accessChain(pointer, {b.u32(index)})));
  return b.construct(type, parts);
}

/// Without those of the log, whose atomics would look like flags.
std::vector<SharedAccess> findOwnAccesses(const Module& module, const host::HostChanges& host) {
  std::vector<SharedAccess> accesses = findSharedAccesses(module);
  std::erase_if(accesses,
                [&](const SharedAccess& access) { return isLogVariable(module, host, access.place.variable); });
  return accesses;
}

class Lowering {
public:
  Lowering(Module& module, const WgslOptions& options, const host::HostChanges& host)
      : module_(module), options_(options), uses_(module), accesses_(findOwnAccesses(module, host)) {}

  llvm::Error run() {
    const CallGraph calls(module_);
    for (Inst& inst : module_.entryPoints) {
      const EntryPoint entry{inst};
      const std::vector<Function*> functions = calls.reachable({&module_.function(entry.function())});
      const Signals& signals = shaders_.emplace_back(module_, uses_, functions, accesses_);
      for (const Function* function : functions)
        function->forEachInst([&](Inst& barrier) {
          if (isBarrier(barrier.op))
            plan(barrier, signals, entry.model() == spv::ExecutionModel::GLCompute);
        });
      findFreshReads(signals);
    }
    for (const Signals& signals : shaders_)
      checkOrder(signals);
    removeBarriers();
    for (const SharedAccess* access : fresh_)
      makeAtomic(*access);
    return std::move(failures_);
  }

private:
  void refuse(Difference difference, const Inst& at, Diagnostic refusal) {
    if (reported_.insert({&at, static_cast<uint32_t>(difference)}).second)
      failures_ = llvm::joinErrors(std::move(failures_), refuseUnlessAllowed(options_, difference, std::move(refusal)));
  }

  std::string nameOf(const SharedAccess& access) const {
    std::string name(ir::nameOf(module_, access.place.variable));
    Id type = pointee(module_, module_.typeOf(access.place.variable));
    for (const Id index : access.indices) {
      if (module_.def(type).is(Op::OpTypeStruct)) {
        const auto list = members(module_, type);
        if (const uint64_t member = constantValue(module_, index).value_or(0);
            member < list.size() && !list[member].name.empty())
          name.append(name.empty() ? "" : ".").append(list[member].name);
      }
      type = indexedType(module_, type, index);
    }
    return name.empty() ? describe(module_, access.place.variable) : "`" + name + "`";
  }

  void plan(Inst& barrier, const Signals& signals, bool isCompute) {
    const bool polls = !signals.polls().empty();
    if (!isCompute || (polls && !isPartOfControlBarrier(barrier)))
      removed_.insert(&barrier);
    if (!barrier.is(Op::OpControlBarrier))
      return;
    const auto isPassedOn = [&](const SharedAccess* access) { return access->reads && signals.isContended(*access); };
    if (!isCompute && llvm::any_of(signals.accesses(), isPassedOn))
      refuse(
          Difference::SubgroupBarrier, barrier,
          error(barrier, "WGSL has barriers in compute shaders only").help("pass the values by subgroup operations"));
    else if (isCompute && polls && isSubgroupBarrier(module_, barrier))
      refuse(Difference::SubgroupBarrier, barrier,
             error(barrier, "in WGSL this subgroup barrier waits for the whole workgroup, which could hang")
                 .note("an invocation may be waiting for " + nameOf(*signals.polls().front()) + " to change")
                 .help("pass the values by subgroup operations"));
  }

  void findFreshReads(const Signals& signals) {
    for (const SharedAccess* access : signals.accesses())
      if (access->reads && access->isVolatile && !isAtomic(access->inst->op) && signals.isContended(*access))
        fresh_.insert(access);
    for (const SharedAccess* access : signals.polls())
      if (!isAtomic(access->inst->op))
        fresh_.insert(access);
  }

  void checkOrder(const Signals& signals) {
    const auto found = signals.findGuardedMemory([&](const Inst& fence) { return !removed_.contains(&fence); });
    if (!found)
      return;
    const Inst& at = *found->order;
    refuse(Difference::MemoryOrder, at,
           error(at, "WGSL cannot order other memory around an atomic operation, as this " +
                         llvm::Twine(isAtomic(at.op) ? "one" : "barrier") + " does")
               .note("an invocation that has read " + nameOf(*found->flag) + " relies on what another did to " +
                     nameOf(*found->data))
               .help("put a workgroup barrier or a new dispatch between the two"));
  }

  /// A fence also orders memory by way of a control barrier that follows or precedes it.
  void removeBarriers() {
    uint64_t classes = 0;
    std::vector<Inst*> kept;
    module_.forEachBodyInst([&](Inst& inst) {
      if (removed_.contains(&inst)) {
        classes |= constantValue(module_, inst.operands().back()).value_or(kStorageClasses) & kStorageClasses;
        module_.erase(inst);
      } else if (inst.is(Op::OpControlBarrier)) {
        kept.push_back(&inst);
      }
    });
    for (Inst* barrier : kept) {
      const uint64_t own = constantValue(module_, (*barrier)[2]).value_or(kStorageClasses);
      if ((classes & ~own) != 0)
        barrier->set(2, u32Constant(module_, word(Semantics::AcquireRelease) | (own & kStorageClasses) | classes));
    }
  }

  void makeAtomic(const SharedAccess& access) {
    Inst& inst = *access.inst;
    if (uint64_t budget = kMaxScalars; !access.type || !isAtomicSized(module_, access.type, budget))
      return refuse(Difference::Volatile, inst,
                    error(inst, "WGSL cannot make this read of " + nameOf(access) + " see what other invocations write")
                        .note("only atomics do, which are 32-bit numbers in a buffer or in workgroup memory")
                        .help("signal through a 32-bit number"));
    Builder b(module_, inst);
    if (inst.is(Op::OpCopyMemory))
      module_.rewrite(inst, Op::OpStore, {inst[0], loadAtomically(b, inst[1])});
    else
      module_.rewrite(inst, Op::OpCopyObject, {loadAtomically(b, inst[0])});
  }

  Module& module_;
  const WgslOptions& options_;
  const Uses uses_;
  const std::vector<SharedAccess> accesses_;
  std::deque<Signals> shaders_;
  llvm::DenseSet<const Inst*> removed_;
  /// The reads that must not give an old value.
  llvm::SetVector<const SharedAccess*> fresh_;
  llvm::DenseSet<std::pair<const Inst*, uint32_t>> reported_;
  llvm::Error failures_ = llvm::Error::success();
};

/// By an operand, as Vulkan's memory model has it.
bool isVolatileOrCoherent(const Inst& inst) {
  constexpr uint32_t kPointerBits =
      word(spv::MemoryAccessMask::Volatile) | word(spv::MemoryAccessMask::MakePointerVisible);
  constexpr uint32_t kTexelBits =
      word(spv::ImageOperandsMask::VolatileTexel) | word(spv::ImageOperandsMask::MakeTexelVisible);
  return (inst.is(Op::OpLoad) && (inst[1] & kPointerBits) != 0) ||
         (inst.is(Op::OpCopyMemory) && (inst[2] & kPointerBits) != 0) ||
         (inst.is(Op::OpImageRead) && (inst[2] & kTexelBits) != 0);
}

} // namespace

llvm::Error lowerSynchronization(Module& module, const WgslOptions& options, const host::HostChanges& host) {
  return Lowering(module, options, host).run();
}

bool hasSynchronizationToLower(const Module& module, const Features& features) {
  if (features.has(Op::OpMemoryBarrier) || features.has(spv::Decoration::Volatile) ||
      features.has(spv::Decoration::Coherent))
    return true;
  if (!features.has(spv::StorageClass::StorageBuffer) && !features.has(spv::StorageClass::Workgroup) &&
      !features.has(spv::Decoration::BufferBlock) && !features.has(Op::OpImageRead) &&
      !features.has(Op::OpControlBarrier))
    return false;
  const bool atomics = hasAtomics(features);
  bool found = false;
  module.forEachBodyInst([&](const Inst& inst) {
    if (inst.is(Op::OpControlBarrier))
      found |= atomics || isSubgroupBarrier(module, inst);
    else
      found |= isAtomic(inst.op) ? isOrderedAtomic(module, inst) : isVolatileOrCoherent(inst);
  });
  return found;
}

} // namespace weave::passes
