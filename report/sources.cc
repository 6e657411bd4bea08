#include "report/sources.h"

#include "ir/io/input.h"
#include "ir/limits.h"

#include <llvm/ADT/SmallString.h>
#include <llvm/Support/FileSystem.h>
#include <llvm/Support/MemoryBuffer.h>

#include <algorithm>
#include <filesystem>

namespace weave::report {
namespace {

namespace fs = std::filesystem;

} // namespace

std::optional<std::string> readBelowRoot(const SourceOptions& options, std::string_view path) {
  std::error_code error;
  const fs::path root = options.root.empty() ? fs::path() : fs::canonical(options.root, error);
  if (root.empty())
    return std::nullopt;
  for (std::string name : {std::string(path), remapPath(options, path)}) {
    std::ranges::replace(name, '\\', '/');
    llvm::SmallString<128> expanded(name);
    if (name.starts_with("~/"))
      llvm::sys::fs::expand_tilde(name, expanded);
    const fs::path file = fs::canonical(root / expanded.c_str(), error);
    if (error || std::ranges::mismatch(root, file).in1 != root.end() || !fs::is_regular_file(file, error) ||
        fs::file_size(file, error) > ir::limits::kFileBytes)
      continue;
    if (const auto bytes = llvm::MemoryBuffer::getFile(file.string()))
      return ir::decodeText((*bytes)->getBuffer());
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
