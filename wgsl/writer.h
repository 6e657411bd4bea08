/// Prints a module that the WGSL recipe has made ready. docs/dev/architecture.md says what "ready" means.
#pragma once

#include "ir/module.h"
#include "target/options.h"

namespace weave::host {
struct HostChanges;
} // namespace weave::host

namespace weave::wgsl {

/// The text from `offset` up to the next mapping comes from `loc`, which may be none.
struct Mapping {
  uint32_t offset = 0;
  ir::Loc loc = ir::Loc::None;
  /// If the text starts with the name of a declaration, the id whose OpName it stands for.
  ir::Id named = 0;
};

struct Output {
  /// Pure ASCII.
  std::string text;
  /// By offset. Of several at one offset, the last counts.
  std::vector<Mapping> mappings;
  /// The WGSL name of each entry point, in module order.
  std::vector<std::string> entryPoints;
  /// The WGSL name of each resource variable and override.
  std::vector<std::pair<ir::Id, std::string>> globals;
  /// The extensions in `enable` directives.
  std::vector<std::string> enables;
  /// Then each line but the first is a function, and `globals` has the names that the resources would otherwise have.
  bool isMinified = false;
};

struct WriteOptions {
  bool recordMappings = false;
  /// Leave out white space, comments, and all names but those of entry points and overrides.
  bool minify = false;
};

/// On failure, the error lists everything that could not be printed.
llvm::Expected<Output> write(const ir::Module& module, const target::WgslOptions& options,
                             const host::HostChanges& host, WriteOptions how);

} // namespace weave::wgsl
