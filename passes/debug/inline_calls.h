#pragma once

#include "ir/debug/frames.h"

namespace weave::passes {

/// Inlines into control flow that need not be structured. Each return becomes a plain branch, so a function that changes
/// loses its merge instructions, and `structurize` derives them anew.
class Inliner {
public:
  explicit Inliner(ir::Module& module) : module_(module), frames_(module) {}

  /// Inlines each call in `caller` whose callee is `chosen`, then those that this brings in. The copies get a frame.
  llvm::Error inlineCalls(ir::Function& caller, llvm::function_ref<bool(ir::Id callee)> chosen);

  bool changedAnything() const { return copied_ != 0; }

private:
  /// Returns the blocks that follow the call's own: the callee's, and then the rest of the caller's.
  std::vector<ir::Block*> inlineCall(ir::Inst& call);
  std::vector<ir::Block*> copyBody(const ir::Function& callee, const ir::Inst& call);
  void hoistVariables(ir::Block& from, ir::Block& entry);

  ir::Module& module_;
  ir::Frames frames_;
  size_t copied_ = 0;
};

} // namespace weave::passes
