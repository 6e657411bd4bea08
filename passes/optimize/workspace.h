/// What the steps of the optimizer share.
///
/// A step changes one function. Before and after it, the function's control flow is valid, each forward edge goes to a
/// later block, the blocks of a loop lie between its header and its merge block, and a block that cannot be reached is
/// an empty merge block or continue target.
#pragma once

#include "ir/module.h"

#include <array>
#include <memory>

namespace weave::passes::optimize {

/// A table with an entry for each id, which is emptied in constant time and so can serve one function after another.
/// It has pages only where there are entries, because a dump of rust-gpu uses one id in a thousand.
template <class T>
class IdTable {
public:
  void clear() { ++generation_; }

  T lookup(ir::Id id) const {
    const Page* page = id / kPageSize < pages_.size() ? pages_[id / kPageSize].get() : nullptr;
    return page && (*page)[id % kPageSize].generation == generation_ ? (*page)[id % kPageSize].value : T();
  }

  T& operator[](ir::Id id) {
    if (id / kPageSize >= pages_.size() || !pages_[id / kPageSize]) [[unlikely]]
      addPage(id / kPageSize);
    Slot& slot = (*pages_[id / kPageSize])[id % kPageSize];
    if (slot.generation != generation_)
      slot = {generation_, T()};
    return slot.value;
  }

private:
  static constexpr ir::Id kPageSize = 128;

  struct Slot {
    uint32_t generation = 0;
    T value = T();
  };
  using Page = std::array<Slot, kPageSize>;

  [[gnu::noinline]] void addPage(size_t index) {
    pages_.resize(std::max(pages_.size(), index + 1));
    pages_[index] = std::make_unique<Page>();
  }

  std::vector<std::unique_ptr<Page>> pages_;
  uint32_t generation_ = 1;
};

/// The unsigned values that a 32-bit integer may have, both ends included. A bool is 0 or 1.
struct Range {
  uint32_t low = 0;
  uint32_t high = UINT32_MAX;

  bool isSingle() const { return low == high; }
};

/// What `Facts` keeps for a value.
struct ValueFacts {
  /// 0 if it is the first of its kind.
  ir::Id number = 0;
  uint32_t newestFact = 0;
  Range range;
};

class Workspace {
public:
  explicit Workspace(ir::Module& module);

  ir::Module& module;
  /// A step clears these before it uses them.
  IdTable<uint32_t> scratch;
  IdTable<ValueFacts> values;
  /// No entry point's workgroup is larger along any axis. 0 where that is not known.
  std::array<uint32_t, 3> workgroupSize{};

  const ir::Function* lastSimplified = nullptr;
  /// Whether a step has removed something that may have been the last use of a function or a global variable.
  bool mayHaveLostUses = false;

  /// Erases `inst`, and hands its name on to `by` if that has none. Operands are brought up to date by `resolve`.
  void replace(ir::Inst& inst, ir::Id by);
  /// Erases `inst`, which never runs or is not needed.
  void drop(ir::Inst& inst);
  /// What has taken the place of `id`.
  ir::Id resolve(ir::Id id) { return module.def(id).isErased() ? follow(id) : id; }
  void resolveOperands(ir::Inst& inst);
  /// Gives `value` this name, if it is computed in a function and has none.
  void suggestName(ir::Id value, std::string_view name);

  /// Whether the module has barriers or atomics, with which invocations can wait for each other. On hardware that runs
  /// them in lockstep, it then matters where they come together, and not only what each of them does.
  bool mayWait();

private:
  ir::Id follow(ir::Id id);

  std::optional<bool> mayWait_;
  IdTable<ir::Id> replacements_;
};

/// Returns whether it did something that may give the other steps more to do.
using Step = bool(Workspace& workspace, ir::Function& function);

} // namespace weave::passes::optimize
