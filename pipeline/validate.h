/// The border with spirv-val.
#pragma once

#include "bridge/bridge.h"
#include "ir/module.h"

namespace weave::pipeline {

struct SpirvToolsOptions : bridge::Switches {
  /// Such as "vulkan1.2", or empty.
  std::string targetEnv;

  std::string_view envOr(std::string_view other) const { return targetEnv.empty() ? other : targetEnv; }
};

/// The member that a flag such as "--scalar-block-layout" sets, or null.
bool bridge::Switches::* findSpirvToolsSwitch(std::string_view flag);

llvm::Expected<bool> isTargetEnv(std::string_view name);

/// Runs spirv-val on the module as it would be written, for `targetEnv` or else the lowest Vulkan that takes its
/// version. An error has the location of the instruction at fault. DebugInfo.200, which spirv-val misjudges, is checked
/// in its .100 form.
llvm::Error validateOutput(const ir::Module& module, const SpirvToolsOptions& options);

/// Runs spirv-val as `validateOutput` does, on a binary that was never read. Its errors have no location.
llvm::Error validateBinary(ir::Words binary, const SpirvToolsOptions& options);

/// Runs spirv-val between passes, as spirv-opt does: the default environment is the universal one, and rust-gpu's
/// custom set is let through.
llvm::Error validateBetweenPasses(const ir::Module& module, const SpirvToolsOptions& options);

} // namespace weave::pipeline
