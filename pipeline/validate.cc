#include "pipeline/validate.h"

#include "ir/binary_writer.h"

#include <llvm/ADT/StringRef.h>

namespace weave::pipeline {
namespace {

spv_target_env lowestVulkan(uint32_t version) {
  if (version <= ir::version(1, 0))
    return SPV_ENV_VULKAN_1_0;
  if (version <= ir::version(1, 3))
    return SPV_ENV_VULKAN_1_1;
  if (version == ir::version(1, 4))
    return SPV_ENV_VULKAN_1_1_SPIRV_1_4;
  return version == ir::version(1, 5) ? SPV_ENV_VULKAN_1_2 : SPV_ENV_VULKAN_1_3;
}

llvm::Error validate(const ir::Module& module, spv_target_env env, const SpirvToolsOptions& options) {
  auto words = ir::writeBinary(const_cast<ir::Module&>(module));
  if (!words)
    return words.takeError();
  spvtools::SpirvTools tools(env);
  std::string problem;
  tools.SetMessageConsumer([&](auto, const char*, const spv_position_t&, const char* message) { problem = message; });
  if (tools.Validate(words->data(), words->size(), validatorOptions(options)))
    return llvm::Error::success();
  return ir::error("spirv-val: " + problem);
}

} // namespace

bool SpirvToolsOptions::* findSpirvToolsSwitch(std::string_view flag) {
  using Options = SpirvToolsOptions;
  static constexpr std::pair<std::string_view, bool Options::*> kSwitches[] = {
      {"--skip-validation", &Options::skipValidation},
      {"--before-hlsl-legalization", &Options::beforeHlslLegalization},
      {"--relax-block-layout", &Options::relaxBlockLayout},
      {"--relax-logical-pointer", &Options::relaxLogicalPointer},
      {"--relax-struct-store", &Options::relaxStructStore},
      {"--scalar-block-layout", &Options::scalarBlockLayout},
      {"--skip-block-layout", &Options::skipBlockLayout},
      {"--uniform-buffer-standard-layout", &Options::uniformBufferStandardLayout},
      {"--workgroup-scalar-block-layout", &Options::workgroupScalarBlockLayout},
      {"--preserve-bindings", &Options::preserveBindings},
      {"--preserve-interface", &Options::preserveInterface},
      {"--preserve-spec-constants", &Options::preserveSpecConstants},
  };
  for (const auto& [name, member] : kSwitches)
    if (name == flag)
      return member;
  return nullptr;
}

std::optional<spv_target_env> parseTargetEnv(std::string_view name) {
  spv_target_env env{};
  return spvParseTargetEnv(std::string(name).c_str(), &env) ? std::optional(env) : std::nullopt;
}

spvtools::ValidatorOptions validatorOptions(const SpirvToolsOptions& options) {
  spvtools::ValidatorOptions result;
  result.SetBeforeHlslLegalization(options.beforeHlslLegalization);
  result.SetRelaxBlockLayout(options.relaxBlockLayout);
  result.SetRelaxLogicalPointer(options.relaxLogicalPointer || options.beforeHlslLegalization);
  result.SetRelaxStructStore(options.relaxStructStore);
  result.SetScalarBlockLayout(options.scalarBlockLayout);
  result.SetSkipBlockLayout(options.skipBlockLayout);
  result.SetUniformBufferStandardLayout(options.uniformBufferStandardLayout);
  result.SetWorkgroupScalarBlockLayout(options.workgroupScalarBlockLayout);
  return result;
}

llvm::Error validateOutput(const ir::Module& module, const SpirvToolsOptions& options) {
  return validate(module, options.targetEnv.value_or(lowestVulkan(module.version)), options);
}

llvm::Error validateBetweenPasses(const ir::Module& module, const SpirvToolsOptions& options) {
  return validate(module, options.targetEnv.value_or(SPV_ENV_UNIVERSAL_1_6), options);
}

} // namespace weave::pipeline
