#include "wgsl/writer.h"

namespace weave::wgsl {

llvm::Expected<Output> write(const ir::Module&, const ir::WgslOptions&, const ir::HostChanges&, bool) {
  return ir::error("WGSL output is not available");
}

} // namespace weave::wgsl
