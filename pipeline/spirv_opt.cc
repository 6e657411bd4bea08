#include "pipeline/spirv_opt.h"

#include "ir/debug/handles.h"
#include "ir/debug/records.h"
#include "ir/raw_words.h"

#include <spirv-tools/optimizer.hpp>

namespace weave::pipeline {
namespace {

/// Older versions of SPIRV-Tools cannot preserve the interface.
template <class Optimizer>
bool registerPasses(Optimizer& optimizer, const SpirvOptGroup& group) {
  if constexpr (requires { optimizer.RegisterPassesFromFlags(group.flags, true); })
    return optimizer.RegisterPassesFromFlags(group.flags, group.options.preserveInterface);
  else
    return !group.options.preserveInterface && optimizer.RegisterPassesFromFlags(group.flags);
}

llvm::Expected<std::vector<uint32_t>> optimize(ir::Words words, const SpirvOptGroup& group, bool validate,
                                               std::vector<ir::Diagnostic>& warnings) {
  spvtools::Optimizer optimizer(group.options.targetEnv.value_or(SPV_ENV_UNIVERSAL_1_6));
  std::string problem;
  optimizer.SetMessageConsumer([&](spv_message_level_t level, const char*, const spv_position_t&, const char* text) {
    if (level == SPV_MSG_WARNING)
      warnings.push_back(ir::warning("spirv-opt: " + llvm::StringRef(text).trim()));
    else if (level <= SPV_MSG_ERROR && problem.empty())
      problem = llvm::StringRef(text).trim().str();
  });
  if (!registerPasses(optimizer, group))
    return ir::error("the linked spirv-opt refuses these flags")
        .note(problem.empty() ? "it lacks --preserve-interface" : problem);
  optimizer.SetValidateAfterAll(group.validateAfterAll).SetPrintAll(group.printAll);

  spvtools::ValidatorOptions validator;
  configureValidator(group.options, validator);
  spvtools::OptimizerOptions options;
  options.set_run_validator(validate);
  options.set_validator_options(validator);
  options.set_preserve_bindings(group.options.preserveBindings);
  options.set_preserve_spec_constants(group.options.preserveSpecConstants);
  std::vector<uint32_t> result;
  if (!optimizer.Run(words.data(), words.size(), &result, options))
    return ir::error(problem.empty() ? "spirv-opt failed, and gave no reason" : "spirv-opt: " + problem);
  return result;
}

llvm::Error checkAtBorder(const ir::Module& module, const SpirvToolsOptions& options) {
  if (const ir::Inst* abort = ir::findAbort(module))
    return ir::error(*abort, "rust-gpu's Abort cannot go through spirv-opt, which could delete it")
        .help("put --legalize-rust-gpu or --lower-abort before the spirv-opt flags");
  if (options.skipValidation)
    return llvm::Error::success();
  llvm::Error failures = llvm::Error::success();
  for (ir::Diagnostic& failure : ir::takeDiagnostics(validateBetweenPasses(module, options)))
    failures = llvm::joinErrors(
        std::move(failures),
        std::move(failure)
            .note("spirv-opt's passes need a valid module")
            .help(
                "for rust-gpu's output, put --legalize-rust-gpu before them; --skip-validation runs them regardless"));
  return failures;
}

} // namespace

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

llvm::Error runSpirvOpt(ir::Module& module, const SpirvOptGroup& group) {
  if (llvm::Error failure = checkAtBorder(module, group.options))
    return failure;
  llvm::Expected<std::vector<uint32_t>> words = ir::writeWithHandles(module);
  if (!words)
    return words.takeError();
  llvm::Expected<std::vector<uint32_t>> optimized = optimize(*words, group, false, module.warnings);
  if (!optimized)
    return optimized.takeError();
  return ir::reloadWithHandles(std::move(*optimized), module);
}

std::optional<std::vector<uint32_t>> runSpirvOptUnlifted(ir::Words words, const SpirvOptGroup& group) {
  // spirv-opt's --strip-debug deletes DebugInfo's records but not its scopes, and crashes when it writes those.
  // So does the --strip-nonsemantic of 2023.1.
  const bool strips =
      llvm::is_contained(group.flags, "--strip-debug") || llvm::is_contained(group.flags, "--strip-nonsemantic");
  bool foreign = false;
  ir::forEachRawInst(words, [&](ir::Op op, ir::Words operands) {
    if (op != ir::Op::OpExtInstImport)
      return;
    const std::string_view name = ir::rawString(operands, 1);
    foreign |= ir::isRustGpuSet(name) || name == ir::importName(ir::DebugForm::DebugInfo200) ||
               (strips && name == ir::importName(ir::DebugForm::DebugInfo100));
  });
  if (foreign)
    return std::nullopt;
  std::vector<ir::Diagnostic> warnings;
  llvm::Expected<std::vector<uint32_t>> result = optimize(words, group, !group.options.skipValidation, warnings);
  if (llvm::errorToBool(result.takeError()))
    return std::nullopt;
  return std::move(*result);
}

} // namespace weave::pipeline
