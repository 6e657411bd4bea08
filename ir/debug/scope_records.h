#pragma once

#include "ir/debug/frames.h"
#include "ir/debug/records.h"

namespace weave::ir {

/// The records that markers refer to: sources, a compilation unit, functions and blocks. Those that the module has are
/// used, and the others are made in the layout of .100.
class ScopeRecords {
public:
  /// With `brief`, only what holds scopes together is made: no text, entry points or variables.
  ScopeRecords(RecordBuilder& records, bool brief);

  /// The DebugSource of a file that a location lies in.
  Id source(FileId file) const { return sources_[word(file)]; }
  /// The DebugFunction that `function` defines.
  Id definedBy(const Function& function) const { return definitions_.lookup(function.id()); }
  /// The DebugFunction or DebugLexicalBlock of code at `loc` in `function`.
  Id scope(Loc loc, const Function& function) const;
  /// The scope record for the call site `call`. DebugInlinedAt has no file, so this scope is one in the call's file.
  Id scopeOfCall(Loc call, const Function& function) const;

private:
  void collectUses();
  void adoptRecords();
  void addSources();
  bool textCoversLocations(FileId file, llvm::ArrayRef<Span> spans);
  void addUnit();
  FileId mainFile() const;
  void addScopes(const Function& function);
  void addScope(ScopeId scope);
  Id addFunction(std::string_view name, Span declaration);
  void addEntryPoints();

  RecordBuilder& records_;
  Module& module_;
  const Locations& locations_;
  Frames frames_;
  bool brief_;

  /// For each function, each location in it once, call sites included.
  llvm::DenseMap<Id, std::vector<Loc>> used_;
  /// For each file, the spans in it.
  std::vector<std::vector<Span>> spans_;
  /// For each scope, the earliest code seen in it, which stands in for a missing declaration.
  std::vector<Span> starts_;

  FileId mainFile_ = FileId::None;
  Id unit_ = 0;
  Id functionType_ = 0;
  std::vector<Id> sources_;
  std::vector<Id> scopes_;
  llvm::DenseMap<Id, Id> definitions_;
  /// The file of each DebugFunction and DebugLexicalBlock.
  llvm::DenseMap<Id, FileId> files_;
  /// For a scope and another file than its own, a block in that file.
  llvm::DenseMap<std::pair<Id, uint32_t>, Id> blocks_;
};

} // namespace weave::ir
