#include "ir/analysis/entry_points.h"

#include "ir/analysis/call_summaries.h"
#include "ir/operands.h"

#include <llvm/ADT/DenseMap.h>
#include <llvm/ADT/DenseSet.h>
#include <llvm/ADT/SmallPtrSet.h>
#include <llvm/ADT/SmallVector.h>

namespace weave::ir {

struct CallGraph::Nodes {
  struct Node {
    llvm::SmallVector<Function*, 2> callees;
    llvm::SmallVector<Inst*, 8> variables;
  };
  explicit Nodes(const Module& module) : summaries(module) {}

  llvm::SmallDenseMap<const Function*, Node> byFunction;
  CallSummaries<Inst*> summaries;
};

namespace {

struct VariableGraph {
  static constexpr bool kCalleesFirst = true;
  const CallGraph& calls;

  std::span<Function* const> callees(const Function& function) const { return calls.callees(function); }
  std::span<Inst* const> items(const Function& function) const { return calls.variables(function); }
  static const Inst* keyOf(const Inst* variable) { return variable; }
  static void merge(const Inst* /*variable*/, const Inst* /*same*/) {}
};

} // namespace

CallGraph::CallGraph(const Module& module) : nodes_(std::make_unique<Nodes>(module)) {
  // For a function or a global variable, the number of the last function seen to name it. 0 for other ids.
  std::vector<uint32_t> seenBy(module.bound());
  uint32_t number = 1;
  for (const Inst& inst : module.globals)
    if (inst.is(Op::OpVariable))
      seenBy[inst.id] = number;
  for (const Function* function : module.functions)
    seenBy[function->id()] = number;

  for (const Function* function : module.functions) {
    Nodes::Node& node = nodes_->byFunction[function];
    ++number;
    function->forEachInst([&](const Inst& inst) {
      forEachId(module, inst, [&](Id id) {
        if (id >= seenBy.size() || seenBy[id] == 0 || seenBy[id] == number || module.isDebugRecord(inst))
          return;
        seenBy[id] = number;
        if (Inst& def = module.def(id); def.is(Op::OpVariable))
          node.variables.push_back(&def);
        else
          node.callees.push_back(def.function());
      });
    });
  }
}

CallGraph::~CallGraph() = default;

std::span<Function* const> CallGraph::callees(const Function& function) const {
  const auto& list = nodes_->byFunction[&function].callees;
  return {list.data(), list.size()};
}

std::span<Inst* const> CallGraph::variables(const Function& function) const {
  const auto& list = nodes_->byFunction[&function].variables;
  return {list.data(), list.size()};
}

std::vector<Function*> CallGraph::reachable(llvm::ArrayRef<Function*> roots) const {
  std::vector<Function*> order;
  llvm::SmallPtrSet<const Function*, 16> seen;
  llvm::SmallVector<std::pair<Function*, size_t>, 16> stack;
  for (Function* root : roots) {
    if (seen.insert(root).second)
      stack.emplace_back(root, 0);
    while (!stack.empty()) {
      auto& [function, next] = stack.back();
      const std::span<Function* const> list = callees(*function);
      if (next == list.size()) {
        order.push_back(function);
        stack.pop_back();
      } else if (Function* callee = list[next++]; seen.insert(callee).second) {
        stack.emplace_back(callee, 0);
      }
    }
  }
  return order;
}

std::vector<Inst*> CallGraph::reachableVariables(Function& root) const {
  const auto list = nodes_->summaries.below(VariableGraph{*this}, root);
  return {list.begin(), list.end()};
}

void completeInterfaces(Module& module) {
  const CallGraph graph(module);
  for (Inst& inst : module.entryPoints) {
    const EntryPoint entry{inst};
    const llvm::SmallDenseSet<Id, 16> listed(entry.interface().begin(), entry.interface().end());
    llvm::SmallVector<Id> missing;
    for (const Inst* variable : graph.reachableVariables(module.function(entry.function()))) {
      const auto storage = variable->as<spv::StorageClass>(0);
      const bool belongs = module.version >= version(1, 4) || storage == spv::StorageClass::Input ||
                           storage == spv::StorageClass::Output;
      if (belongs && !listed.contains(variable->id))
        missing.push_back(variable->id);
    }
    module.addOperands(inst, missing);
  }
}

} // namespace weave::ir
