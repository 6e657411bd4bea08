#include "ir/debug/sources.h"

#include <llvm/ADT/STLExtras.h>

namespace weave::ir {

bool hasColumnsMarker(const Module& module) {
  return llvm::any_of(module.sources, [](const Inst& inst) {
    return inst.is(Op::OpSourceExtension) && inst.string(0) == kColumnsMarker;
  });
}

void addColumnsMarker(Module& module) {
  bool hasRust = false;
  for (uint32_t file = 1; file < module.locations.fileCount(); ++file)
    hasRust |= isRustFile(module.locations[FileId{file}]);
  if (!hasRust || hasColumnsMarker(module))
    return;
  std::vector<uint32_t> words;
  appendString(words, kColumnsMarker);
  module.sources.insert(module.sources.first(), module.create(Op::OpSourceExtension, 0, words));
}

bool isRustFile(const SourceFile& file) { return file.columns == ColumnUnit::Cells || file.name.ends_with(".rs"); }

FileId fileNamedBy(Module& module, Id string) {
  const Inst& name = module.def(string);
  if (!name.is(Op::OpString))
    return FileId::None;
  const FileId file = module.locations.internFile(name.string(0));
  if (module.locations[file].nameId == 0)
    module.locations[file].nameId = string;
  return file;
}

std::vector<std::string_view> splitSourceText(std::string_view text) {
  // OpSource has four words before its text, and the text ends in a zero.
  constexpr size_t kLongest = (0xffff - 4) * 4 - 1;
  std::vector<std::string_view> pieces;
  while (text.size() > kLongest) {
    size_t size = text.rfind('\n', kLongest - 1) + 1;
    if (size == 0) {
      size = kLongest;
      for (int back = 0; back < 3 && (text[size] & 0xc0) == 0x80; ++back)
        --size;
    }
    pieces.push_back(text.substr(0, size));
    text.remove_prefix(size);
  }
  pieces.push_back(text);
  return pieces;
}

void addOpSourceText(Module& module, Inst& source, std::string_view text) {
  Inst* next = source.next();
  for (const std::string_view piece : splitSourceText(text)) {
    std::vector<uint32_t> words;
    appendString(words, piece);
    if (piece.data() == text.data())
      module.addOperands(source, words);
    else
      module.sources.insert(next, module.create(Op::OpSourceContinued, 0, words));
  }
}

void removeOpSourceText(Module& module, llvm::function_ref<bool(std::string_view)> matches) {
  constexpr uint32_t kText = 3;
  bool removing = false;
  for (Inst& inst : module.sources) {
    if (inst.is(Op::OpSource)) {
      removing = inst.size() > kText && matches(module.def(inst[2]).string(0));
      if (removing)
        inst.removeOperands(kText, inst.size() - kText);
    } else if (removing && inst.is(Op::OpSourceContinued)) {
      module.erase(inst);
    }
  }
}

} // namespace weave::ir
