#include "pipeline/spirv_opt.h"

#include "ir/debug/handles.h"
#include "ir/debug/records.h"
#include "ir/io/raw_words.h"
#include "ir/io/spirv_tools.h"

namespace weave::pipeline {
namespace {

llvm::Expected<bridge::Reply> optimize(ir::Words words, const SpirvOptGroup& group, bool validate) {
  bridge::Job job{.task = bridge::Task::Optimize,
                  .env = group.options.envOr(bridge::kUniversalEnv),
                  .words = {words.data(), words.size()},
                  .switches = group.options,
                  .flags = group.flags,
                  .validateAfterAll = group.validateAfterAll,
                  .printAll = group.printAll != nullptr};
  job.switches.skipValidation = !validate;
  return ir::askSpirvTools(job);
}

/// Hands on what spirv-opt printed and warned of.
void relay(const bridge::Reply& reply, const SpirvOptGroup& group, std::vector<ir::Diagnostic>& warnings) {
  if (!reply.text.empty())
    group.printAll(reply.text);
  for (const llvm::StringRef warning : reply.warnings)
    warnings.push_back(ir::warning("spirv-opt: " + warning.trim()));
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
  llvm::Expected<bridge::Reply> reply = ir::askSpirvTools({.task = bridge::Task::CheckFlag, .text = flag});
  if (!reply)
    return reply.takeError();
  if (reply->done())
    return true;
  const std::string& problem = reply->problem;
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
  llvm::Expected<bridge::Reply> reply = optimize(*words, group, false);
  if (!reply)
    return reply.takeError();
  relay(*reply, group, module.warnings);
  if (!reply->done())
    return ir::error(reply->problem.empty() ? "spirv-opt failed, and gave no reason"
                                            : "spirv-opt: " + llvm::StringRef(reply->problem).trim().str());
  return ir::reloadWithHandles(std::move(reply->words), module);
}

std::optional<std::vector<uint32_t>> runSpirvOptUnlifted(ir::Words words, const SpirvOptGroup& group,
                                                         std::vector<ir::Diagnostic>& warnings) {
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
               (strips && (ir::isDebugInfoSet(name) || ir::isOpenClDebugSet(name)));
  });
  if (foreign)
    return std::nullopt;
  llvm::Expected<bridge::Reply> reply = optimize(words, group, !group.options.skipValidation);
  if (llvm::errorToBool(reply.takeError()) || !reply->done())
    return std::nullopt;
  relay(*reply, group, warnings);
  return std::move(reply->words);
}

} // namespace weave::pipeline
