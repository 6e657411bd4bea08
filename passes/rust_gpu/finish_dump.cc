#include "passes/rust_gpu/finish_dump.h"

#include "ir/debug/prune.h"
#include "ir/debug/records.h"
#include "passes/cleanup/remove_dead_code.h"
#include "passes/debug/lower_debuginfo.h"
#include "passes/rust_gpu/dumps.h"
#include "passes/rust_gpu/meet_vulkan_rules.h"

namespace weave::passes {

using namespace ir;

llvm::Error lowerCustomDebugInfo(Module& module) {
  return module.debugForm == DebugForm::RustGpu ? lowerDebugInfo(module, DebugForm::OpLine) : llvm::Error::success();
}

llvm::Error trimDump(Module& module) {
  if (!isDump(module))
    return llvm::Error::success();
  if (llvm::Error failure = removeDeadCode(module))
    return failure;
  removeUnusedTypeCapabilities(module);
  removeExtendedSets(module, isRustGpuImport);
  removeUnusedDebugOperands(module);
  return llvm::Error::success();
}

} // namespace weave::passes
