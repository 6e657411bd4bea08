#include "report/sources.h"

#include "ir/io/input.h"
#include "ir/limits.h"

#include <algorithm>

namespace weave::report {

std::optional<std::string> readBelowRoot(const SourceOptions& options, std::string_view path) {
  std::string root = options.root.empty() ? "" : options.readFile(options.root, 0).realPath;
  if (root.empty())
    return std::nullopt;
  if (!root.ends_with('/'))
    root += '/';
  for (std::string name : {std::string(path), remapPath(options, path)}) {
    std::ranges::replace(name, '\\', '/');
    // On Windows, looking a network path up would already call its host.
    if (name.starts_with("//") && !name.starts_with(root))
      continue;
    const File found = options.readFile(name.starts_with("~/") || isAbsolutePath(name) ? name : root + name, 0);
    if (found.kind != File::Kind::Regular || !found.realPath.starts_with(root))
      continue;
    const File file = options.readFile(found.realPath, ir::limits::kFileBytes + 1);
    if (file.problem.empty() && file.bytes.size() <= ir::limits::kFileBytes)
      return ir::decodeText(file.bytes);
  }
  return std::nullopt;
}

Sources::Sources(ir::Module& module, const SourceOptions& options) : module_(module), options_(options), files_(1) {
  // cargo gives the crates of the workspace relative paths, so beside one of those an absolute path is a dependency's.
  bool hasWorkspace = false;
  for (uint32_t index = 1; index < module.locations.fileCount(); ++index) {
    const std::string& name = module.locations[ir::FileId{index}].name;
    hasWorkspace |= name.ends_with(".rs") && !isAbsolutePath(name) && !isLibraryPath(name);
  }
  // A module may name one file in many ways.
  size_t bytesRead = 0;
  for (uint32_t index = 1; index < module.locations.fileCount(); ++index) {
    const ir::SourceFile& file = module.locations[ir::FileId{index}];
    files_.push_back(
        {remapPath(options, file.name), isLibraryPath(file.name) || (hasWorkspace && isAbsolutePath(file.name))});
    anyLibrary_ |= files_.back().isLibrary;
    if (!file.text.empty() || bytesRead > ir::limits::kFileBytes)
      continue;
    if (std::optional<std::string> text = readBelowRoot(options, file.name)) {
      bytesRead += text->size();
      module.locations.setText(ir::FileId{index}, std::move(*text));
    }
  }
}

std::string_view Sources::path(ir::FileId file) const {
  return ir::word(file) < files_.size() ? files_[ir::word(file)].path : module_.locations[file].name;
}

} // namespace weave::report
