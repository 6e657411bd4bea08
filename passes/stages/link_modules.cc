#include "passes/stages/link_modules.h"

#include "ir/analysis/entry_points.h"
#include "ir/analysis/fold.h"
#include "ir/analysis/workgroup_size.h"
#include "ir/decorations.h"
#include "ir/limits.h"
#include "ir/normalize.h"
#include "ir/types.h"

#include <llvm/ADT/STLExtras.h>
#include <llvm/ADT/StringExtras.h>
#include <llvm/ADT/StringMap.h>
#include <llvm/ADT/StringSet.h>
#include <llvm/Support/Path.h>

#include <algorithm>

namespace weave::passes {
namespace {

using namespace ir;
using namespace host;
using spv::ExecutionMode;

/// Without its folders, which may name an account. The outputs are the same on every system.
std::string fileName(const LinkInput& input) {
  return llvm::sys::path::filename(input.name, llvm::sys::path::Style::windows).str();
}

/// The built-in WorkgroupSize holds for a whole module, so it becomes an execution mode of that module's kernels.
void confineWorkgroupSize(Module& module) {
  const Id builtIn = workgroupSizeConstant(module);
  if (!builtIn)
    return;
  const std::array<Extent, 3> size = WorkgroupSizes(module).of(0);
  removeDecoration(module, builtIn, spv::Decoration::BuiltIn);
  for (Inst& mode : module.executionModes)
    if (mode.as<ExecutionMode>(1) == ExecutionMode::LocalSize ||
        mode.as<ExecutionMode>(1) == ExecutionMode::LocalSizeId)
      module.erase(mode);
  module.version = std::max(module.version, version(1, 2));
  for (Inst& inst : module.entryPoints)
    if (const EntryPoint entry{inst}; entry.model() == spv::ExecutionModel::GLCompute && size[0].id)
      module.executionModes.append(
          module.create(Op::OpExecutionModeId, 0,
                        {entry.function(), word(ExecutionMode::LocalSizeId), size[0].id, size[1].id, size[2].id}));
}

void rename(Module& module, EntryPoint entry, std::string_view name) {
  std::vector<uint32_t> operands{word(entry.model()), entry.function()};
  appendString(operands, name);
  llvm::append_range(operands, entry.interface());
  module.setOperands(entry.inst, operands);
}

void nameEntryPoints(llvm::ArrayRef<LinkInput> inputs, HostChanges& host) {
  // For each name, the one input that has it, or null if several do.
  llvm::StringMap<const LinkInput*> owners;
  for (const LinkInput& input : inputs)
    for (Inst& inst : input.module.entryPoints)
      if (const LinkInput*& owner = owners.try_emplace(EntryPoint{inst}.name(), &input).first->second; owner != &input)
        owner = nullptr;
  llvm::StringSet<> given;
  for (const LinkInput& input : inputs) {
    const std::string file = fileName(input);
    std::string stem = llvm::sys::path::stem(file).str();
    std::ranges::replace_if(stem, [](char character) { return !llvm::isAlnum(character); }, '_');
    for (Inst& inst : input.module.entryPoints) {
      const std::string original(EntryPoint{inst}.name());
      if (!owners.lookup(original)) {
        const std::string wanted =
            (stem.empty() ? std::string(target::stageName(EntryKey::of({inst}).stage)) : stem) + "_" + original;
        std::string name = wanted;
        for (uint32_t number = 1; owners.count(name) || !given.insert(name).second; ++number)
          name = wanted + "_" + std::to_string(number);
        rename(input.module, {inst}, name);
        host.notes.push_back("the entry point `" + original + "` of `" + file + "` is `" + name + "`");
      }
      host.stages.sources[EntryKey::of({inst})] = {original, file};
    }
  }
}

auto specIdDecorations(const Module& module) {
  return llvm::make_filter_range(module.annotations, [](const Inst& inst) {
    return inst.is(Op::OpDecorate) && inst.as<spv::Decoration>(1) == spv::Decoration::SpecId;
  });
}

/// In Vulkan each module has SpecIds of its own, and in WGSL the file has one override for each id.
void separateSpecIds(llvm::ArrayRef<LinkInput> inputs, HostChanges& host) {
  /// A type and a default.
  using Constant = std::pair<std::string, std::optional<uint64_t>>;
  std::set<uint32_t> taken;
  for (const LinkInput& input : inputs)
    for (const Inst& decoration : specIdDecorations(input.module))
      taken.insert(decoration[2]);
  std::map<uint32_t, Constant> holders;
  uint32_t next = 0;
  for (const LinkInput& input : inputs) {
    std::map<uint32_t, uint32_t> newIds;
    for (Inst& decoration : specIdDecorations(input.module)) {
      const uint32_t id = decoration[2];
      const Constant constant{describeType(input.module, input.module.typeOf(decoration[0])),
                              defaultValue(input.module, decoration[0])};
      if (newIds.try_emplace(id, id).second && holders.try_emplace(id, constant).first->second != constant) {
        while (!taken.insert(next).second)
          ++next;
        newIds[id] = next;
        host.originalSpecIds[next] = {id, fileName(input)};
        host.notes.push_back("SpecId " + std::to_string(id) + " of `" + fileName(input) + "` is @id(" +
                             std::to_string(next) + ")");
      }
      decoration.set(2, newIds[id]);
    }
  }
}

} // namespace

llvm::Expected<std::vector<Appended>> linkModules(llvm::ArrayRef<LinkInput> inputs, Module& linked, HostChanges& host) {
  host.isLinked = true;
  nameEntryPoints(inputs, host);
  separateSpecIds(inputs, host);
  std::vector<Appended> parts;
  for (const LinkInput& input : inputs) {
    if (uint64_t{linked.bound()} + input.module.bound() > limits::kIdBound)
      return error("the inputs together have more than the limit of " + llvm::Twine(limits::kIdBound) + " ids")
          .help("link fewer modules at once, or pass --compact-ids");
    confineWorkgroupSize(input.module);
    parts.push_back(appendModule(input.module, linked));
  }
  mergeDuplicateTypes(linked);
  completeInterfaces(linked);
  normalize(linked);
  return parts;
}

} // namespace weave::passes
