#include "ir/debug/emit.h"
#include "ir/debug/prune.h"
#include "ir/debug/sources.h"

namespace weave::ir {
namespace {

/// rust-gpu gives its files no language, and older tools refuse the number that Rust has since got.
uint32_t languageOfUnit(const Module& module) {
  for (const Inst& inst : module.globals)
    if (debugOp(module, inst) == DebugOp::CompilationUnit)
      if (const uint32_t language = numberArgument(module, inst, 3).value_or(0); language < kLanguageRust)
        return language;
  return word(spv::SourceLanguage::Unknown);
}

/// `opening` is the OpSource that already names the file, if any.
void addSource(Module& module, const SourceFile& file, uint32_t language, Inst* opening) {
  if (!opening) {
    opening = &module.create(Op::OpSource, 0, {language, 0, file.nameId});
    module.sources.append(*opening);
  }
  addOpSourceText(module, *opening, file.text);
}

} // namespace

void prepareOpLine(Module& module) {
  constexpr uint32_t kOperandsWithoutText = 3;
  std::vector<Inst*> sources(module.locations.fileCount());
  for (Inst& inst : module.sources) {
    if (!inst.is(Op::OpSource))
      continue;
    const uint32_t file = word(fileNamedBy(module, inst[2]));
    if (file < sources.size() && (!sources[file] || inst.size() > kOperandsWithoutText))
      sources[file] = &inst;
  }
  const uint32_t language = languageOfUnit(module);
  std::vector<bool> done(sources.size());
  for (const Inst& inst : module.globals) {
    if (debugOp(module, inst) != DebugOp::Source || argumentCount(inst) < 2)
      continue;
    const FileId file = fileNamedBy(module, argument(inst, 0));
    if (module.locations[file].text.empty() || done[word(file)])
      continue;
    done[word(file)] = true;
    if (Inst* source = sources[word(file)]; !source || source->size() == kOperandsWithoutText)
      addSource(module, module.locations[file], language, source);
  }
  removeRecords(module);
}

} // namespace weave::ir
