#include "passes/debug/strip_debug.h"

#include "ir/debug/emit.h"
#include "ir/debug/prune.h"
#include "ir/debug/records.h"

#include <llvm/ADT/STLExtras.h>

namespace weave::passes {
namespace {

using namespace ir;

bool servesReflection(const Module& module, const Inst& inst) {
  const bool onMember = inst.is(Op::OpMemberDecorate) || inst.is(Op::OpMemberDecorateString);
  if (isBetween(inst.op, Op::OpDecorationGroup, Op::OpGroupMemberDecorate))
    return false;
  const auto decoration = inst.as<spv::Decoration>(onMember ? 2 : 1);
  // In a dump, UserTypeGOOGLE marks zombies.
  return decoration == spv::Decoration::UserSemantic || decoration == spv::Decoration::CounterBuffer ||
         (decoration == spv::Decoration::UserTypeGOOGLE && !findRustGpuImport(module));
}

} // namespace

llvm::Error stripDebug(Module& module) {
  if (module.debugForm == DebugForm::RustGpu)
    module.debugForm = DebugForm::OpLine;
  removeRecords(module);
  removeExtendedSets(module, isOpenClDebugImport);
  forEachLocatedInst(module, [](Inst& inst) { inst.loc = Loc::None; });
  for (uint32_t file = 1; file < module.locations.fileCount(); ++file)
    module.locations[FileId{file}].text = {};
  for (const InstList* list : {&module.sources, &module.names, &module.processes})
    for (Inst& inst : *list)
      if (!inst.is(Op::OpString))
        module.erase(inst);
  removeUnusedDebugOperands(module);
  return llvm::Error::success();
}

llvm::Error stripNonSemantic(Module& module) {
  if (findDebugInfoImport(module)) {
    // Only a span from OpLine has no end.
    forEachLocatedInst(module, [&](Inst& inst) {
      const Span span = module.locations[inst.loc].span;
      inst.loc = span.endLine == 0 ? module.locations.intern({.span = span}) : Loc::None;
    });
    module.debugForm = DebugForm::OpLine;
    removeRecords(module);
  }
  removeExtendedSets(module, isNonSemanticImport);
  removeUnusedDebugOperands(module);
  for (Inst& inst : module.annotations)
    if (servesReflection(module, inst))
      module.erase(inst);
  module.removeExtension("SPV_GOOGLE_hlsl_functionality1");
  module.removeExtension("SPV_GOOGLE_user_type");
  if (llvm::none_of(module.annotations, [](const Inst& inst) {
        return inst.is(Op::OpDecorateString) || inst.is(Op::OpMemberDecorateString);
      }))
    module.removeExtension("SPV_GOOGLE_decorate_string");
  return llvm::Error::success();
}

llvm::Error removeNonSemanticInstructions(Module& module) {
  const Inst* printf = nullptr;
  module.forEachBodyInst([&](const Inst& inst) {
    if (!printf && module.extSet(inst) == ExtSet::DebugPrintf)
      printf = &inst;
  });
  if (printf)
    module.warnings.push_back(warning(*printf, "WGSL cannot print, so every DebugPrintf is left out")
                                  .help("pass --log, which writes them to a buffer"));
  if (findDebugInfoImport(module)) {
    prepareOpLine(module);
    module.debugForm = DebugForm::OpLine;
  }
  removeExtendedSets(module, isDispensableImport);
  removeUnusedDebugOperands(module);
  return llvm::Error::success();
}

bool importsDispensableSet(const ir::Module& module) { return llvm::any_of(module.imports, ir::isDispensableImport); }

} // namespace weave::passes
