#include "targets.h"

#include "pipeline/registry.h"
#include "weave/log.hpp"
#include "weave/weave.hpp"

#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/JSON.h>

#include <algorithm>
#include <cstdint>
#include <cstdlib>
#include <cstring>
#include <iostream>
#include <string>
#include <vector>

namespace weave::fuzz {
namespace {

void require(bool holds, std::string_view promise, std::string_view detail = {}) {
  if (holds)
    return;
  std::cerr << "broken promise: " << promise << "\n" << detail << "\n";
  std::abort();
}

bool isJson(const std::string& text) { return !llvm::errorToBool(llvm::json::parse(text).takeError()); }

struct Configuration {
  Configuration(const std::vector<std::string>& flags, Request wanted, bool linked = false)
      : name(llvm::join(flags, " ")), request(std::move(wanted)), isLinked(linked) {
    require(!translator.registerFlags(flags), "the flags of the registry are accepted", name);
    require(!translator.registerFlags(std::vector<std::string>{"--check-recipe"}), "recipes can be checked", name);
  }

  std::string name;
  Translator translator;
  Request request;
  /// The input is linked with a vertex shader and a second copy of itself.
  bool isLinked;
};

constexpr std::string_view kVertexModule = R"(
OpCapability Shader
OpMemoryModel Logical GLSL450
OpEntryPoint Vertex %main "main" %position %color
OpDecorate %position BuiltIn Position
OpDecorate %color Location 0
%void = OpTypeVoid
%signature = OpTypeFunction %void
%float = OpTypeFloat 32
%vec4 = OpTypeVector %float 4
%pointer = OpTypePointer Output %vec4
%position = OpVariable %pointer Output
%color = OpVariable %pointer Output
%zero = OpConstantNull %vec4
%main = OpFunction %void None %signature
%entry = OpLabel
OpStore %position %zero
OpStore %color %zero
OpReturn
OpFunctionEnd
)";

struct Configurations {
  /// From the input to WGSL, through every pass that it needs.
  std::vector<Configuration> recipes;
  /// Each pass alone, with each of its values, and no pass at all.
  std::vector<Configuration> passes;
};

Configurations listConfigurations() {
  Configurations all;
  const Request everything{.sourceMap = true, .reflection = true, .html = true};
  all.recipes.push_back({{}, {.reflection = true}});
  all.recipes.push_back({{"--wgsl-target=wgpu", "--push-constants=immediate"}, {.reflection = true}});
  all.recipes.push_back({{"--flip-y", "--ignore-point-size", "--storage-format=rgba8unorm"}, everything});
  all.recipes.push_back({{"--draw-parameters=zero", "--no-source-text"}, {.sourceMap = true, .keepGoing = true}});
  all.recipes.push_back({{"--log", "--minify"}, {.sourceMap = true, .typescript = true, .rust = true}});
  all.recipes.push_back({{"--no-optimize", "--f16=f32"}, {.reflection = true}});
  all.recipes.push_back({{"--log"}, {.sourceMap = true, .reflection = true, .typescript = true}, true});

  all.passes.push_back({{}, {.format = Format::Spirv}});
  for (const pipeline::PassInfo& pass : pipeline::registry()) {
    const std::string flag = (pass.stable ? "--" : "--pass=") + std::string(pass.name);
    if (!pass.valueRequired)
      all.passes.push_back({{flag}, {.format = Format::Spirv}});
    for (const llvm::StringRef value : llvm::split(pass.values, '|')) {
      if (!value.empty())
        all.passes.push_back({{flag + "=" + value.str()}, {.format = Format::Spirv}});
    }
  }
  return all;
}

const Configurations& configurations() {
  static const Configurations all = listConfigurations();
  return all;
}

void checkDiagnostics(const std::vector<Diagnostic>& diagnostics) {
  for (const Diagnostic& diagnostic : diagnostics) {
    const std::string text = render(diagnostic, MessageStyle::Plain);
    require(!diagnostic.message.empty(), "a diagnostic has a message", text);
    require(llvm::json::isUTF8(text) && text.find('\x1b') == std::string::npos, "a diagnostic is plain UTF-8", text);
    require(isJson(render(diagnostic, MessageStyle::Json)), "a diagnostic can be JSON", text);
  }
}

Result linkWithOthers(const Configuration& configuration, std::string_view input) {
  static const std::vector<uint32_t> vertex = Translator().run(kVertexModule, {.format = Format::Spirv}).words;
  const std::string_view bytes(reinterpret_cast<const char*>(vertex.data()), vertex.size() * sizeof(uint32_t));
  const Input inputs[] = {{bytes, "vertex.spv"}, {input, "a.spv"}, {input, "b.spv"}};
  return configuration.translator.link(inputs, configuration.request);
}

void check(const Configuration& configuration, std::string_view input) {
  const Request& request = configuration.request;
  const std::string& flags = configuration.name;
  const Result result =
      configuration.isLinked ? linkWithOthers(configuration, input) : configuration.translator.run(input, request);
  checkDiagnostics(result.diagnostics);
  const bool hasError = std::ranges::count(result.diagnostics, Severity::Error, &Diagnostic::severity) > 0;
  require(result.ok != hasError, "a run fails if and only if it reports an error", flags);
  if (!result.ok)
    return;

  if (request.format == Format::Spirv) {
    const Translator& plain = configurations().passes.front().translator;
    const Result again = plain.run(result.words, request);
    // With spirv-opt's flags alone, spirv-val judges the input, and it lets pass some faults that our verifier finds.
    if (!again.ok && plain.run(input, request).ok)
      require(false, "we can read what we write", flags + "\n" + render(again.diagnostics.front()));
    return;
  }
  require(llvm::isASCII(result.text), "WGSL is ASCII", flags);
  require(!request.reflection || isJson(result.reflection), "the reflection file is JSON", flags);
  require(!request.sourceMap || isJson(result.sourceMap), "the source map is JSON", flags);
  require(llvm::json::isUTF8(result.html), "the page is UTF-8", flags);
  require(llvm::json::isUTF8(result.typescript) && llvm::json::isUTF8(result.rust), "host code is UTF-8", flags);
}

/// Clears the selector of a binary, and returns it. Text is left alone.
uint32_t takeSelector(std::string& module) {
  constexpr size_t kOffset = kSelectorWord * sizeof(uint32_t);
  uint32_t selector = 0;
  if (module.size() >= kOffset + sizeof(selector) && module.starts_with("\x03\x02\x23\x07")) {
    std::memcpy(&selector, &module[kOffset], sizeof(selector));
    std::memset(&module[kOffset], 0, sizeof(selector));
  }
  return selector;
}

template <std::vector<Configuration> Configurations::* List>
void runSelected(std::string_view input) {
  const std::vector<Configuration>& list = configurations().*List;
  std::string module(input);
  const uint32_t selector = takeSelector(module);
  check(list[selector % list.size()], module);
}

template <std::vector<Configuration> Configurations::* List>
void runAll(std::string_view input) {
  std::string module(input);
  takeSelector(module);
  for (const Configuration& configuration : configurations().*List)
    check(configuration, module);
}

/// Reads text, in any encoding, and disassembles the module again.
void runAssembly(std::string_view input) {
  const Configuration& noPass = configurations().passes.front();
  check(noPass, input);
  checkDiagnostics(noPass.translator.run(input, {.format = Format::Assembly}).diagnostics);
}

void checkExplanation(const Result& result) {
  require(!result.diagnostics.empty(), "explain says something");
  checkDiagnostics(result.diagnostics);
}

void runMap(std::string_view map) {
  const Translator translator;
  for (const auto& [line, column] : {std::pair{1u, 0u}, {4u, 3u}, {12u, 0u}, {20u, 17u}, {UINT32_MAX, UINT32_MAX}})
    checkExplanation(translator.explain(map, line, column));
  checkExplanation(translator.explain(map, "a.wgsl:7:3 error: first\na.wgsl:15:9 note: second\n"));
}

constexpr std::string_view kMappedModule = R"(
OpCapability Shader
OpMemoryModel Logical GLSL450
OpEntryPoint Fragment %main "main" %color
OpExecutionMode %main OriginUpperLeft
%file = OpString "a.frag"
OpSource GLSL 450 %file "void main() {
  color = 1.0;
}"
OpDecorate %color Location 0
%void = OpTypeVoid
%signature = OpTypeFunction %void
%float = OpTypeFloat 32
%pointer = OpTypePointer Output %float
%color = OpVariable %pointer Output
%one = OpConstant %float 1
%main = OpFunction %void None %signature
%entry = OpLabel
OpLine %file 2 3
OpStore %color %one
OpReturn
OpFunctionEnd
)";

void runLog(std::string_view log) {
  static const Result mapped = Translator().run(kMappedModule, {.sourceMap = true, .outputName = "shader.wgsl"});
  require(mapped.ok, "the module that the logs are about translates");
  checkExplanation(Translator().explain(mapped.sourceMap, log));
}

/// The input is a reflection file, a zero byte and a buffer.
void runDecode(std::string_view input) {
  const auto [reflection, buffer] = llvm::StringRef(input).split('\0');
  const Log log = decodeLog(reflection, buffer);
  if (log.error)
    return checkDiagnostics({*log.error});
  for (const LogStyle style : {LogStyle::Summary, LogStyle::All, LogStyle::Json}) {
    const std::string text = render(log, style);
    require(llvm::json::isUTF8(text) && text.find('\x1b') == std::string::npos, "a log is plain UTF-8", text);
  }
}

constexpr Target kTargets[] = {
    {"passes", runSelected<&Configurations::passes>, runAll<&Configurations::passes>},
    {"wgsl", runSelected<&Configurations::recipes>, runAll<&Configurations::recipes>},
    {"assembly", runAssembly, runAssembly},
    {"map", runMap, runMap},
    {"log", runLog, runLog},
    {"decode", runDecode, runDecode},
};

} // namespace

std::span<const Target> targets() { return kTargets; }

const Target* findTarget(std::string_view name) {
  const auto* found = std::ranges::find(kTargets, name, &Target::name);
  return found == std::end(kTargets) ? nullptr : found;
}

} // namespace weave::fuzz
