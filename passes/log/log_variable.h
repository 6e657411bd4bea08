#pragma once

#include "host/changes.h"
#include "target/resources.h"

namespace weave::passes {

/// Whether `variable` is the buffer of `--log`. The shader's own code never sees what is in it, so its accesses must
/// not count when a pass asks what invocations can observe of each other.
inline bool isLogVariable(const ir::Module& module, const host::HostChanges& host, ir::Id variable) {
  const std::optional<target::BindingSlot> slot = target::resourceOf(module, module.def(variable)).slot;
  const host::Origin* origin = slot ? host.originAt(*slot) : nullptr;
  return origin && origin->kind == host::OriginKind::Log;
}

} // namespace weave::passes
