#include "passes/debug/source_files.h"

#include "ir/debug/frames.h"
#include "ir/debug/prune.h"
#include "ir/debug/records.h"
#include "ir/debug/sources.h"

#include <llvm/ADT/DenseSet.h>
#include <llvm/ADT/StringMap.h>

namespace weave::passes {
namespace {

using namespace ir;

void convertColumns(Module& module) {
  Locations& locations = module.locations;
  Frames frames(module);
  // A call is interned before the code that was inlined into it.
  std::vector<Loc> converted(locations.locationCount());
  for (uint32_t index = 1; index < converted.size(); ++index) {
    Location location = locations[Loc{index}];
    location.span = frames.inBytes(location.span);
    location.inlinedAt = converted[word(location.inlinedAt)];
    converted[index] = locations.intern(location);
  }
  forEachLocatedInst(module, [&](Inst& inst) { inst.loc = converted[word(inst.loc)]; });
  for (Diagnostic& warning : module.warnings)
    warning.loc = converted[word(warning.loc)];
  for (uint32_t file = 1; file < locations.fileCount(); ++file)
    locations[FileId{file}].columns = ColumnUnit::Bytes;
}

/// The OpStrings that hold the text of a source.
llvm::SmallDenseSet<Id, 8> findSourceTexts(const Module& module) {
  llvm::SmallDenseSet<Id, 8> texts;
  for (const Inst& inst : module.globals) {
    if (!inst.is(Op::OpExtInst))
      continue;
    if (const DebugOp op = debugOp(module, inst); op == DebugOp::Source || op == DebugOp::SourceContinued)
      texts.insert(inst[kFirstArgument + (op == DebugOp::Source ? 1 : 0)]);
  }
  return texts;
}

llvm::SmallDenseSet<Id, 8> findFormats(const Module& module) {
  llvm::SmallDenseSet<Id, 8> formats;
  module.forEachBodyInst([&](const Inst& inst) {
    if (module.extSet(inst) == ExtSet::DebugPrintf)
      formats.insert(inst[kFirstArgument]);
    else if (module.extSet(inst) == ExtSet::RustGpu && inst.as<RustOp>(1) == RustOp::Abort)
      formats.insert(inst[kFirstArgument + 1]);
  });
  return formats;
}

/// Replaces the literal string that is the last operand of `inst`, and starts at `index`.
void setString(Module& module, Inst& inst, size_t index, std::string_view text) {
  std::vector<uint32_t> words = inst.operands().take_front(index).vec();
  appendString(words, text);
  module.setOperands(inst, words);
}

} // namespace

void rewritePaths(Module& module, RewritePath path, RewriteText text) {
  Locations& locations = module.locations;
  llvm::StringMap<FileId> renamed;
  for (uint32_t index = 1; index < locations.fileCount(); ++index) {
    const FileId file{index};
    if (std::string name = path(locations[file].name); name != locations[file].name) {
      renamed.try_emplace(locations[file].name, file);
      locations.renameFile(file, std::move(name));
    }
  }
  for (uint32_t index = 1; index < locations.scopeCount(); ++index)
    if (std::optional<std::string> name = text(locations[ScopeId{index}].name, false))
      locations[ScopeId{index}].name = std::move(*name);

  // Finding these takes a scan of the module, and most modules have no string but the names of their files.
  std::optional<llvm::SmallDenseSet<Id, 8>> sourceTexts;
  std::optional<llvm::SmallDenseSet<Id, 8>> formats;
  const auto rewriteString = [&](const Inst& inst) -> std::optional<std::string> {
    const std::string_view string = inst.string(0);
    if (const auto file = renamed.find(string); file != renamed.end())
      return locations[file->second].name;
    if (string.find('\n') != std::string_view::npos &&
        (sourceTexts ? *sourceTexts : sourceTexts.emplace(findSourceTexts(module))).contains(inst.id))
      return std::nullopt;
    if (std::optional<std::string> plain = text(string, false);
        !llvm::StringRef(string).contains('%') && !(plain && llvm::StringRef(*plain).contains('%')))
      return plain;
    return text(string, (formats ? *formats : formats.emplace(findFormats(module))).contains(inst.id));
  };
  for (Inst& inst : module.sources)
    if (const std::optional<std::string> string = inst.is(Op::OpString) ? rewriteString(inst) : std::nullopt)
      setString(module, inst, 0, *string);

  for (InstList* section : {&module.names, &module.processes}) {
    for (Inst& inst : *section) {
      const size_t index = inst.is(Op::OpMemberName) ? 2 : inst.is(Op::OpName) ? 1 : 0;
      if (const std::optional<std::string> string = text(inst.string(index), false))
        setString(module, inst, index, *string);
    }
  }
}

void dropSourceText(Module& module) {
  if (hasColumnsMarker(module))
    convertColumns(module);
  for (uint32_t file = 1; file < module.locations.fileCount(); ++file)
    module.locations[FileId{file}].text = {};
  removeOpSourceText(module, [](std::string_view) { return true; });

  bool hadText = false;
  for (Inst& inst : module.globals) {
    const DebugOp op = debugOp(module, inst);
    if (op == DebugOp::SourceContinued)
      module.erase(inst);
    else if (op == DebugOp::Source && argumentCount(inst) > 1)
      inst.removeOperands(kFirstArgument + 1, argumentCount(inst) - 1);
    hadText |= op == DebugOp::Source;
  }
  if (hadText)
    removeUnusedDebugOperands(module);
}

} // namespace weave::passes
