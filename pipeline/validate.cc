#include "pipeline/validate.h"

#include "ir/clone.h"
#include "ir/debug/records.h"
#include "ir/io/binary_writer.h"
#include "ir/io/spirv_tools.h"

#include <llvm/ADT/StringRef.h>

namespace weave::pipeline {
namespace {

std::string_view lowestVulkan(uint32_t version) {
  if (version <= ir::version(1, 0))
    return "vulkan1.0";
  if (version <= ir::version(1, 3))
    return "vulkan1.1";
  if (version == ir::version(1, 4))
    return "vulkan1.1spv1.4";
  return version == ir::version(1, 5) ? "vulkan1.2" : "vulkan1.3";
}

/// spirv-val's message is a sentence or two, and then the instruction.
ir::Diagnostic describe(llvm::StringRef message, const ir::Origin& origin) {
  constexpr size_t kLongestNote = 300;
  auto [first, rest] = message.trim().split('\n');
  ir::Diagnostic diagnostic{.message = "spirv-val: " + first.trim().str(),
                            .loc = origin.loc,
                            .subject = origin.id,
                            .function = origin.function};
  for (llvm::StringRef line; !rest.empty() && diagnostic.notes.size() < 4;) {
    std::tie(line, rest) = rest.split('\n');
    if (!line.trim().empty())
      diagnostic.notes.push_back(line.trim().take_front(kLongestNote).str());
  }
  return diagnostic;
}

llvm::Error validate(const ir::Module& module, std::string_view env, const SpirvToolsOptions& options) {
  const bool hasRecords =
      module.debugForm == ir::DebugForm::DebugInfo100 || module.debugForm == ir::DebugForm::DebugInfo200;
  ir::WriteOptions writing{.form = hasRecords ? ir::DebugForm::DebugInfo100 : ir::DebugForm::OpLine};
  llvm::Expected<std::vector<uint32_t>> words = ir::writeBinary(module, writing);
  if (!words)
    return words.takeError();
  *words = ir::disguiseRustGpuImport(*words);

  llvm::Expected<bridge::Reply> reply =
      ir::askSpirvTools({.task = bridge::Task::Validate, .env = env, .words = *words, .switches = options});
  if (!reply || reply->done())
    return reply.takeError();

  const size_t index = reply->instruction - 1;
  std::vector<ir::Origin> origins;
  writing.origins = &origins;
  if (llvm::Error failure = ir::writeBinary(module, writing).takeError())
    return failure;
  return describe(reply->problem, index < origins.size() ? origins[index] : ir::Origin{});
}

} // namespace

bool bridge::Switches::* findSpirvToolsSwitch(std::string_view flag) {
  using Options = bridge::Switches;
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

llvm::Expected<bool> isTargetEnv(std::string_view name) {
  llvm::Expected<bridge::Reply> reply = ir::askSpirvTools({.task = bridge::Task::CheckEnv, .env = name});
  if (!reply)
    return reply.takeError();
  return reply->done();
}

llvm::Error validateOutput(const ir::Module& module, const SpirvToolsOptions& options) {
  if (const ir::Inst* abort = ir::findAbort(module))
    return ir::error(*abort, "the module is not valid SPIR-V: it holds rust-gpu's Abort")
        .help("pass --lower-abort or --legalize-rust-gpu");
  if (module.debugForm == ir::DebugForm::RustGpu)
    return ir::error("the module is not valid SPIR-V: its locations are in rust-gpu's custom set")
        .help("pass --lower-debuginfo or --legalize-rust-gpu");
  return validate(module, options.envOr(lowestVulkan(module.version)), options);
}

llvm::Error validateBinary(ir::Words binary, const SpirvToolsOptions& options) {
  const std::string_view env = options.envOr(lowestVulkan(binary.size() > 1 ? binary[1] : 0));
  llvm::Expected<bridge::Reply> reply =
      ir::askSpirvTools({.task = bridge::Task::Validate, .env = env, .words = binary, .switches = options});
  if (!reply || reply->done())
    return reply.takeError();
  return describe(reply->problem, {});
}

llvm::Error validateBetweenPasses(const ir::Module& module, const SpirvToolsOptions& options) {
  const std::string_view env = options.envOr(bridge::kUniversalEnv);
  if (!ir::findRustGpuImport(module))
    return validate(module, env, options);
  // rust-gpu declares neither extension that its set, in disguise, and its decorations need.
  ir::Module declared;
  ir::cloneModule(module, declared);
  declared.addExtension(ir::kNonSemanticExtension);
  declared.addExtension("SPV_GOOGLE_user_type");
  return validate(declared, env, options);
}

} // namespace weave::pipeline
