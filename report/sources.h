#pragma once

#include "ir/module.h"
#include "report/paths.h"

namespace weave::report {

/// The text of the regular file that `path` names, before or after remapping. None unless it lies below `options.root`
/// once links are followed.
std::optional<std::string> readBelowRoot(const SourceOptions& options, std::string_view path);

/// What reports say about the files of a module. It is settled when the module has been read.
class Sources {
public:
  /// Also gives `module` the texts that it lacks, if there is a source root.
  Sources(ir::Module& module, const SourceOptions& options);

  /// Remapped, and otherwise as the module had it. For messages: an output takes the name from the module.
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
