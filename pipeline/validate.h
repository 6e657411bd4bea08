/// The border with spirv-val.
#pragma once

#include "ir/module.h"

#include <spirv-tools/libspirv.hpp>

namespace weave::pipeline {

/// The flags that we share with spirv-opt and that are not passes.
struct SpirvToolsOptions {
  std::optional<spv_target_env> targetEnv;
  bool skipValidation = false;
  bool beforeHlslLegalization = false;
  bool relaxBlockLayout = false;
  bool relaxLogicalPointer = false;
  bool relaxStructStore = false;
  bool scalarBlockLayout = false;
  bool skipBlockLayout = false;
  bool uniformBufferStandardLayout = false;
  bool workgroupScalarBlockLayout = false;
  bool preserveBindings = false;
  bool preserveInterface = false;
  bool preserveSpecConstants = false;
};

/// The member that a flag such as "--scalar-block-layout" sets, or null.
bool SpirvToolsOptions::* findSpirvToolsSwitch(std::string_view flag);

/// For a name such as "vulkan1.2".
std::optional<spv_target_env> parseTargetEnv(std::string_view name);

/// SPIRV-Tools' class cannot be copied safely, so it is filled in place.
void configureValidator(const SpirvToolsOptions& options, spvtools::ValidatorOptions& result);

/// Runs spirv-val on the module as it would be written, for `targetEnv` or else the lowest Vulkan that takes its
/// version. An error has the location of the instruction at fault. DebugInfo.200, which spirv-val misjudges, is checked
/// in its .100 form.
llvm::Error validateOutput(const ir::Module& module, const SpirvToolsOptions& options);

/// The same between passes, as spirv-opt does it: the default environment is the universal one, and rust-gpu's custom
/// set is let through.
llvm::Error validateBetweenPasses(const ir::Module& module, const SpirvToolsOptions& options);

} // namespace weave::pipeline
