#include "pipeline/spirv_opt.h"

#include <spirv-tools/optimizer.hpp>

namespace weave::pipeline {

llvm::Expected<bool> isSpirvOptFlag(std::string_view flag) {
  spvtools::Optimizer optimizer(SPV_ENV_UNIVERSAL_1_6);
  std::string problem;
  optimizer.SetMessageConsumer([&](auto, const char*, const spv_position_t&, const char* text) { problem = text; });
  if (optimizer.RegisterPassFromFlag(std::string(flag)))
    return true;
  if (problem.starts_with("Unknown flag") || problem.find("is not a valid flag") != std::string::npos)
    return false;
  return ir::error(problem);
}

llvm::Error runSpirvOpt(ir::Module&, const SpirvOptGroup&) { return ir::error("spirv-opt passes cannot be run yet"); }

std::optional<std::vector<uint32_t>> runSpirvOptUnlifted(ir::Words, const SpirvOptGroup&) { return std::nullopt; }

} // namespace weave::pipeline
