#include "passes/debug/source_files.h"

#include "ir/debug/frames.h"
#include "ir/debug/prune.h"
#include "ir/debug/records.h"
#include "ir/debug/sources.h"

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

} // namespace

void remapSourcePaths(Module& module, llvm::function_ref<std::string(std::string_view)> remap) {
  llvm::StringMap<std::vector<uint32_t>> renamed;
  for (uint32_t index = 1; index < module.locations.fileCount(); ++index) {
    const FileId file{index};
    std::string name = remap(module.locations[file].name);
    if (name == module.locations[file].name)
      continue;
    if (auto [entry, added] = renamed.try_emplace(module.locations[file].name); added)
      appendString(entry->second, name);
    module.locations.renameFile(file, std::move(name));
  }
  for (Inst& inst : module.sources)
    if (inst.is(Op::OpString))
      if (const auto found = renamed.find(inst.string(0)); found != renamed.end())
        module.setOperands(inst, found->second);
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
