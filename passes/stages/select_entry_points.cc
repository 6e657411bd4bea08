#include "passes/stages/select_entry_points.h"

#include "ir/analysis/entry_points.h"

#include <llvm/ADT/DenseSet.h>
#include <llvm/ADT/STLExtras.h>
#include <llvm/ADT/StringExtras.h>
#include <llvm/ADT/StringSet.h>

namespace weave::passes {

using namespace ir;
using host::EntryKey;

llvm::Error selectEntryPoints(Module& module, const target::WgslOptions& options, const host::HostChanges& host) {
  if (options.entryPoints.empty())
    return llvm::Error::success();
  std::vector<std::string> names;
  llvm::StringSet<> present;
  for (Inst& inst : module.entryPoints) {
    const EntryKey entry = EntryKey::of({inst});
    present.insert(names.emplace_back(entry.name));
    present.insert(host.stages.originalName(entry));
  }
  for (const std::string& name : options.entryPoints)
    if (!present.contains(name))
      return error(host.isLinked ? "no input has an entry point `" + name + "`"
                                 : "the module has no entry point `" + name + "`")
          .help((host.isLinked ? "they have " : "it has ") + listNames(names));

  llvm::SmallDenseSet<Id> kept;
  for (Inst& inst : module.entryPoints) {
    if (isSelected(EntryKey::of({inst}), options, host.stages))
      kept.insert(EntryPoint{inst}.function());
    else
      module.erase(inst);
  }
  for (Inst& mode : module.executionModes)
    if (!kept.contains(mode[0]))
      module.erase(mode);
  return llvm::Error::success();
}

bool isSelected(const EntryKey& entry, const target::WgslOptions& options, const host::StagePlan& stages) {
  return options.entryPoints.empty() || llvm::is_contained(options.entryPoints, entry.name) ||
         llvm::is_contained(options.entryPoints, stages.originalName(entry));
}

std::string listNames(llvm::ArrayRef<std::string> names) {
  constexpr size_t kMaxListed = 20;
  if (names.empty())
    return "none";
  const std::string list = "`" + llvm::join(names.take_front(kMaxListed), "`, `") + "`";
  return names.size() > kMaxListed ? list + " and " + std::to_string(names.size() - kMaxListed) + " more" : list;
}

} // namespace weave::passes
