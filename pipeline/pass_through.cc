#include "pipeline/pass_through.h"

#include "ir/grammar_tables.h"
#include "ir/io/raw_words.h"

#include <llvm/ADT/StringRef.h>

namespace weave::pipeline {
namespace {

using ir::Op;

/// Describes the first opcode that our grammar lacks, if the module is whole and declares something that could have
/// brought it. Without such a declaration the opcode is damage.
std::optional<std::string> describeNewerOpcode(ir::Words binary) {
  std::optional<Op> unknown;
  std::string source;
  size_t size = ir::kHeaderWords;
  int openFunctions = 0;
  ir::forEachRawInst(binary, [&](Op op, ir::Words words) {
    size += 1 + words.size();
    openFunctions += static_cast<int>(op == Op::OpFunction) - static_cast<int>(op == Op::OpFunctionEnd);
    if (op == Op::OpCapability && !words.empty() && !ir::grammar::isKnownCapability(words[0]))
      source = "the capability " + std::to_string(words[0]);
    else if (op == Op::OpExtension && !ir::grammar::isKnownExtension(ir::rawString(words, 0)))
      source = "the extension `" + std::string(ir::rawString(words, 0)) + "`";
    else if (!unknown && !ir::shapeOf(op).known)
      unknown = op;
  });
  if (!unknown || source.empty() || size != binary.size() || openFunctions != 0)
    return std::nullopt;
  return "opcode " + std::to_string(ir::word(*unknown)) + " and " + source + " are newer than this build's grammar";
}

bool passesSpirvVal(ir::Words binary, SpirvToolsOptions options) {
  options.targetEnv = bridge::kUniversalEnv;
  options.skipBlockLayout = true;
  return !llvm::errorToBool(validateBinary(binary, options));
}

} // namespace

llvm::Error reconsiderRefusal(ir::Words binary, llvm::Error refusal, bool isCopied, const Options& options,
                              std::vector<ir::Diagnostic>& warnings) {
  ir::Diagnostic diagnostic = std::move(ir::takeDiagnostics(std::move(refusal)).front());
  llvm::StringRef problem = diagnostic.message;
  // These limits protect spirv-val too, which recurses on what they bound.
  if (problem.contains("past the limit"))
    return diagnostic;
  const std::optional<std::string> newer = describeNewerOpcode(binary);
  if (!newer && !passesSpirvVal(binary, options.spirvTools))
    return diagnostic;
  if (isCopied && newer)
    warnings.push_back(ir::warning("the module is copied without a check: " + *newer));
  if (isCopied)
    return options.validate ? validateBinary(binary, options.spirvTools) : llvm::Error::success();

  // Any other refusal, such as that of recursion, already says what is not supported.
  if (!problem.consume_front("the module is invalid: ") && !problem.consume_front("the module is malformed: ") &&
      !newer)
    return diagnostic;
  diagnostic.message = "unsupported SPIR-V: " + newer.value_or(problem.str());
  if (!newer)
    diagnostic.notes.emplace_back("spirv-val accepts the module, but spirv-weave's own passes cannot work on it");
  diagnostic.advice = newer ? "use a newer spirv-weave" : "it can only be copied, or given to spirv-opt's passes";
  return diagnostic;
}

bool changesNothing(const Options& options) {
  return options.passes.empty() && options.wgsl.entryPoints.empty() && !options.wgsl.flipY &&
         options.sources.remappings.empty() && options.sources.text;
}

} // namespace weave::pipeline
