#pragma once

#include "weave/files.hpp"

#include <string>
#include <utility>
#include <vector>

namespace weave::report {

/// What may be said about the source files, and where they may be read.
struct SourceOptions {
  /// Prefixes of paths, and what replaces each. The last that fits wins, as in rustc.
  std::vector<std::pair<std::string, std::string>> remappings;
  /// Whether source text is written to outputs. Diagnostics show it in any case.
  bool text = true;
  /// Whether WGSL and its companions name home folders, which otherwise become `~`.
  bool realPaths = false;
  /// The only folder in which a file that a module or a map names may be opened. Empty means none.
  std::string root;
  /// The one way to files, flag files included.
  FileReader readFile = [](const std::string&, size_t) { return File{.problem = "there is no file system"}; };
};

} // namespace weave::report
