#include "passes/log/add_log.h"

#include "ir/analysis/entry_points.h"
#include "ir/constants.h"
#include "ir/decorations.h"
#include "ir/types.h"
#include "passes/bindings/plan_bindings.h"
#include "passes/control/structurize.h"
#include "passes/log/log_buffer.h"
#include "passes/log/rust_frames.h"
#include "passes/log/sites.h"
#include "passes/rust_gpu/lower_abort.h"
#include "passes/stages/lower_built_ins.h"
#include "target/built_ins.h"
#include "target/resources.h"

#include <llvm/ADT/MapVector.h>
#include <llvm/ADT/STLExtras.h>

#include <map>

namespace weave::passes {
namespace {

using namespace ir;
using host::LogSite;
using host::LogTable;

/// An instruction that is to write a record.
struct Logged {
  Inst* inst;
  /// Its index in the table. Instructions that read alike share one.
  uint32_t site;
  std::vector<Id> arguments;
};

std::vector<Inst*> sitesIn(const Module& module, const Function& function) {
  std::vector<Inst*> sites;
  function.forEachInst([&](Inst& inst) {
    if (isLogSite(module, inst))
      sites.push_back(&inst);
  });
  return sites;
}

/// The entry point of each function that is one. Of several, one that cannot log, if there is such.
llvm::MapVector<Function*, Inst*> entryFunctions(const Module& module) {
  llvm::MapVector<Function*, Inst*> entries;
  for (Inst& inst : module.entryPoints) {
    const EntryPoint entry{inst};
    if (Inst*& chosen = entries[&module.function(entry.function())];
        !chosen || entry.model() == spv::ExecutionModel::Vertex)
      chosen = &inst;
  }
  return entries;
}

Diagnostic nothingToLog() {
  return warning("`--log` changes nothing: the module holds no panic and no DebugPrintf")
      .note("rust-gpu turns each panic into a plain return, unless it is told to keep it")
      .help("for rust-gpu, call `.log(true)` in spirv-weave-build, translate the dump of "
            "`RUSTGPU_CODEGEN_ARGS=--dump-post-inline=DIR`, or build with "
            "`ShaderPanicStrategy::DebugPrintfThenExit`; GLSL prints with `debugPrintfEXT`, and HLSL and Slang with "
            "`printf`");
}

Diagnostic notLoggedInVertexShader(EntryPoint entry, llvm::ArrayRef<Inst*> sites) {
  Diagnostic diagnostic =
      warning(*sites.front(),
              "the vertex shader `" + llvm::StringRef(entry.name()) + "` can panic or print here, which is not logged")
          .note("WebGPU lets no vertex shader write to a buffer")
          .help("call the same code from a compute shader, or pass the values on to the fragment shader");
  if (sites.size() > 1)
    diagnostic.notes.push_back("it has " + std::to_string(sites.size()) + " such places in all");
  return diagnostic;
}

class Logger {
public:
  explicit Logger(Module& module) : module_(module), frames_(module), rustFrames_(module), u32_(intType(module)) {}

  llvm::Expected<LogTable> run(target::BindingSlot slot) {
    llvm::Error failures = llvm::Error::success();
    for (const auto& [function, inst] : entryFunctions(module_))
      failures = llvm::joinErrors(std::move(failures), collect(*function, EntryPoint{*inst}));
    if (failures)
      return failures;
    if (allSites_.empty())
      module_.warnings.push_back(nothingToLog());

    LogTable table = LogTable::of(std::move(sites_));
    const Loc loc = logged_.empty() ? Loc::None : logged_.front().inst->loc;
    std::vector<Id> markers;
    markers.reserve(logged_.size());
    for (const Logged& each : logged_)
      markers.push_back(packArguments(each, table));
    if (llvm::Error failure = removeSites())
      return failure;
    if (logged_.empty())
      return table;

    if (llvm::Error failure = expectFreeSlot(module_, slot, "--log"))
      return failure;
    const LogBuffer buffer = addLogBuffer(module_, table, loc);
    target::setSlot(module_, buffer.variable, slot);
    for (const auto& [each, marker] : llvm::zip(logged_, markers))
      if (const Inst& arguments = module_.def(marker); arguments.block())
        writeRecord(arguments, each.site, table, buffer);
    completeInterfaces(module_);
    return table;
  }

private:
  llvm::Error collect(const Function& function, EntryPoint entry) {
    const std::vector<Inst*> found = sitesIn(module_, function);
    llvm::append_range(allSites_, found);
    const target::StageBit stage = target::stageOf(entry.model());
    if (stage == target::kVertexStage && !found.empty())
      module_.warnings.push_back(notLoggedInVertexShader(entry, found));
    // A later check refuses the stages that WGSL lacks.
    if (stage != target::kComputeStage && stage != target::kFragmentStage)
      return llvm::Error::success();

    llvm::Error failures = llvm::Error::success();
    for (Inst* inst : found) {
      llvm::Expected<DescribedSite> described = describeSite(module_, frames_, *inst);
      if (!described) {
        failures = llvm::joinErrors(std::move(failures), described.takeError());
        continue;
      }
      rustFrames_.trim(described->site);
      described->site.isFragment = stage == target::kFragmentStage;
      const auto [known, isNew] = indices_.try_emplace(described->site, sites_.size());
      if (isNew)
        sites_.push_back(std::move(described->site));
      logged_.push_back({inst, known->second, std::move(described->arguments)});
    }
    return failures;
  }

  /// The result stays where the site was, unless that turns out to be unreachable.
  Id packArguments(const Logged& logged, const LogTable& table) {
    Builder b(module_, *logged.inst);
    llvm::SmallVector<Id, 8> words;
    for (const Id argument : logged.arguments)
      appendArgumentWords(b, argument, words);
    words.resize(table.argumentWords, b.u32(0));
    return b.emit(Op::OpCompositeConstruct, arrayType(module_, u32_, table.argumentWords), words);
  }

  /// The control flow is settled before the calls are added, so that it is the same as without the log. The
  /// structurizer would move a block with a call out of its loop, which takes flags and copies in every iteration.
  llvm::Error removeSites() {
    for (Inst* inst : allSites_)
      if (!isAbort(module_, *inst))
        module_.erase(*inst);
    if (llvm::Error failure = lowerAbort(module_, AbortStrategy::Return))
      return failure;
    return structurize(module_);
  }

  void writeRecord(const Inst& arguments, uint32_t site, const LogTable& table, const LogBuffer& buffer) {
    Builder b(module_, *arguments.block(), arguments.next(), arguments.loc);
    const Id invocation = table.sites[site].isFragment ? pixel(b) : globalId(b);
    const Id result = voidType(module_);
    b.emit(Op::OpFunctionCall, result, {buffer.writeRecord, b.u32(site), invocation, arguments.id});
  }

  Id globalId(Builder& b) {
    const Id type = vectorType(module_, u32_, 3);
    if (!globalId_)
      globalId_ = builtInInput(module_, spv::BuiltIn::GlobalInvocationId, type, "global_id");
    return b.bitcast(type, b.load(globalId_));
  }

  Id pixel(Builder& b) {
    const Id f32 = floatType(module_);
    if (!fragCoord_)
      fragCoord_ = builtInInput(module_, spv::BuiltIn::FragCoord, vectorType(module_, f32, 4), "frag_coord");
    const Id position = b.load(fragCoord_);
    const Id xy = b.emit(Op::OpVectorShuffle, vectorType(module_, f32, 2), {position, position, 0, 1});
    const Id whole = b.emit(Op::OpConvertFToU, vectorType(module_, u32_, 2), {xy});
    const Id zero = b.u32(0);
    return b.construct(vectorType(module_, u32_, 3), {whole, zero});
  }

  Module& module_;
  Frames frames_;
  RustFrames rustFrames_;
  const Id u32_;
  /// In every stage.
  std::vector<Inst*> allSites_;
  std::vector<Logged> logged_;
  std::vector<LogSite> sites_;
  std::map<LogSite, uint32_t> indices_;
  Id globalId_ = 0;
  Id fragCoord_ = 0;
};

} // namespace

llvm::Expected<LogTable> addLog(Module& module, target::BindingSlot slot) {
  if (llvm::Error failure = checkAborts(module))
    return failure;
  if (llvm::Error failure = inlineIntoEntryPoints(module, isLogSite))
    return failure;
  return Logger(module).run(slot);
}

} // namespace weave::passes
