#include "report/sources.h"

#include "ir/io/input.h"
#include "ir/limits.h"

#include <llvm/ADT/STLExtras.h>
#include <llvm/Support/MemoryBuffer.h>

#include <algorithm>
#include <filesystem>

namespace weave::report {
namespace {

namespace fs = std::filesystem;

/// On whichever system compiled the module.
bool isAbsolute(std::string_view path) {
  return path.starts_with('/') || path.starts_with('\\') || path.find(':') == 1;
}

} // namespace

std::string remapPath(const SourceOptions& options, std::string_view path) {
  const auto isSeparator = [](char c) { return c == '/' || c == '\\'; };
  for (const auto& [from, to] : llvm::reverse(options.remappings)) {
    if (!path.starts_with(from))
      continue;
    std::string_view rest = path.substr(from.size());
    // Whole components only: `/home/al` is no prefix of `/home/alice`.
    if (!from.empty() && !rest.empty() && !isSeparator(from.back()) && !isSeparator(rest.front()))
      continue;
    const bool needsSeparator = !to.empty() && !isSeparator(to.back());
    if (rest.empty() || isSeparator(rest.front()))
      return to + std::string(rest.substr(rest.empty() || needsSeparator ? 0 : 1));
    return to + (needsSeparator ? "/" : "") + std::string(rest);
  }
  return std::string(path);
}

bool isLibraryPath(std::string_view path) {
  static constexpr std::string_view kFolders[] = {"/lib/rustlib/",
                                                  "/library/core/src/",
                                                  "/library/alloc/src/",
                                                  "/library/std/src/",
                                                  "/rust/deps/",
                                                  "/registry/src/index.crates.io-",
                                                  "/registry/src/github.com-",
                                                  "cargo/registry/src/",
                                                  "/git/checkouts/",
                                                  "/spirv-std/src/"};
  std::string normal = "/" + std::string(path);
  std::ranges::replace(normal, '\\', '/');
  return path.starts_with("/rustc/") ||
         llvm::any_of(kFolders, [&](std::string_view folder) { return normal.find(folder) != std::string::npos; });
}

std::optional<std::string> readBelowRoot(const SourceOptions& options, std::string_view path) {
  std::error_code error;
  const fs::path root = options.root.empty() ? fs::path() : fs::canonical(options.root, error);
  if (root.empty())
    return std::nullopt;
  for (std::string name : {std::string(path), remapPath(options, path)}) {
    std::ranges::replace(name, '\\', '/');
    const fs::path file = fs::canonical(root / name, error);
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
    hasWorkspace |= name.ends_with(".rs") && !isAbsolute(name) && !isLibraryPath(name);
  }
  // A module may name one file in many ways.
  size_t bytesRead = 0;
  for (uint32_t index = 1; index < module.locations.fileCount(); ++index) {
    const ir::SourceFile& file = module.locations[ir::FileId{index}];
    files_.push_back(
        {remapPath(options, file.name), isLibraryPath(file.name) || (hasWorkspace && isAbsolute(file.name))});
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
