#include "ir/debug/records.h"
#include "passes/debug/legalize_rust_gpu.h"
#include "passes/debug/lower_abort.h"
#include "passes/debug/lower_debuginfo.h"
#include "passes/debug/meet_vulkan_rules.h"
#include "passes/debug/strip_debug.h"
#include "pipeline/pass_table.h"

#include <llvm/ADT/STLExtras.h>

namespace weave::pipeline {
namespace {

llvm::Error lowerDebugInfo(const Invocation& call) {
  return passes::lowerDebugInfo(call.module, call.argument == "100"   ? ir::DebugForm::DebugInfo100
                                             : call.argument == "200" ? ir::DebugForm::DebugInfo200
                                                                      : ir::DebugForm::OpLine);
}

llvm::Error lowerAbort(const Invocation& call) {
  return passes::lowerAbort(call.module, call.argument == "unreachable"    ? passes::AbortStrategy::Unreachable
                                         : call.argument == "debug-printf" ? passes::AbortStrategy::DebugPrintf
                                                                           : passes::AbortStrategy::Return);
}

bool isDump(const Survey& survey) { return ir::findRustGpuImport(survey.module) != nullptr; }

bool importsDispensableSet(const Survey& survey) {
  return llvm::any_of(survey.module.imports, ir::isDispensableImport);
}

} // namespace

std::vector<PassInfo> debugRows() {
  return {
      {.name = "lower-debuginfo",
       .promised = true,
       .values = "opline|100|200",
       .valueRequired = true,
       .help = "write locations as OpLine, or as NonSemantic.Shader.DebugInfo.100 or .200",
       .run = lowerDebugInfo,
       .touchesOnlyDebugInfo = true},
      {.name = "lower-abort",
       .promised = true,
       .values = "return|unreachable|debug-printf",
       .help = "lower rust-gpu's Abort, by default to a return from the entry point",
       .run = lowerAbort,
       .stage = Stage::Debug,
       .needed = isDump},
      {.name = "legalize-rust-gpu",
       .promised = true,
       .help = "make valid Vulkan SPIR-V of a shipped rust-gpu module or a post-inline dump",
       .run = plain<passes::legalizeRustGpu>},
      {.name = "strip-debug",
       .promised = true,
       .help = "remove locations, source text, names and debug records",
       .run = plain<passes::stripDebug>,
       .touchesOnlyDebugInfo = true},
      {.name = "strip-nonsemantic",
       .promised = true,
       .help = "remove NonSemantic instructions and the locations that they gave",
       .run = plain<passes::stripNonSemantic>,
       .touchesOnlyDebugInfo = true},
      {.name = "meet-vulkan-rules",
       .help = "repair memory semantics, missing decorations and capabilities, and entry-point interfaces",
       .run = plain<passes::meetVulkanRules>},
      {.name = "remove-nonsemantic-instructions",
       .help = "remove debug records and DebugPrintf, and keep the locations",
       .run = plain<passes::removeNonSemanticInstructions>,
       .stage = Stage::Debug,
       .needed = importsDispensableSet},
  };
}

} // namespace weave::pipeline
