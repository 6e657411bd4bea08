#include "passes/debug/legalize_rust_gpu.h"

#include "ir/debug/prune.h"
#include "ir/debug/records.h"
#include "ir/tidy.h"
#include "passes/cleanup/remove_dead_code.h"
#include "passes/control/structurize.h"
#include "passes/debug/lower_abort.h"
#include "passes/debug/lower_debuginfo.h"
#include "passes/debug/meet_vulkan_rules.h"
#include "passes/memory/strip_stale_layouts.h"
#include "passes/pointers/flatten_pointer_structs.h"

namespace weave::passes {
namespace {

using namespace ir;

llvm::Error lowerCustomSet(Module& module) {
  if (llvm::Error failure = lowerAbort(module, AbortStrategy::Return))
    return failure;
  return module.debugForm == DebugForm::RustGpu ? lowerDebugInfo(module, DebugForm::OpLine) : llvm::Error::success();
}

llvm::Error mergeTypes(Module& module) {
  mergeDuplicateTypes(module);
  return llvm::Error::success();
}

/// A shipped module keeps what it does not use, since its host may bind it.
llvm::Error trimDump(Module& module) {
  if (!findRustGpuImport(module))
    return llvm::Error::success();
  if (llvm::Error failure = removeDeadCode(module))
    return failure;
  removeUnusedTypeCapabilities(module);
  removeExtendedSets(module, isRustGpuImport);
  removeUnusedDebugOperands(module);
  return llvm::Error::success();
}

} // namespace

llvm::Error legalizeRustGpu(Module& module) {
  for (const auto step : {
           // Aborts become returns before the structurizer places the exits.
           lowerCustomSet,
           structurize,
           mergeTypes,
           flattenPointerStructs,
           trimDump,
           stripStaleLayouts,
           // Last, since any step before may add a variable or a type.
           meetVulkanRules,
       }) {
    if (llvm::Error failure = step(module))
      return failure;
    tidy(module);
  }
  return llvm::Error::success();
}

} // namespace weave::passes
