#include "wgsl/reflection.h"

namespace weave::wgsl {

std::string reflect(const ir::Module&, const ir::WgslOptions&, const ir::HostChanges&, const Output&) {
  return "{\"version\": 1}\n";
}

} // namespace weave::wgsl
