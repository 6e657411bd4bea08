/// What the user asks of the WGSL's interface to the application, and what the translation changed in it.
#pragma once

#include "ir/spirv.h"

#include <string>
#include <vector>

namespace weave::ir {

enum class WgslTarget : uint8_t { Web, Wgpu };

struct WgslOptions {
  WgslTarget target = WgslTarget::Web;
};

struct HostChanges {
  /// One line each, for the comment at the top of the WGSL.
  std::vector<std::string> notes;
};

} // namespace weave::ir
