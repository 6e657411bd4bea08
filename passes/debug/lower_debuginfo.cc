#include "passes/debug/lower_debuginfo.h"

#include "ir/debug/convert_records.h"
#include "ir/debug/records.h"
#include "ir/debug/sources.h"
#include "passes/rust_gpu/dumps.h"

namespace weave::passes {

using namespace ir;

llvm::Error lowerDebugInfo(Module& module, DebugForm form) {
  if (!isEarlyDump(module))
    if (llvm::Error failure = resolveZombies(module))
      return failure;
  if (module.locations.fileCount() == 1)
    module.warnings.push_back(warning("the module has no source locations to write")
                                  .help("with rust-gpu, build it with `spirv_metadata(SpirvMetadata::Full)`"));
  module.debugForm = form;
  addColumnsMarker(module);
  // Consumers know .100 by its exact name alone, which a later version does not have.
  if (form == DebugForm::DebugInfo100)
    convertRecords(module, form);
  return llvm::Error::success();
}

void warnAboutAborts(Module& module) {
  if (const Inst* abort = module.debugForm == DebugForm::RustGpu ? nullptr : findAbort(module))
    module.warnings.push_back(warning(*abort, "the output still holds rust-gpu's Abort, which no other tool knows")
                                  .help("pass --lower-abort or --legalize-rust-gpu"));
}

} // namespace weave::passes
