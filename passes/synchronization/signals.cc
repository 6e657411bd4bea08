#include "passes/synchronization/signals.h"

#include "ir/constants.h"
#include "ir/types.h"
#include "target/barriers.h"

#include <llvm/ADT/STLExtras.h>

#include <map>
#include <set>

namespace weave::passes {
namespace {

using namespace ir;
using Semantics = spv::MemorySemanticsMask;

constexpr uint32_t kBothOrders = word(Semantics::AcquireRelease) | word(Semantics::SequentiallyConsistent);
constexpr uint32_t kAcquire = word(Semantics::Acquire) | kBothOrders;
constexpr uint32_t kRelease = word(Semantics::Release) | kBothOrders;
constexpr uint32_t kWideMemory = word(Semantics::UniformMemory) | word(Semantics::ImageMemory);
/// With more places than this, a variable counts as one. Each place costs a few walks of the shader.
constexpr size_t kMaxPlaces = 64;

/// What an atomic instruction or a barrier orders.
struct Order {
  Order(const Module& module, const Inst& inst) {
    if (!isAtomic(inst.op) && !target::isBarrier(inst.op))
      return;
    const uint32_t at = inst.is(Op::OpMemoryBarrier) ? 0 : 1;
    const uint64_t scope = constantValue(module, inst[at]).value_or(word(spv::Scope::Device));
    const uint64_t bits = constantValue(module, inst[at + 1]).value_or(kBothOrders | kWideMemory);
    // Old compilers gave a fence only its storage classes, and an atomic instruction only its order.
    const bool isBare = inst.is(Op::OpMemoryBarrier) && (bits & (kAcquire | kRelease)) == 0;
    acquires = scope != word(spv::Scope::Invocation) && (isBare || (bits & kAcquire) != 0);
    releases = scope != word(spv::Scope::Invocation) && (isBare || (bits & kRelease) != 0);
    isWide = scope != word(spv::Scope::Workgroup) && scope != word(spv::Scope::Subgroup) &&
             (isAtomic(inst.op) || (bits & kWideMemory) != 0);
  }

  bool acquires = false;
  bool releases = false;
  /// It reaches beyond the workgroup.
  bool isWide = false;
};

/// Whether `access` reads in order to look, as opposed to counting.
bool observes(const Module& module, const SharedAccess& access) {
  const Inst& inst = *access.inst;
  if (!access.reads || !isAtomic(inst.op))
    return access.reads;
  switch (inst.op) {
  case Op::OpAtomicLoad:
  case Op::OpAtomicExchange:
  case Op::OpAtomicCompareExchange:
  case Op::OpAtomicCompareExchangeWeak:
  case Op::OpAtomicAnd:
  case Op::OpAtomicOr: return true;
  default: return constantValue(module, inst[3]) == 0U;
  }
}

/// A compare-exchange against a value that was read before is an update, which waits for nobody.
bool retries(const Module& module, const Inst& inst) {
  return isBetween(inst.op, Op::OpAtomicCompareExchange, Op::OpAtomicCompareExchangeWeak) &&
         module.def(inst[5]).function();
}

bool isControlBarrier(const Inst& inst) { return inst.is(Op::OpControlBarrier); }

} // namespace

/// Looks for memory that is accessed before a flag is written, and again after it is read.
class Signals::Search {
public:
  /// `isWide` asks about invocations of different workgroups, which no barrier brings together.
  Search(const Signals& signals, bool isWide, ShaderFlow::Test isBarrier)
      : signals_(signals), module_(signals.module_), flow_(signals.flow_), isWide_(isWide),
        stops_(isWide ? signals.none_ : flow_.select([&](const Inst& inst) {
          return isControlBarrier(inst) || (inst.is(Op::OpMemoryBarrier) && isBarrier(inst));
        })) {}

  /// `readers` read one flag.
  std::optional<GuardedMemory> run(const Accesses& readers) {
    flag_ = readers.front();
    if (isWide_ && flag_->inWorkgroup)
      return std::nullopt;
    Accesses writers;
    llvm::copy_if(signals_.accesses_, std::back_inserter(writers), [&](const SharedAccess* access) {
      return access->writes && mayBeFlag(*access) &&
             llvm::any_of(readers, [&](const SharedAccess* reader) { return reader->place.overlaps(access->place); });
    });
    const llvm::BitVector reads = signals_.setOf(readers);
    const llvm::BitVector writes = signals_.setOf(writers);
    const llvm::BitVector before = flow_.before(writes, stops_);
    llvm::BitVector after = flow_.after(reads, stops_);
    const bool looks = llvm::any_of(readers, [&](const SharedAccess* reader) { return observes(module_, *reader); });
    isLock_ = looks && llvm::any_of(writers, [&](const SharedAccess* writer) { return !signals_.isUsed(*writer); });
    const llvm::BitVector relying = looks ? after : dependents(reads, after);

    // The order of a barrier is for the workgroup, unless the memory asks for more.
    for (const bool atBarriers : {false, true}) {
      needsCoherence_ = atBarriers && !hasVulkanModel();
      if (atBarriers && (!isWide_ || !isAtomic(flag_->inst->op)))
        break;
      const Orders releases = ordersAmong(writes, before, &Order::releases, atBarriers);
      if (const SharedAccess* data = findConflict(flow_.before(releases.set, stops_), relying))
        return GuardedMemory{releases.first, flag_, data};
      const Orders acquires = ordersAmong(reads, after, &Order::acquires, atBarriers);
      if (const SharedAccess* data = findConflict(before, flow_.after(acquires.set, stops_) &= relying))
        return GuardedMemory{acquires.first, flag_, data};
    }
    return std::nullopt;
  }

private:
  struct Orders {
    llvm::BitVector set;
    const Inst* first = nullptr;
  };

  bool mayBeFlag(const SharedAccess& access) const {
    return isAtomic(access.inst->op) || !isAtomic(flag_->inst->op) || access.place == flag_->place;
  }

  bool hasVulkanModel() const {
    const Inst* model = module_.memoryModel.first();
    return model && model->as<spv::MemoryModel>(1) == spv::MemoryModel::Vulkan;
  }

  /// The accesses `after` a counter that its value leads to, or gives the address of.
  llvm::BitVector dependents(const llvm::BitVector& reads, const llvm::BitVector& after) const {
    const ShaderFlow::Influence influence = flow_.influenceOf(reads);
    llvm::BitVector found = flow_.after(influence.branches, signals_.none_);
    for (const SharedAccess* access : signals_.accesses_)
      if (llvm::any_of(access->indices, [&](Id index) { return influence.values.contains(index); }))
        found.set(signals_.indexOf(*access));
    return found &= after;
  }

  /// The `atomics` that have the order `kind`, and the fences among `beside` that have it.
  Orders ordersAmong(const llvm::BitVector& atomics, const llvm::BitVector& beside, bool Order::* kind,
                     bool atBarriers) const {
    Orders orders;
    orders.set = flow_.select([&](const Inst& inst) {
      const Order order(module_, inst);
      if (!(order.*kind) || (isWide_ && !order.isWide) || target::isPartOfControlBarrier(inst) != atBarriers)
        return false;
      const uint32_t index = *flow_.indexOf(inst);
      if (isAtomic(inst.op) ? !atomics[index] : !beside[index] || stops_[index])
        return false;
      orders.first = orders.first ? orders.first : &inst;
      return true;
    });
    return orders;
  }

  /// One access for each place in `set`, other than the flag, that is read or written.
  Accesses dataIn(const llvm::BitVector& set) const {
    Accesses data;
    std::set<std::tuple<Place, bool, bool>> seen;
    for (const SharedAccess* access : signals_.accesses_) {
      const bool isFlag = access->place == flag_->place && isAtomic(access->inst->op) == isAtomic(flag_->inst->op);
      if (set[signals_.indexOf(*access)] && !isFlag && !(isWide_ && access->inWorkgroup) &&
          (!needsCoherence_ || access->isCoherent || access->isVolatile) &&
          seen.emplace(access->place, access->writes, sees(*access)).second)
        data.push_back(access);
    }
    return data;
  }

  bool sees(const SharedAccess& access) const {
    return observes(module_, access) && (!isAtomic(access.inst->op) || signals_.isUsed(access));
  }

  /// A later read needs to see an earlier write. Under a lock, a later plain write must also stay later.
  const SharedAccess* findConflict(const llvm::BitVector& earlier, const llvm::BitVector& later) const {
    const Accesses firsts = dataIn(earlier);
    for (const SharedAccess* second : dataIn(later))
      for (const SharedAccess* first : firsts)
        if (((first->writes && sees(*second)) || (isLock_ && second->writes && !isAtomic(second->inst->op))) &&
            first->place.overlaps(second->place))
          return second;
    return nullptr;
  }

  const Signals& signals_;
  const Module& module_;
  const ShaderFlow& flow_;
  const bool isWide_;
  const llvm::BitVector stops_;
  const SharedAccess* flag_ = nullptr;
  bool isLock_ = false;
  bool needsCoherence_ = false;
};

Signals::Signals(const Module& module, const Uses& uses, llvm::ArrayRef<Function*> functions,
                 llvm::ArrayRef<SharedAccess> accesses)
    : module_(module), uses_(uses), flow_(module, uses, functions),
      none_(flow_.select([](const Inst&) { return false; })) {
  std::set<Place> places;
  for (const SharedAccess& access : accesses) {
    if (!flow_.indexOf(*access.inst))
      continue;
    accesses_.push_back(&access);
    if (access.writes && places.insert(access.place).second)
      written_.push_back(&access);
  }
  findPolls();
}

llvm::BitVector Signals::setOf(llvm::ArrayRef<const SharedAccess*> accesses) const {
  llvm::BitVector set = none_;
  for (const SharedAccess* access : accesses)
    set.set(indexOf(*access));
  return set;
}

bool Signals::isContended(const SharedAccess& access) const {
  return llvm::any_of(written_, [&](const SharedAccess* write) { return write->place.overlaps(access.place); });
}

std::vector<Signals::Accesses> Signals::groupByPlace(llvm::function_ref<bool(const SharedAccess&)> test) const {
  std::map<Place, Accesses> byPlace;
  for (const SharedAccess* access : accesses_)
    if (access->reads && isUsed(*access) && test(*access) && isContended(*access))
      byPlace[access->place].push_back(access);
  std::vector<Accesses> groups;
  for (const auto& [place, group] : byPlace) {
    if (byPlace.size() <= kMaxPlaces || groups.empty() || groups.back().front()->place.variable != place.variable)
      groups.emplace_back();
    llvm::append_range(groups.back(), group);
  }
  return groups;
}

void Signals::findPolls() {
  const auto mayPoll = [&](const SharedAccess& access) {
    if (isAtomic(access.inst->op))
      return observes(module_, access) && !retries(module_, *access.inst);
    return access.isVolatile || (access.isCoherent && access.isInvariant);
  };
  const llvm::BitVector barriers = flow_.select(isControlBarrier);
  for (Accesses& group : groupByPlace(mayPoll)) {
    // An invocation that passes a barrier in each round holds nobody up.
    const llvm::BitVector again = flow_.after(setOf(group), barriers);
    const llvm::BitVector branches = flow_.influenceOf(setOf(group)).branches &= again;
    const llvm::BitVector repeated = flow_.after(branches, barriers);
    const llvm::BitVector looping = flow_.after(repeated, barriers) &= branches;
    if (looping.any())
      llvm::copy_if(group, std::back_inserter(polls_),
                    [&](const SharedAccess* access) { return repeated[indexOf(*access)]; });
  }
}

std::optional<GuardedMemory> Signals::findGuardedMemory(ShaderFlow::Test isBarrier) const {
  const llvm::BitVector polling = setOf(polls_);
  const std::vector<Accesses> flags = groupByPlace([&](const SharedAccess& access) {
    return isAtomic(access.inst->op) || access.isVolatile || polling[indexOf(access)];
  });
  for (const bool isWide : {false, true}) {
    Search search(*this, isWide, isBarrier);
    for (const Accesses& readers : flags)
      if (const std::optional<GuardedMemory> found = search.run(readers))
        return found;
  }
  return std::nullopt;
}

bool isOrderedAtomic(const Module& module, const Inst& inst) {
  const Order order(module, inst);
  return isAtomic(inst.op) && (order.acquires || order.releases);
}

} // namespace weave::passes
