#include "ir/debug/convert_records.h"

#include "ir/analysis/uses.h"
#include "ir/constants.h"
#include "ir/debug/prune.h"
#include "ir/debug/records.h"
#include "ir/normalize.h"

#include <llvm/ADT/SmallVector.h>

namespace weave::ir {
namespace {

class Converter {
public:
  Converter(Module& module, Id set) : module_(module), records_(module, set), replacements_(module), set_(set) {}

  void run(DebugForm from, DebugForm to) {
    std::vector<Inst*> records;
    for (Inst& inst : module_.globals) {
      if (module_.isDebugRecord(inst) && inst[0] == set_)
        records.push_back(&inst);
      if (debugOp(module_, inst) == DebugOp::EntryPoint && stringArgument(module_, inst, 2))
        producer_ = argument(inst, 2);
    }
    // Users come first, so that each still finds what it names in the old layout.
    for (Inst* record : llvm::reverse(records)) {
      if (from == DebugForm::DebugInfo200)
        from200(*record);
      else
        fromLaterVersion(*record);
      if (to == DebugForm::DebugInfo200 && !record->isErased())
        to200(*record);
    }
    replacements_.apply();
  }

private:
  static void truncate(Inst& record, uint32_t arguments) {
    if (argumentCount(record) > arguments)
      record.removeOperands(kFirstArgument + arguments, argumentCount(record) - arguments);
  }

  void setArguments(Inst& record, Words arguments) {
    truncate(record, 0);
    module_.addOperands(record, arguments);
  }

  void setNumber(Inst& record, uint32_t index, uint32_t value) {
    record.set(kFirstArgument + index, records_.number(value));
  }

  /// .101 and its successors only add to .100.
  void fromLaterVersion(Inst& record) {
    const auto op = record.as<DebugOp>(1);
    if (op == DebugOp::TypeBasic || op == DebugOp::EntryPoint)
      truncate(record, 4);
    else if (op > DebugOp::TypeMatrix)
      module_.erase(record);
  }

  void to200(Inst& record) {
    switch (record.as<DebugOp>(1)) {
    case DebugOp::CompilationUnit:
      if (numberArgument(module_, record, 3) == kLanguageRust)
        setNumber(record, 3, kLanguageRust200);
      truncate(record, 4);
      module_.addOperands(record, {producer_ ? producer_ : records_.string("")});
      break;
    case DebugOp::Source:
      if (argumentCount(record) == 2)
        setArguments(record, {argument(record, 0), records_.none(), records_.none(), argument(record, 1)});
      break;
    case DebugOp::LexicalBlock:
      if (argumentCount(record) == 5)
        module_.addOperands(record, {boolConstant(module_, false)});
      break;
    case DebugOp::TypeArray:
      for (uint32_t index = kFirstArgument + 1; index < record.size(); ++index)
        record.set(index, records_.add(DebugOp::TypeSubrange, {records_.number(0), records_.none(), record[index]}));
      break;
    default: break;
    }
  }

  void from200(Inst& record) {
    constexpr uint32_t kFirstOwnLanguage = 200;
    constexpr uint32_t kEncodingComplex = 8;
    constexpr uint32_t kFirstOwnOperation = 10;
    switch (record.as<DebugOp>(1)) {
    case DebugOp::CompilationUnit:
      if (const auto language = numberArgument(module_, record, 3); language >= kFirstOwnLanguage)
        setNumber(record, 3, language == kLanguageRust200 ? kLanguageRust : 0);
      truncate(record, 4);
      break;
    case DebugOp::Source:
      if (stringArgument(module_, record, 3))
        setArguments(record, {argument(record, 0), argument(record, 3)});
      else if (argumentCount(record) > 2)
        truncate(record, 1);
      break;
    case DebugOp::LexicalBlock: truncate(record, 5); break;
    case DebugOp::Function:
      truncate(record, debugOp(module_, module_.def(argument(record, 9))) == DebugOp::InfoNone ? 9 : 10);
      break;
    case DebugOp::TypeBasic:
      if (numberArgument(module_, record, 2) == kEncodingComplex)
        setNumber(record, 2, 0);
      break;
    case DebugOp::TypeArray:
      for (uint32_t index = kFirstArgument + 1; index < record.size(); ++index)
        if (const Inst& range = module_.def(record[index]); debugOp(module_, range) == DebugOp::TypeSubrange)
          record.set(index, records_.number(numberArgument(module_, range, 2).value_or(0)));
      break;
    case DebugOp::TypeArrayDynamic:
      record.set(1, word(DebugOp::TypeArray));
      setArguments(record, {argument(record, 0), records_.number(0)});
      break;
    case DebugOp::Operation:
      if (numberArgument(module_, record, 0) >= kFirstOwnOperation)
        module_.erase(record);
      break;
    case DebugOp::Module:
      if (module_.isDebugRecord(module_.def(argument(record, 3))))
        replacements_.replace(record, argument(record, 3));
      else
        module_.erase(record);
      break;
    default: fromLaterVersion(record);
    }
  }

  Module& module_;
  RecordBuilder records_;
  Replacements replacements_;
  Id set_;
  Id producer_ = 0;
};

} // namespace

void convertRecords(Module& module, DebugForm form) {
  std::vector<uint32_t> name;
  appendString(name, importName(form));
  bool changed = false;
  for (Inst& import : module.imports) {
    if (!isDebugInfoImport(import) || import.string(0) == importName(form))
      continue;
    Converter(module, import.id).run(formOfImport(import), form);
    module.setOperands(import, name);
    changed = true;
  }
  if (changed) {
    pruneRecords(module);
    normalize(module);
  }
}

} // namespace weave::ir
