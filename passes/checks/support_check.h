/// What the parts of the support check share.
#pragma once

#include "ir/analysis/variable_uses.h"
#include "target/options.h"

#include <set>
#include <tuple>

namespace weave::passes {

class SupportCheck {
public:
  SupportCheck(ir::Module& module, const target::WgslOptions& options)
      : module(module), options(options), uses(module) {}

  ir::Module& module;
  const target::WgslOptions& options;
  const ir::VariableUses uses;

  bool has(target::Capability capability) const { return options.target.has(capability); }

  /// Drops a repeat of a message on one source line.
  void report(ir::Diagnostic diagnostic);
  llvm::Error takeErrors();

private:
  std::vector<ir::Diagnostic> errors_;
  std::set<std::tuple<ir::FileId, uint32_t, std::string>> seen_;
};

/// The advice for what only wgpu has.
constexpr std::string_view kUseWgpu = "pass --wgsl-target=wgpu if this only runs natively";

/// The declarations of the resources that `functions` use.
void checkResources(SupportCheck& check, llvm::ArrayRef<const ir::Function*> functions);
void checkInstructions(SupportCheck& check, llvm::ArrayRef<const ir::Function*> functions);
/// `suspects` has every instruction of `functions` that takes a derivative or discards, and may have others.
void checkStages(SupportCheck& check, llvm::ArrayRef<const ir::Function*> functions,
                 llvm::ArrayRef<const ir::Inst*> suspects);

constexpr bool discards(ir::Op op) {
  return op == ir::Op::OpKill || op == ir::Op::OpTerminateInvocation || op == ir::Op::OpDemoteToHelperInvocation;
}

} // namespace weave::passes
