#include "weave/weave.hpp"

#include "pipeline/driver.h"
#include "pipeline/flags.h"
#include "report/explain.h"
#include "report/log/decode.h"
#include "report/render.h"
#include "report/reporter.h"

#include <llvm/Support/ErrorHandling.h>

#include <mutex>
#include <new>

namespace weave {

namespace {

/// LLVM's containers abort when memory runs out, unless they are given a handler. The shared library has an LLVM of its
/// own, so this does not affect a program that uses LLVM too.
void makeLlvmThrowBadAlloc() {
  static std::once_flag once;
  std::call_once(
      once, [] { llvm::install_bad_alloc_error_handler([](void*, const char*, bool) { throw std::bad_alloc(); }); });
}

template <class Work>
Result guarded(const Work& work) {
  makeLlvmThrowBadAlloc();
  try {
    return work();
  } catch (const std::bad_alloc&) {
    return {.diagnostics = {{.message = "out of memory"}}};
  }
}

} // namespace

struct Translator::State {
  pipeline::Options options;
};

Translator::Translator(FileReader readFile) : state_(std::make_unique<State>()) {
  state_->options.sources.readFile = std::move(readFile);
}

Translator::Translator(Translator&&) noexcept = default;
Translator& Translator::operator=(Translator&&) noexcept = default;
Translator::~Translator() = default;

std::optional<Diagnostic> Translator::registerFlags(const std::vector<std::string>& flags) {
  Result result = guarded([&]() -> Result {
    pipeline::Options options = state_->options;
    if (llvm::Error failure = pipeline::parseFlags(flags, options))
      return {.diagnostics = {report::withoutPlace(ir::takeDiagnostics(std::move(failure)).front())}};
    state_->options = std::move(options);
    return {.ok = true};
  });
  return result.ok ? std::nullopt : std::optional(std::move(result.diagnostics.front()));
}

Result Translator::run(std::string_view input, const Request& request) const {
  return guarded([&] { return pipeline::run(input, state_->options, request); });
}

Result Translator::run(std::span<const uint32_t> words, const Request& request) const {
  return run(std::string_view(reinterpret_cast<const char*>(words.data()), words.size_bytes()), request);
}

Result Translator::link(std::span<const Input> inputs, const Request& request) const {
  return guarded([&] { return pipeline::link(inputs, state_->options, request); });
}

Result Translator::explain(std::string_view sourceMap, uint32_t line, uint32_t column) const {
  return guarded([&] { return report::explainPosition(sourceMap, {line, column}, state_->options.sources); });
}

Result Translator::explain(std::string_view sourceMap, std::string_view log) const {
  return guarded([&] { return report::explainLog(sourceMap, log, state_->options.sources); });
}

std::string render(const Diagnostic& diagnostic, MessageStyle style) { return report::render(diagnostic, style); }

Log decodeLog(std::string_view reflection, std::string_view buffer) {
  Log log;
  Result result = guarded([&] {
    log = report::decodeLog(reflection, buffer);
    return Result{.ok = true};
  });
  if (!result.ok)
    log.error = std::move(result.diagnostics.front());
  return log;
}

std::string render(const Log& log, LogStyle style) { return report::renderLog(log, style); }

bool takesValue(std::string_view flag) { return pipeline::takesValue(flag); }

std::string describeFlags() { return pipeline::describeFlags(); }

const char* version() { return WEAVE_VERSION; }

} // namespace weave
