/// The border with spirv-opt.
#pragma once

#include "pipeline/validate.h"

#include <functional>

namespace weave::pipeline {

/// Whether the linked spirv-opt has a pass or a recipe with this flag, such as "--ccp", "--scalar-replacement=100" or
/// "-O". An error if it has, but refuses the value.
llvm::Expected<bool> isSpirvOptFlag(std::string_view flag);

/// Neighbouring spirv-opt flags, which share one trip through the optimizer.
struct SpirvOptGroup {
  std::vector<std::string> flags;
  SpirvToolsOptions options;
  bool validateAfterAll = false;
  /// Takes what spirv-opt's `--print-all` prints. Empty for no such text.
  std::function<void(std::string_view)> printAll;
};

/// Validates the module unless that is skipped, runs the group, and reads the result back into `module` with its
/// locations and frames. Every instruction and id is new afterwards; `Loc` handles stay valid.
llvm::Error runSpirvOpt(ir::Module& module, const SpirvOptGroup& group);

/// What spirv-opt itself gives for `words`, for a command that has no flag of ours. None where it cannot stand in for
/// us (rust-gpu's custom set, DebugInfo.200) and where it fails: `runSpirvOpt` then reports the error at its location.
std::optional<std::vector<uint32_t>> runSpirvOptUnlifted(ir::Words words, const SpirvOptGroup& group,
                                                         std::vector<ir::Diagnostic>& warnings);

} // namespace weave::pipeline
