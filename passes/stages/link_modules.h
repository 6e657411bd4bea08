#pragma once

#include "host/changes.h"
#include "ir/append.h"

namespace weave::passes {

struct LinkInput {
  /// Linking may change it.
  ir::Module& module;
  /// Its path, or any other text.
  std::string_view name;
};

/// Makes the empty module `linked` one with the entry points of all `inputs`, each of which means what it did. The
/// result has an entry for each input.
///
///   sky.vert.spv: "main"   sky.frag.spv: "main"   ->   "sky_vert_main" and "sky_frag_main"
///
/// Constants with one SpecId stay one override if they have one type and one default. Otherwise the later gets a new
/// id.
llvm::Expected<std::vector<ir::Appended>> linkModules(llvm::ArrayRef<LinkInput> inputs, ir::Module& linked,
                                                      host::HostChanges& host);

} // namespace weave::passes
