#include "passes/checks/check_buffer_layouts.h"

#include "ir/decorations.h"
#include "ir/types.h"
#include "target/layout.h"

namespace weave::passes {

using namespace ir;

llvm::Error checkBufferLayouts(const Module& module) {
  const target::Layouts layouts(module);
  for (const Inst* buffer : layouts.buffers())
    if (const Id type = layouts.findMismatch(*buffer))
      return error(*buffer, "internal error: WGSL would lay out " + describeType(module, type) + " in " +
                                describe(module, buffer->id) + " otherwise than the SPIR-V does");
  return llvm::Error::success();
}

} // namespace weave::passes
