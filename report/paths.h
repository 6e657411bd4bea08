/// The paths that outputs give for source files: after `--remap-path-prefix`, and without the name of an account.
#pragma once

#include "report/source_options.h"

#include <llvm/ADT/SmallVector.h>

#include <optional>
#include <string_view>

namespace weave::report {

/// Replaces the starts of paths, whichever system they come from, and records which remappings have applied.
class PathRewriter {
public:
  /// With `hidesAccounts`, a home folder that no remapping covers becomes `~`.
  PathRewriter(const SourceOptions& options, bool hidesAccounts)
      : options_(options), hidesAccounts_(hidesAccounts), used_(options.remappings.size()) {}

  std::string path(std::string_view path);

  /// `text` with each absolute path in it rewritten, and each relative one that a line number follows, as in a panic's
  /// message or the name of a closure. None if nothing changes. In a format string, a path spells `%` as `%%`.
  std::optional<std::string> text(std::string_view text, bool isFormat);

  /// The prefixes that no path has had so far.
  llvm::SmallVector<std::string_view> unusedPrefixes() const;

private:
  struct Replacement {
    size_t length = 0;
    std::string text;
  };

  /// What replaces the path at the start of `text`, if anything does. With `isWhole`, nothing follows the path.
  std::optional<Replacement> replace(std::string_view text, bool isWhole, bool isFormat);

  const SourceOptions& options_;
  bool hidesAccounts_;
  llvm::SmallVector<bool> used_;
};

/// `path` after `--remap-path-prefix`.
std::string remapPath(const SourceOptions& options, std::string_view path);

/// On whichever system compiled the module.
bool isAbsolutePath(std::string_view path);

/// Whether `path` lies in Rust's standard library, in a crate that cargo fetched, or in spirv-std.
bool isLibraryPath(std::string_view path);

} // namespace weave::report
