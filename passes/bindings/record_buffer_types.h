#pragma once

#include "host/changes.h"
#include "ir/module.h"

namespace weave::passes {

/// Takes down in `host.types` what each buffer is declared to hold, if `host.wantsTypes`. Later passes give buffers the
/// types that WGSL has, which say less: a `u8` becomes part of a word, and a `u64` a vector.
inline llvm::Error recordBufferTypes(const ir::Module& module, host::HostChanges& host) {
  if (host.wantsTypes)
    host.types = host::DeclaredTypes::collect(module);
  return llvm::Error::success();
}

} // namespace weave::passes
