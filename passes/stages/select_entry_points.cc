#include "passes/stages/select_entry_points.h"

#include "ir/analysis/entry_points.h"

#include <llvm/ADT/DenseSet.h>
#include <llvm/ADT/StringSet.h>

namespace weave::passes {
namespace {

using namespace ir;

std::string listEntryPoints(const Module& module) {
  constexpr size_t kMaxListed = 20;
  std::string list;
  size_t count = 0;
  for (Inst& inst : module.entryPoints)
    if (++count <= kMaxListed)
      list += (count > 1 ? ", `" : "`") + std::string(EntryPoint{inst}.name()) + "`";
  if (count > kMaxListed)
    list += " and " + std::to_string(count - kMaxListed) + " more";
  return count ? list : "none";
}

} // namespace

llvm::Error selectEntryPoints(Module& module, llvm::ArrayRef<std::string> names) {
  if (names.empty())
    return llvm::Error::success();
  llvm::StringSet<> present;
  for (Inst& inst : module.entryPoints)
    present.insert(EntryPoint{inst}.name());
  llvm::StringSet<> wanted;
  for (const std::string& name : names) {
    if (!present.contains(name))
      return error("the module has no entry point `" + name + "`").help("it has " + listEntryPoints(module));
    wanted.insert(name);
  }

  llvm::SmallDenseSet<Id> kept;
  for (Inst& inst : module.entryPoints) {
    if (wanted.contains(EntryPoint{inst}.name()))
      kept.insert(EntryPoint{inst}.function());
    else
      module.erase(inst);
  }
  for (Inst& mode : module.executionModes)
    if (!kept.contains(mode[0]))
      module.erase(mode);
  return llvm::Error::success();
}

} // namespace weave::passes
