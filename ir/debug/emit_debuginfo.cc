#include "ir/debug/convert_records.h"
#include "ir/debug/emit.h"
#include "ir/debug/prune.h"
#include "ir/debug/scope_records.h"
#include "ir/debug/sources.h"

#include <llvm/ADT/STLExtras.h>

#include <array>
#include <map>

namespace weave::ir {
namespace {

/// Every block opens a scope first, since consumers ignore a line outside one and crash on a variable outside one.
///
/// spirv-opt's inliner reads the line of a call from the first marker before it, and writes the id 0 if that is an
/// OpNoLine or a DebugNoLine. So a call that has no line keeps the one in force.
class MarkerEmitter {
public:
  MarkerEmitter(RecordBuilder& records, const ScopeRecords& scopes, DebugForm form, bool handles)
      : records_(records), module_(records.module), locations_(module_.locations), scopes_(scopes), frames_(module_),
        form_(form), handles_(handles) {}

  void run() {
    if (handles_)
      handleSource_ = records_.add(DebugOp::Source, {records_.string(kHandleFile)});
    for (const Function* function : module_.functions) {
      function_ = function;
      calls_.clear();
      for (const Block* block : function->blocks)
        markBlock(*block);
    }
    // After the constants, where they will also be when this output is read and written again.
    for (Inst* call : allCalls_)
      module_.globals.append(*call);
  }

private:
  void markBlock(const Block& block) {
    scope_ = {};
    span_ = {};
    Inst* inst = block.firstOrdinary();
    prologueSpan_ = inst->previous() ? spanOf(inst->previous()->loc) : Span{};
    if (&block == &function_->entry())
      openFunction(*inst);
    // Nothing may stand between a merge instruction and its branch.
    Inst& end = block.merge() ? *block.merge() : block.terminator();
    for (; inst != &end; inst = inst->next())
      moveTo(inst->loc, *inst);
    moveTo(block.terminator().loc != Loc::None ? block.terminator().loc : end.loc, end);
  }

  /// The validation layers take the last line marker earlier in the function, so one must come first.
  void openFunction(Inst& before) {
    setScope(scopes_.definedBy(*function_), 0, before);
    // The OpLine of the OpFunction has no end, so one given here would not come back when this output is read.
    const Span& declared = locations_[function_->def().loc].span;
    Span first = {declared.file, declared.line, declared.column};
    function_->forEachInst([&](const Inst& inst) {
      if (first.line == 0)
        first = locations_[inst.loc].span;
    });
    setSpan(handles_ ? spanOf(function_->def().loc) : first, before);
    insert(DebugOp::FunctionDefinition, {scopes_.definedBy(*function_), function_->id()}, before);
  }

  void moveTo(Loc loc, Inst& before) {
    setScope(scopes_.scope(loc, *function_), inlinedAt(locations_[loc].inlinedAt), before);
    if (const Span span = spanOf(loc); span.line != 0 || !before.is(Op::OpFunctionCall))
      setSpan(span, before);
    else if (prologueSpan_.line != 0)
      setSpan(prologueSpan_, before);
  }

  Span spanOf(Loc loc) const { return handles_ ? Span{.line = handleLine(loc)} : locations_[loc].span; }

  void setScope(Id scope, Id call, Inst& before) {
    const std::array<Id, 2> arguments = {scope, call};
    if (std::exchange(scope_, arguments) != arguments)
      insert(DebugOp::Scope, Words(arguments).take_front(call ? 2 : 1), before);
  }

  void setSpan(Span span, Inst& before) {
    span = span.line ? frames_.inBytes(span) : Span{};
    if (std::pair(span.endLine, span.endColumn) < std::pair(span.line, span.column))
      span = {span.file, span.line, span.column, span.line, span.column};
    const bool endsOpLine = std::exchange(prologueSpan_, {}).line != 0;
    if (std::exchange(span_, span) == span && !endsOpLine)
      return;
    if (span.line == 0)
      return insert(DebugOp::NoLine, {}, before);
    insert(DebugOp::Line,
           {handles_ ? handleSource_ : scopes_.source(span.file), records_.number(span.line),
            records_.number(span.endLine), records_.number(span.column), records_.number(span.endColumn)},
           before);
  }

  /// The DebugInlinedAt of `call`, or 0 for none.
  Id inlinedAt(Loc call) {
    llvm::SmallVector<Loc, 8> missing;
    for (; call != Loc::None && !calls_.contains(call); call = locations_[call].inlinedAt)
      missing.push_back(call);
    Id outer = call == Loc::None ? 0 : calls_[call];
    for (const Loc site : llvm::reverse(missing)) {
      const Span span = frames_.inBytes(locations_[site].span);
      llvm::SmallVector<Id, 4> arguments = {records_.number(handles_ ? handleLine(site) : span.line)};
      if (form_ == DebugForm::DebugInfo200)
        arguments.push_back(records_.number(span.column));
      arguments.push_back(scopes_.scopeOfCall(site, *function_));
      if (outer)
        arguments.push_back(outer);
      outer = calls_[site] = allCalls_.emplace_back(&records_.create(word(DebugOp::InlinedAt), arguments))->id;
    }
    return outer;
  }

  void insert(DebugOp op, Words arguments, Inst& before) {
    before.list()->insert(&before, records_.create(word(op), arguments, before.loc));
  }

  RecordBuilder& records_;
  Module& module_;
  const Locations& locations_;
  const ScopeRecords& scopes_;
  Frames frames_;
  DebugForm form_;
  bool handles_;
  Id handleSource_ = 0;

  const Function* function_ = nullptr;
  /// Per function, since the outermost scope of a call is the function that holds it.
  std::map<Loc, Id> calls_;
  std::vector<Inst*> allCalls_;
  /// What is in force.
  std::array<Id, 2> scope_{};
  Span span_;
  /// The span of the OpLine on the block's last phi or variable, until a DebugLine or a DebugNoLine has ended it.
  Span prologueSpan_;
};

/// RenderDoc lists the files of OpSources and then those of DebugSources, but looks a line up in that list by the
/// number of its DebugSource alone. So no OpSource may be left, unless one holds a text that no DebugSource can. Then
/// the OpSources repeat all the DebugSources, in their order.
void alignOpSources(Module& module) {
  std::vector<FileId> files;
  bool lacksText = false;
  for (const Inst& inst : module.globals) {
    if (debugOp(module, inst) != DebugOp::Source)
      continue;
    files.push_back(fileNamedBy(module, argument(inst, 0)));
    lacksText |= argumentCount(inst) < 2 && !module.locations[files.back()].text.empty();
  }
  std::array<uint32_t, 2> languageAndVersion{};
  for (Inst& inst : module.sources) {
    if (inst.is(Op::OpSource) && languageAndVersion[0] == 0)
      languageAndVersion = {inst[0], inst[1]};
    if (inst.is(Op::OpSource) || inst.is(Op::OpSourceContinued))
      module.erase(inst);
  }
  for (const FileId id : files) {
    const SourceFile& file = module.locations[id];
    if (!lacksText || !file.nameId)
      continue;
    Inst& source = module.create(Op::OpSource, 0, {languageAndVersion[0], languageAndVersion[1], file.nameId});
    module.sources.append(source);
    if (!file.text.empty())
      addOpSourceText(module, source, file.text);
  }
}

/// New records are made for .100 and converted afterwards, so beside records of .200 they need a set of their own.
Id setForNewRecords(Module& module) {
  const Inst* import = findDebugInfoImport(module);
  return import && formOfImport(*import) == DebugForm::DebugInfo100
             ? import->id
             : importNonSemantic(module, importName(DebugForm::DebugInfo100));
}

/// Leaves one import of DebugInfo, once all records have one layout.
Id mergeSets(Module& module) {
  const Id set = findDebugInfoImport(module)->id;
  forEachCodeInst(module, [&](Inst& inst) {
    if (module.isDebugRecord(inst))
      inst.set(0, set);
  });
  for (Inst& import : module.imports)
    if (isDebugInfoImport(import) && import.id != set)
      module.erase(import);
  return set;
}

} // namespace

void emitDebugInfo(Module& module, DebugForm form, bool handles) {
  pruneRecords(module);
  // A later version of .100 keeps its name unless `--lower-debuginfo` has changed it.
  const Inst* import = findDebugInfoImport(module);
  const bool converts = form == DebugForm::DebugInfo200 || (import && formOfImport(*import) == DebugForm::DebugInfo200);
  // Converting can drop a record, so the input's are converted before any is relied on.
  if (converts)
    convertRecords(module, form);
  RecordBuilder records(module, setForNewRecords(module));
  const ScopeRecords scopes(records, handles);
  if (converts)
    convertRecords(module, form);
  RecordBuilder markers(module, mergeSets(module));
  MarkerEmitter(markers, scopes, form, handles).run();
  if (form == DebugForm::DebugInfo100 && !handles)
    alignOpSources(module);
}

} // namespace weave::ir
