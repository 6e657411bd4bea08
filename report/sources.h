#pragma once

#include "ir/module.h"
#include "report/source_options.h"

namespace weave::report {

/// `path` after `--remap-path-prefix`.
std::string remapPath(const SourceOptions& options, std::string_view path);

/// Whether `path` lies in Rust's standard library, in a crate that cargo fetched, or in spirv-std.
bool isLibraryPath(std::string_view path);

/// The text of the regular file that `path` names, before or after remapping. None unless it lies below `options.root`
/// once links are followed.
std::optional<std::string> readBelowRoot(const SourceOptions& options, std::string_view path);

/// What reports say about the files of a module. It is settled when the module has been read.
class Sources {
public:
  /// Also gives `module` the texts that it lacks, if there is a source root.
  Sources(ir::Module& module, const SourceOptions& options);

  /// Remapped.
  std::string_view path(ir::FileId file) const;
  bool isLibrary(ir::FileId file) const { return ir::word(file) < files_.size() && files_[ir::word(file)].isLibrary; }
  bool anyLibrary() const { return anyLibrary_; }
  const SourceOptions& options() const { return options_; }

private:
  struct File {
    std::string path;
    bool isLibrary = false;
  };

  const ir::Module& module_;
  const SourceOptions& options_;
  std::vector<File> files_;
  bool anyLibrary_ = false;
};

} // namespace weave::report
