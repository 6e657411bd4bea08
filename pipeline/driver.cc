#include "pipeline/driver.h"

#include "host/code/rust.h"
#include "host/code/typescript.h"
#include "host/json.h"
#include "host/limits.h"
#include "host/pipelines.h"
#include "ir/analysis/entry_points.h"
#include "ir/io/binary_writer.h"
#include "ir/io/listing.h"
#include "ir/io/load.h"
#include "ir/io/spirv_tools.h"
#include "passes/debug/lower_debuginfo.h"
#include "passes/debug/source_files.h"
#include "passes/stages/link_modules.h"
#include "pipeline/pass_manager.h"
#include "pipeline/pass_through.h"
#include "report/page.h"
#include "report/source_map.h"
#include "report/text.h"
#include "wgsl/reflection.h"
#include "wgsl/writer.h"

#include <llvm/Support/Path.h>

#include <deque>

namespace weave::pipeline {
namespace {

/// How many errors, and how many warnings, a run reports unless it is to list them all.
constexpr size_t kMaxDiagnostics = 20;

bool hasLines(const ir::Module& module) {
  for (const ir::Function* function : module.functions)
    for (const ir::Block* block : function->blocks)
      for (const ir::Inst& inst : *block)
        if (module.locations[inst.loc].span.line)
          return true;
  return false;
}

/// Gives a module without lines those of its disassembly, if a map is wanted. The result is that file, or none.
ir::FileId locateForMap(ir::Module& module, std::string_view inputName, const Options& options,
                        const Request& request) {
  if ((!request.sourceMap && !request.html) || hasLines(module))
    return ir::FileId::None;
  const std::string input = llvm::sys::path::filename(inputName).str();
  return ir::locateInListing(module, (input.empty() ? "module" : input) + ".dis", options.sources.text);
}

size_t mostDiagnostics(const Request& request) { return request.keepGoing ? SIZE_MAX : kMaxDiagnostics; }

/// One run, on a module that has been read or linked.
class Driver {
public:
  Driver(ir::Module& module, const Options& options, const Request& request, Timer& timer, host::HostChanges host = {})
      : module_(module), options_(options), request_(request), timer_(timer), sources_(module, options.sources),
        reporter_(module, sources_), passes_(module, options, request, reporter_, timer, std::move(host)) {}

  report::Reporter& reporter() { return reporter_; }

  /// Says that `file`, unless it is none, is a disassembly that stands in for a source.
  void addListing(ir::FileId file) {
    if (file == ir::FileId::None)
      return;
    reporter_.ignore(file);
    mapsToListing_ = true;
    timer_.lap("(disassemble)");
  }

  /// `finished` is the binary to deliver if spirv-opt has already made it.
  Result run(llvm::Error reading, std::optional<std::vector<uint32_t>> finished) {
    if (reporter_.add(std::move(reading))) {
      prepare();
      if ((finished || passes_.run()) && validate())
        reporter_.add(request_.format == Format::Wgsl ? writeWgsl() : writeSpirv(std::move(finished)));
    }
    if (reporter_.failed())
      result_ = {};
    result_.ok = !reporter_.failed();
    result_.diagnostics = reporter_.take(mostDiagnostics(request_));
    return std::move(result_);
  }

private:
  bool wantsMap() const { return request_.sourceMap || request_.html; }

  void rewritePaths() {
    // WGSL and its companions go on the web. SPIR-V goes to a debugger, which opens the files.
    const bool hidesAccounts = request_.format == Format::Wgsl && !options_.sources.realPaths;
    if (!hidesAccounts && options_.sources.remappings.empty())
      return;
    report::PathRewriter rewriter(options_.sources, hidesAccounts);
    passes::rewritePaths(
        module_, [&](std::string_view path) { return rewriter.path(path); },
        [&](std::string_view text, bool isFormat) { return rewriter.text(text, isFormat); });
    for (const llvm::StringRef prefix : rewriter.unusedPrefixes())
      module_.warnings.push_back(
          ir::warning("`--remap-path-prefix` changes nothing: no path starts with `" + prefix + "`"));
  }

  void warnAboutIdleFlags() {
    const auto warn = [&](llvm::StringRef flag, llvm::StringRef reason) {
      module_.warnings.push_back(ir::warning("`" + flag + "` changes nothing: " + reason));
    };
    // A step of the WGSL recipe that runs as `--pass=NAME` heeds them too.
    const auto isInternal = [](const PassRequest& request) { return request.pass && !request.pass->stable; };
    if (request_.format != Format::Wgsl && llvm::none_of(options_.passes, isInternal))
      for (const std::string_view flag : options_.wgslFlags)
        warn(flag, "the output is not WGSL");
    // A fragment shader gets the flags of the vertex shader that it is drawn with.
    const auto isCompute = [](ir::Inst& inst) {
      return ir::EntryPoint{inst}.model() == spv::ExecutionModel::GLCompute;
    };
    if (options_.wgsl.flipY && llvm::all_of(module_.entryPoints, isCompute))
      warn("--flip-y", "a compute shader has no Position");
    reporter_.takeWarnings();
  }

  void prepare() {
    // Before the passes, which put paths into messages and names.
    rewritePaths();
    warnAboutIdleFlags();
    if (!passes_.context().host.isLinked)
      addListing(locateForMap(module_, request_.inputName, options_, request_));
  }

  bool validate() {
    if (!options_.validate)
      return true;
    const bool valid = reporter_.add(validateOutput(module_, options_.spirvTools));
    timer_.lap("(spirv-val)");
    return valid || request_.keepGoing;
  }

  llvm::Error writeSpirv(std::optional<std::vector<uint32_t>> finished) {
    passes::warnAboutAborts(module_);
    reporter_.takeWarnings();
    if (!options_.sources.text)
      passes::dropSourceText(module_);
    llvm::Expected<std::vector<uint32_t>> words = finished ? std::move(*finished) : ir::writeBinary(module_);
    if (!words)
      return words.takeError();
    if (request_.format == Format::Spirv)
      result_.words = std::move(*words);
    else if (llvm::Error failure = ir::disassemble(*words).moveInto(result_.text))
      return failure;
    timer_.lap("(write SPIR-V)");
    return llvm::Error::success();
  }

  llvm::Error writeWgsl() {
    const Context& context = passes_.context();
    llvm::Expected<wgsl::Output> output =
        wgsl::write(module_, context.wgsl, context.host, {.recordMappings = wantsMap(), .minify = options_.minify});
    if (!output || reporter_.failed())
      return output.takeError();
    timer_.lap("(write WGSL)");
    if (llvm::Error failure = writeInterface(*output))
      return failure;
    if (wantsMap())
      writeMap(*output);
    result_.text = std::move(output->text);
    return llvm::Error::success();
  }

  /// Also checks that the stages of each pipeline fit, whether the interface is wanted or not.
  llvm::Error writeInterface(const wgsl::Output& output) {
    const Context& context = passes_.context();
    if (!context.host.wantsTypes && !request_.keepGoing && context.host.stages.pipelines.empty())
      return llvm::Error::success();
    auto [interface, sites] = wgsl::reflect(module_, context.wgsl, context.host, output);
    interface.log = context.log;
    if (llvm::Error failure = host::joinStages(interface, sites))
      return failure;
    std::vector<ir::Diagnostic> passedLimits = host::findLimits(interface, sites);
    if (request_.keepGoing)
      llvm::append_range(module_.warnings, passedLimits);
    if (request_.reflection)
      result_.reflection = host::printJson(interface);
    timer_.lap("(reflection)");
    if (request_.typescript || request_.rust)
      writeHostCode(interface, output.text);
    return llvm::Error::success();
  }

  void writeHostCode(const host::Interface& interface, std::string_view wgsl) {
    if (request_.typescript)
      result_.typescript = host::printTypeScript(interface, wgsl);
    if (request_.rust)
      result_.rust = host::printRust(interface, wgsl);
    std::vector<bool> isCovered(interface.entryPoints.size());
    for (const host::Pipeline& pipeline : interface.pipelines)
      for (const uint32_t entry : pipeline.entryPoints)
        isCovered[entry] = true;
    for (size_t index = 0; const auto& entry : interface.entryPoints)
      if (!isCovered[index++])
        module_.warnings.push_back(
            ir::warning("the host code leaves out the " + std::string(target::stageName(entry.stage)) + " shader `" +
                        entry.originalName + "`, which is in no pipeline")
                .help("name its pipeline with --pipeline, and `link` stages that are in different modules"));
    timer_.lap("(host code)");
  }

  void writeMap(const wgsl::Output& output) {
    std::string map = report::writeSourceMap(module_, sources_, output, llvm::sys::path::filename(request_.outputName));
    timer_.lap("(source map)");
    if (request_.html) {
      result_.html = report::writePage(output.text, map);
      timer_.lap("(page)");
    }
    if (request_.sourceMap)
      result_.sourceMap = std::move(map);
    if (mapsToListing_)
      reporter_.note(
          "the module has no source lines, so the map points into its disassembly",
          "rust-gpu keeps lines with `SpirvBuilder::spirv_metadata(SpirvMetadata::Full)`, and glslang with `-g`");
  }

  ir::Module& module_;
  const Options& options_;
  const Request& request_;
  Timer& timer_;
  report::Sources sources_;
  report::Reporter reporter_;
  PassManager passes_;
  bool mapsToListing_ = false;
  Result result_;
};

/// Writes a binary that the IR cannot hold, and that has been validated if the options ask for that.
Result deliverCopy(std::vector<uint32_t> binary, std::vector<ir::Diagnostic> warnings, Options options,
                   const Request& request, Timer& timer) {
  ir::Module empty;
  empty.warnings = std::move(warnings);
  options.validate = false;
  return Driver(empty, options, request, timer).run(llvm::Error::success(), std::move(binary));
}

Result translate(std::string_view input, const Options& options, const Request& request, Timer& timer) {
  if (request.format != Format::Wgsl && (request.sourceMap || request.reflection || request.html))
    return {.diagnostics = {{.message = "a source map, reflection and a page can only be made for WGSL"}}};
  if (request.format != Format::Wgsl && (request.typescript || request.rust))
    return {.diagnostics = {{.message = "host code can only be made for WGSL"}}};
  if (request.typescript && options.wgsl.target != target::Target::web())
    return {.diagnostics = {{.message = "TypeScript runs on WebGPU, which does not take wgpu's WGSL",
                             .help = "leave out --wgsl-target=wgpu, or write Rust with --rust"}}};
  ir::Module module;
  llvm::Expected<std::vector<uint32_t>> words = ir::decodeInput(input);
  if (!words)
    return Driver(module, options, request, timer).run(words.takeError(), std::nullopt);
  timer.lap("(decode)");

  std::optional<std::vector<uint32_t>> finished = runAsSpirvOpt(*words, options, request, module.warnings);
  if (finished) {
    timer.lap("spirv-opt");
    *words = *finished;
  }
  llvm::Error reading = finished && !options.validate ? llvm::Error::success() : ir::load(std::move(*words), module);
  timer.lap("(read and verify)");
  if (reading) {
    // The reader has taken the words, and has rewritten them.
    std::vector<uint32_t> binary = finished ? *finished : llvm::cantFail(ir::decodeInput(input));
    const bool isCopied = request.format != Format::Wgsl && (finished || changesNothing(options));
    reading = reconsiderRefusal(binary, std::move(reading), isCopied, options, module.warnings);
    if (!reading)
      return deliverCopy(std::move(binary), std::move(module.warnings), options, request, timer);
  }
  return Driver(module, options, request, timer).run(std::move(reading), std::move(finished));
}

/// One of the modules that are linked.
struct Part {
  ir::Module module;
  std::string name;
  ir::FileId listing = ir::FileId::None;
  bool keepsIds = true;
};

/// Reads `bytes` into `part`, and runs on it the passes that the flags name. Only `ok` and the diagnostics are set.
Result preparePart(std::string_view bytes, Part& part, host::HostChanges& host, const Options& options,
                   const Request& request, Timer& timer) {
  llvm::Expected<std::vector<uint32_t>> words = ir::decodeInput(bytes);
  llvm::Error reading = words ? ir::load(std::move(*words), part.module) : words.takeError();
  timer.lap("(read and verify)");
  if (words && reading)
    reading = reconsiderRefusal(llvm::cantFail(ir::decodeInput(bytes)), std::move(reading), false, options,
                                part.module.warnings);
  const report::Sources sources(part.module, options.sources);
  report::Reporter reporter(part.module, sources);
  if (reporter.add(std::move(reading))) {
    part.listing = locateForMap(part.module, part.name, options, request);
    reporter.ignore(part.listing);
    PassManager passes(part.module, options, request, reporter, timer);
    if (part.module.entryPoints.empty()) {
      reporter.add(ir::error("the module has no entry point").help("each input must hold a whole shader"));
    } else if (passes.runBeforeLinking()) {
      const host::HostChanges& own = passes.context().host;
      host.inputDemands.add(own.inputDemands);
      host.inputsLackAliases &= own.inputsLackAliases;
      llvm::append_range(host.bindings, own.bindings);
      llvm::append_range(host.notes, own.notes);
    }
  }
  part.keepsIds = reporter.keepsIds();
  Result result{.ok = !reporter.failed(), .diagnostics = reporter.take(mostDiagnostics(request))};
  for (Diagnostic& diagnostic : result.diagnostics)
    diagnostic.input = part.name;
  return result;
}

Result translateParts(std::deque<Part>& parts, host::HostChanges host, Options options, const Request& request,
                      Timer& timer) {
  std::vector<passes::LinkInput> inputs;
  inputs.reserve(parts.size());
  for (Part& part : parts)
    inputs.push_back({part.module, part.name});
  ir::Module module;
  llvm::Expected<std::vector<ir::Appended>> places = passes::linkModules(inputs, module, host);
  timer.lap("(link)");
  options.passes.clear();
  Driver driver(module, options, request, timer, std::move(host));
  if (!places)
    return driver.run(places.takeError(), std::nullopt);
  for (const auto& [part, place] : llvm::zip(parts, *places)) {
    driver.addListing(place.files[ir::word(part.listing)]);
    driver.reporter().addInput(place.offset, part.name);
    if (!part.keepsIds)
      driver.reporter().forgetIds();
  }
  parts.clear();
  return driver.run(llvm::Error::success(), std::nullopt);
}

Result linkInputs(std::span<const Input> inputs, const Options& options, const Request& request, Timer& timer) {
  if (inputs.empty() || request.format != Format::Wgsl)
    return {.diagnostics = {{.message = inputs.empty() ? "there is no module to link" : "only WGSL can be linked"}}};
  std::deque<Part> parts;
  host::HostChanges host{.inputsLackAliases = !options.passes.empty()};
  std::vector<Diagnostic> diagnostics;
  for (const Input& input : inputs) {
    parts.emplace_back().name = input.name;
    const Result prepared = preparePart(input.bytes, parts.back(), host, options, request, timer);
    llvm::append_range(diagnostics, prepared.diagnostics);
    if (!prepared.ok)
      parts.pop_back();
  }
  const bool isWhole = parts.size() == inputs.size();
  Result result;
  // `check` goes on with the others, unless a flag may name an entry point that is now missing.
  if (isWhole ||
      (request.keepGoing && !parts.empty() && options.wgsl.entryPoints.empty() && options.wgsl.pipelines.empty()))
    result = translateParts(parts, std::move(host), options, request, timer);
  llvm::append_range(diagnostics, result.diagnostics);
  if (!isWhole)
    result = {};
  result.diagnostics = std::move(diagnostics);
  return result;
}

/// Calls `work(request, timer)`, and sees to what the flags ask to have traced.
template <class Work>
Result withTrace(const Options& options, const Request& request, const Work& work) {
  Timer timer(options.timeReport);
  // A name in the module may hold a terminal's escape codes.
  Request traced = request;
  if (request.trace)
    traced.trace = [&](std::string_view text) { request.trace(report::printableLines(text)); };
  Result result = work(traced, timer);
  if (options.timeReport && request.trace)
    request.trace(timer.report());
  return result;
}

} // namespace

Result run(std::string_view input, const Options& options, const Request& request) {
  Result result = withTrace(
      options, request, [&](const Request& traced, Timer& timer) { return translate(input, options, traced, timer); });
  for (Diagnostic& diagnostic : result.diagnostics)
    diagnostic.input = request.inputName;
  return result;
}

Result link(std::span<const Input> inputs, const Options& options, const Request& request) {
  return withTrace(options, request,
                   [&](const Request& traced, Timer& timer) { return linkInputs(inputs, options, traced, timer); });
}

} // namespace weave::pipeline
