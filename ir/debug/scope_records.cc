#include "ir/debug/scope_records.h"

#include "ir/analysis/entry_points.h"
#include "ir/debug/emit.h"
#include "ir/debug/sources.h"
#include "ir/types.h"

#include <llvm/ADT/DenseSet.h>
#include <llvm/ADT/STLExtras.h>
#include <llvm/ADT/StringSet.h>

#include <algorithm>

namespace weave::ir {
namespace {

constexpr uint32_t kFlagPublic = 3;
constexpr uint32_t kFlagDefinition = 8;

/// Whether the path leads into cargo's or rustup's folders.
bool isDependency(std::string_view path) {
  const auto holds = [&](std::string_view part) { return path.find(part) != std::string_view::npos; };
  return holds(".cargo") || holds(".rustup") || path.starts_with("/rustc/");
}

/// rust-gpu loses its OpSourceContinued, and leaves an OpSource that is full to the last character.
bool looksCutShort(std::string_view text) {
  constexpr size_t kFull = 262'123;
  return text.size() <= kFull && text.size() + 3 >= kFull && !text.ends_with('\n');
}

} // namespace

ScopeRecords::ScopeRecords(RecordBuilder& records, bool brief)
    : records_(records), module_(records.module), locations_(module_.locations), frames_(module_), brief_(brief),
      starts_(locations_.scopeCount()), scopes_(locations_.scopeCount()) {
  adoptRecords();
  const bool hadUnit = unit_ != 0;
  collectUses();
  addSources();
  if (!hadUnit)
    addUnit();
  for (const Function* function : module_.functions)
    if (!function->blocks.empty())
      addScopes(*function);
  if (!hadUnit && !brief_) {
    addEntryPoints();
    describeGlobals(records_, unit_, source(mainFile_));
  }
}

Id ScopeRecords::scope(Loc loc, const Function& function) const {
  const Id record = scopes_[word(locations_[loc].scope)];
  return record ? record : definedBy(function);
}

Id ScopeRecords::scopeOfCall(Loc call, const Function& function) const {
  const Id record = scope(call, function);
  const Id block = blocks_.lookup({record, word(locations_[call].span.file)});
  return block ? block : record;
}

void ScopeRecords::adoptRecords() {
  for (const Inst& inst : module_.globals) {
    if (const DebugOp op = debugOp(module_, inst); op == DebugOp::CompilationUnit && !unit_) {
      unit_ = inst.id;
    } else if (op == DebugOp::Source) {
      const uint32_t file = word(fileNamedBy(module_, argument(inst, 0)));
      sources_.resize(locations_.fileCount());
      if (file && !sources_[file])
        sources_[file] = inst.id;
    }
  }
  for (uint32_t index = 1; index < scopes_.size(); ++index) {
    if (const Scope& scope = locations_[ScopeId{index}]; module_.isDebugRecord(module_.def(scope.record))) {
      scopes_[index] = scope.record;
      files_[scope.record] = scope.declaration.file;
    }
  }
}

void ScopeRecords::collectUses() {
  spans_.resize(locations_.fileCount());
  std::vector<Id> lastUser(locations_.locationCount());
  for (const Function* function : module_.functions) {
    std::vector<Loc>& used = used_[function->id()];
    const auto use = [&](const Inst& inst) {
      for (Loc loc = inst.loc; loc != Loc::None && lastUser[word(loc)] != function->id();
           loc = locations_[loc].inlinedAt) {
        const Location& location = locations_[loc];
        used.push_back(loc);
        if (std::exchange(lastUser[word(loc)], function->id()) || location.span.line == 0)
          continue;
        spans_[word(location.span.file)].push_back(location.span);
        Span& start = starts_[word(location.scope)];
        if (start.line == 0 || (start.file == location.span.file && location.span.line < start.line))
          start = location.span;
      }
    };
    use(function->def());
    function->forEachInst(use);
  }
}

/// The first file of the user's own that code lies in. Any module that gets here has some file.
FileId ScopeRecords::mainFile() const {
  FileId fallback = FileId::None;
  for (const Function* function : module_.functions) {
    for (const Loc loc : used_.find(function->id())->second) {
      const Location& location = locations_[loc];
      if (location.span.file == FileId::None)
        continue;
      if (location.inlinedAt == Loc::None && !isDependency(locations_[location.span.file].name))
        return location.span.file;
      if (fallback == FileId::None)
        fallback = location.span.file;
    }
  }
  return fallback != FileId::None ? fallback : FileId{1};
}

/// spirv-val refuses a line or a column that lies outside the text.
bool ScopeRecords::textCoversLocations(FileId file, llvm::ArrayRef<Span> spans) {
  const auto covers = [&](uint32_t line, uint32_t column) {
    const std::optional<std::string_view> text = frames_.lineText(file, line);
    return text && column <= text->size() + 1;
  };
  const std::string_view text = locations_[file].text;
  return !text.empty() && !looksCutShort(text) && llvm::all_of(spans, [&](const Span& given) {
    const Span span = frames_.inBytes(given);
    return covers(span.line, span.column) && (span.endLine == 0 || covers(span.endLine, span.endColumn));
  });
}

void ScopeRecords::addSources() {
  sources_.resize(locations_.fileCount());
  mainFile_ = mainFile();
  llvm::StringSet<> moved;
  const auto add = [&](FileId file) {
    if (sources_[word(file)])
      return;
    const Id name = records_.string(locations_[file].name);
    if (brief_ || !textCoversLocations(file, spans_[word(file)])) {
      sources_[word(file)] = records_.add(DebugOp::Source, {name});
      return;
    }
    const std::vector<std::string_view> pieces = splitSourceText(locations_[file].text);
    sources_[word(file)] = records_.add(DebugOp::Source, {name, records_.string(pieces.front())});
    for (const std::string_view piece : llvm::drop_begin(pieces))
      records_.add(DebugOp::SourceContinued, {records_.string(piece)});
    moved.insert(locations_[file].name);
  };
  // A debugger opens the first.
  add(mainFile_);
  for (uint32_t index = 1; index < sources_.size(); ++index)
    if (!spans_[index].empty() || (!brief_ && !locations_[FileId{index}].text.empty()))
      add(FileId{index});
  removeOpSourceText(module_, [&](std::string_view name) { return moved.contains(name); });
}

void ScopeRecords::addUnit() {
  constexpr uint32_t kVersion = 100;
  constexpr uint32_t kDwarfVersion = 5;
  uint32_t language = isRustFile(locations_[mainFile_]) ? kLanguageRust : 0;
  for (const Inst& inst : module_.sources)
    if (inst.is(Op::OpSource) && language == 0)
      language = inst[0];
  unit_ = records_.add(DebugOp::CompilationUnit, {records_.number(kVersion), records_.number(kDwarfVersion),
                                                  source(mainFile_), records_.number(language)});
}

void ScopeRecords::addScopes(const Function& function) {
  const std::vector<Loc>& used = used_[function.id()];
  for (const Loc loc : used)
    addScope(locations_[loc].scope);

  const Location& own = locations_[function.def().loc];
  Id definition = own.inlinedAt == Loc::None ? scopes_[word(enclosingFunction(locations_, own.scope))] : 0;
  if (!definition) {
    const auto first = std::ranges::find_if(
        used, [&](Loc loc) { return locations_[loc].inlinedAt == Loc::None && locations_[loc].span.line != 0; });
    definition =
        addFunction(frames_.functionName(function.id()), first == used.end() ? Span{} : locations_[*first].span);
  }
  definitions_[function.id()] = definition;

  if (brief_)
    return;
  for (const Loc loc : used) {
    const Loc call = locations_[loc].inlinedAt;
    const Span span = frames_.inBytes(locations_[call].span);
    const Id parent = scope(call, function);
    if (span.line == 0 || files_.lookup(parent) == span.file)
      continue;
    if (Id& block = blocks_[{parent, word(span.file)}]; !block)
      block = records_.add(DebugOp::LexicalBlock,
                           {source(span.file), records_.number(span.line), records_.number(span.column), parent});
  }
}

/// A block whose record is gone is merged into its function.
void ScopeRecords::addScope(ScopeId scope) {
  if (scope == ScopeId::None || scopes_[word(scope)])
    return;
  const ScopeId function = enclosingFunction(locations_, scope);
  if (function != ScopeId::None && !scopes_[word(function)])
    scopes_[word(function)] = addFunction(locations_[function].name, starts_[word(scope)]);
  scopes_[word(scope)] = scopes_[word(function)];
}

Id ScopeRecords::addFunction(std::string_view name, Span declaration) {
  declaration = declaration.line ? frames_.inBytes(declaration) : Span{mainFile_};
  if (!functionType_)
    functionType_ = records_.add(DebugOp::TypeFunction, {records_.number(kFlagPublic), voidType(module_)});
  const Id text = records_.string(name);
  const Id line = records_.number(declaration.line);
  const Id record = records_.add(DebugOp::Function, {text, functionType_, source(declaration.file), line,
                                                     records_.number(declaration.column), unit_, text,
                                                     records_.number(kFlagPublic | kFlagDefinition), line});
  files_[record] = declaration.file;
  return record;
}

void ScopeRecords::addEntryPoints() {
  llvm::SmallDenseSet<Id> done;
  for (Inst& inst : module_.entryPoints)
    if (const Id record = definitions_.lookup(EntryPoint{inst}.function()); record && done.insert(record).second)
      records_.add(DebugOp::EntryPoint, {record, unit_, records_.string("spirv-weave"), records_.string("")});
}

} // namespace weave::ir
