#include "pipeline/driver.h"

#include "ir/binary_writer.h"
#include "ir/load.h"
#include "ir/spirv_tools.h"
#include "pipeline/pass_manager.h"
#include "wgsl/writer.h"

namespace weave::pipeline {
namespace {

llvm::Error produce(std::string_view input, const Options& options, const Request& request, ir::Module& module,
                    Result& result) {
  auto words = ir::decodeInput(input);
  if (!words)
    return words.takeError();
  if (llvm::Error failure = ir::load(std::move(*words), module))
    return failure;
  PassManager passes(module, options, request.trace);
  if (llvm::Error failure = passes.runSteps())
    return failure;
  if (request.format == Format::Wgsl) {
    if (llvm::Error failure = passes.runWgslRecipe())
      return failure;
    auto output = wgsl::write(module, passes.context().wgsl, passes.context().host, false);
    if (!output)
      return output.takeError();
    result.text = std::move(output->text);
    return llvm::Error::success();
  }
  if (llvm::Error failure = ir::writeBinary(module).moveInto(result.words))
    return failure;
  return request.format == Format::Spirv ? llvm::Error::success() : ir::disassemble(result.words).moveInto(result.text);
}

} // namespace

Result run(std::string_view input, const Options& options, const Request& request) {
  Result result;
  ir::Module module;
  std::vector<ir::Diagnostic> errors = ir::takeDiagnostics(produce(input, options, request, module, result));
  result.ok = errors.empty();
  errors.insert(errors.begin(), module.warnings.begin(), module.warnings.end());
  for (const ir::Diagnostic& d : errors) {
    result.diagnostics.push_back(
        {.severity = static_cast<Severity>(d.severity), .message = d.message, .notes = d.notes, .help = d.advice});
    if (const ir::Span& span = module.locations[d.loc].span; span.line)
      result.diagnostics.back().frames.push_back({module.locations[span.file].name, span.line});
  }
  return result;
}

} // namespace weave::pipeline
