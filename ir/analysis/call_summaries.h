/// What a function and all that it calls have together, in time that stays linear when many entry points share callees.
#pragma once

#include "ir/module.h"

#include <llvm/ADT/DenseMap.h>
#include <llvm/ADT/SmallPtrSet.h>

namespace weave::ir {

/// `Graph` gives `callees(function)` and `items(function)`, `keyOf(item)` as a pointer, and `merge(item, other)` for
/// two items of one key. With `Graph::kCalleesFirst`, a function's own items follow those of its callees.
///
/// Most modules are walked a few times and need no more. Once the walks have cost as much as the module is large, each
/// function keeps its result, which changes no answer.
template <class Item>
class CallSummaries {
public:
  using Items = llvm::SmallVector<Item, 16>;

  explicit CallSummaries(const Module& module) : moduleSize_(module.bound()) {}

  /// One item for each key, in depth-first order.
  template <class Graph>
  Items below(const Graph& graph, const Function& root) {
    if (work_ > moduleSize_)
      walk(
          graph, root, [](const Function&, bool) {},
          [&](const Function& function) {
            if (work_ > std::min(moduleSize_ * kWorkPerId, kMostWork))
              return;
            const Items items = collect(graph, function);
            summaries_[&function].assign(items.begin(), items.end());
          });
    return collect(graph, root);
  }

private:
  /// Bounds on the memory of the summaries, which a deep chain of functions with many variables would square.
  static constexpr size_t kWorkPerId = 64;
  static constexpr size_t kMostWork = size_t{1} << 22;

  /// Calls `enter(function, hasSummary)` for each function once, and `leave(function)` after the callees of one
  /// without.
  template <class Graph, class Enter, class Leave>
  void walk(const Graph& graph, const Function& root, Enter&& enter, Leave&& leave) {
    llvm::SmallPtrSet<const Function*, 16> seen;
    llvm::SmallVector<std::pair<const Function*, size_t>, 16> stack;
    const auto visit = [&](const Function* function) {
      if (!seen.insert(function).second)
        return;
      const bool hasSummary = summaries_.find(function) != summaries_.end();
      enter(*function, hasSummary);
      if (!hasSummary)
        stack.emplace_back(function, 0);
    };
    visit(&root);
    while (!stack.empty()) {
      auto& [function, next] = stack.back();
      if (const auto callees = graph.callees(*function); next < callees.size())
        visit(callees[next++]);
      else
        leave(*stack.pop_back_val().first);
    }
  }

  template <class Graph>
  Items collect(const Graph& graph, const Function& root) {
    Items list;
    llvm::SmallDenseMap<const void*, size_t, 16> positions;
    const auto add = [&](const auto& items) {
      work_ += items.size() + 1;
      for (const Item& item : items) {
        if (const auto [entry, added] = positions.try_emplace(graph.keyOf(item), list.size()); added)
          list.push_back(item);
        else
          graph.merge(list[entry->second], item);
      }
    };
    walk(
        graph, root,
        [&](const Function& function, bool hasSummary) {
          if (hasSummary)
            add(summaries_[&function]);
          else if (!Graph::kCalleesFirst)
            add(graph.items(function));
        },
        [&](const Function& function) {
          if (Graph::kCalleesFirst)
            add(graph.items(function));
        });
    return list;
  }

  size_t moduleSize_;
  size_t work_ = 0;
  llvm::DenseMap<const Function*, std::vector<Item>> summaries_;
};

} // namespace weave::ir
