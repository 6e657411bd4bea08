/// The border with spirv-val.
#pragma once

#include "bridge/bridge.h"
#include "ir/module.h"

namespace weave::pipeline {

struct SpirvToolsOptions : bridge::Switches {
  std::optional<spv_target_env> targetEnv;
};

/// The member that a flag such as "--scalar-block-layout" sets, or null.
bool bridge::Switches::* findSpirvToolsSwitch(std::string_view flag);

/// For a name such as "vulkan1.2". None if there is no such environment.
llvm::Expected<std::optional<spv_target_env>> parseTargetEnv(std::string_view name);

/// Runs spirv-val on the module as it would be written, for `targetEnv` or else the lowest Vulkan that takes its
/// version. An error has the location of the instruction at fault. DebugInfo.200, which spirv-val misjudges, is checked
/// in its .100 form.
llvm::Error validateOutput(const ir::Module& module, const SpirvToolsOptions& options);

/// The same for a binary that was never read, whose errors have no location.
llvm::Error validateBinary(ir::Words binary, const SpirvToolsOptions& options);

/// The same between passes, as spirv-opt does it: the default environment is the universal one, and rust-gpu's custom
/// set is let through.
llvm::Error validateBetweenPasses(const ir::Module& module, const SpirvToolsOptions& options);

} // namespace weave::pipeline
