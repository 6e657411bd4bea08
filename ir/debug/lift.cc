#include "ir/debug/lift.h"

#include "ir/debug/line_directives.h"
#include "ir/debug/records.h"
#include "ir/debug/sources.h"

namespace weave::ir {
namespace {

/// rust-gpu does not sign its OpLines. They are told by pointing into a `.rs` file that is given no language.
void guessColumnUnits(Module& module) {
  if (module.locations.fileCount() == 1 || hasColumnsMarker(module))
    return;
  for (uint32_t index = 1; index < module.locations.fileCount(); ++index)
    if (SourceFile& file = module.locations[FileId{index}]; isRustFile(file))
      file.columns = ColumnUnit::Cells;
  for (const Inst& inst : module.sources)
    if (inst.is(Op::OpSource) && inst.as<spv::SourceLanguage>(0) != spv::SourceLanguage::Unknown)
      module.locations[fileNamedBy(module, inst[2])].columns = ColumnUnit::Bytes;
}

} // namespace

llvm::Error liftLocations(Module& module) {
  guessColumnUnits(module);
  if (findRustGpuImport(module)) {
    llvm::Expected<bool> found = liftRustGpu(module);
    if (!found)
      return found.takeError();
    if (*found)
      module.debugForm = DebugForm::RustGpu;
  }
  if (const Inst* import = findDebugInfoImport(module)) {
    module.debugForm = formOfImport(*import);
    if (llvm::Error failure = liftDebugInfo(module))
      return failure;
  }
  followLineDirectives(module.locations);
  return llvm::Error::success();
}

} // namespace weave::ir
