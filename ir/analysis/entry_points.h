/// Entry points, and what each of them reaches.
#pragma once

#include "ir/module.h"

namespace weave::ir {

/// A view of an OpEntryPoint.
struct EntryPoint {
  Inst& inst;

  spv::ExecutionModel model() const { return inst.as<spv::ExecutionModel>(0); }
  Id function() const { return inst[1]; }
  std::string_view name() const { return inst.string(2); }
  size_t firstInterfaceIndex() const { return 2 + wordCount(name()); }
  Words interface() const { return inst.operands(firstInterfaceIndex()); }
};

/// A snapshot of which functions and global variables each function names.
class CallGraph {
public:
  explicit CallGraph(const Module& module);
  ~CallGraph();

  /// Each once, in order of first use.
  std::span<Function* const> callees(const Function& function) const;
  /// The global variables that the function's own body names, each once, in order of first use.
  std::span<Inst* const> variables(const Function& function) const;

  /// `roots` and all they call, callees before callers. The verifier rules out recursion.
  std::vector<Function*> reachable(llvm::ArrayRef<Function*> roots) const;
  /// The global variables that `root` and all it calls name, each once.
  std::vector<Inst*> reachableVariables(Function& root) const;

private:
  struct Nodes;
  std::unique_ptr<Nodes> nodes_;
};

/// Adds to each entry point's interface the variables that it uses, as far as the module's version lists them.
void completeInterfaces(Module& module);

} // namespace weave::ir
