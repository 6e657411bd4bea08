#include "ir/debug/handles.h"

#include "ir/clone.h"
#include "ir/debug/emit.h"
#include "ir/debug/prune.h"
#include "ir/io/binary_writer.h"
#include "ir/io/load.h"
#include "ir/operands.h"

#include <llvm/ADT/DenseSet.h>
#include <llvm/ADT/STLExtras.h>

namespace weave::ir {
namespace {

bool needsHandles(const Module& module) {
  bool located = findDebugInfoImport(module) != nullptr;
  forEachLocatedInst(module, [&](const Inst& inst) { located |= inst.loc != Loc::None; });
  return located && module.locations.fileCount() > 1;
}

/// Moves the locations of a module that has come back into the table of the one that went out.
class Decoder {
public:
  Decoder(Module& returned, Locations& table, bool keepsRecords)
      : module_(returned), returned_(returned.locations), table_(table), handles_(table.locationCount()),
        keepsRecords_(keepsRecords) {}

  void run() {
    mapFiles();
    mapScopes();
    // A call is interned before the code that was inlined into it.
    for (uint32_t index = 1; index < returned_.locationCount(); ++index)
      decoded_.push_back(decode(returned_[Loc{index}]));
    forEachLocatedInst(module_, [&](Inst& inst) {
      if (inst.block() && returned_[inst.loc].span.line == 0)
        unlocated_.insert(&inst);
      inst.loc = table_.intern(decoded_[word(inst.loc)]);
    });
    for (const Function* function : module_.functions)
      locateNewInstructions(*function);
  }

private:
  void mapFiles() {
    for (uint32_t index = 1; index < returned_.fileCount(); ++index) {
      const SourceFile& file = returned_[FileId{index}];
      files_.push_back(file.name == kHandleFile ? FileId::None : table_.internFile(file.name));
      if (files_.back() != FileId::None)
        table_[files_.back()].nameId = file.nameId;
    }
  }

  void mapScopes() {
    for (uint32_t index = 1; index < returned_.scopeCount(); ++index) {
      Scope scope = returned_[ScopeId{index}];
      scope.parent = scopes_[word(scope.parent)];
      scope.declaration.file = files_[word(scope.declaration.file)];
      scopes_.push_back(keepsRecords_ ? table_.addScope(std::move(scope)) : table_.internFunction(scope.name));
    }
  }

  Location decode(const Location& encoded) {
    const uint32_t handle = encoded.span.line - handleLine(Loc::None);
    const Location old = handle < handles_ ? table_[Loc{handle}] : Location{};
    // Phis and variables cannot be given a scope.
    if (encoded.scope == ScopeId::None && encoded.inlinedAt == Loc::None && !keepsRecords_)
      return old;
    Location location{.span = old.span, .discriminator = encoded.discriminator + old.discriminator};
    if (keepsRecords_ || encoded.inlinedAt != Loc::None)
      location.scope = scopes_[word(encoded.scope)];
    if (encoded.inlinedAt != Loc::None) {
      Location call = decoded_[word(encoded.inlinedAt)];
      call.discriminator += call == Location{};
      location.inlinedAt = table_.intern(call);
    }
    return location;
  }

  void locateNewInstructions(const Function& function) {
    const auto pass = [&](const Inst& from, Inst& to) {
      if (from.block() && table_[from.loc].span.line != 0 && unlocated_.erase(&to))
        to.loc = from.loc;
    };
    for (const Block* block : llvm::reverse(function.blocks))
      for (const Inst* user = block->last(); user; user = user->previous())
        forEachId(module_, *user, [&](Id id) { pass(*user, module_.def(id)); });
    function.forEachInst([&](Inst& inst) {
      forEachId(module_, inst, [&](Id id) { pass(module_.def(id), inst); });
      if (inst.previous())
        pass(*inst.previous(), inst);
    });
  }

  Module& module_;
  const Locations& returned_;
  Locations& table_;
  /// How many there were when the module went out.
  size_t handles_;
  bool keepsRecords_;
  /// Each is indexed by the handles of `returned_`.
  std::vector<FileId> files_{FileId::None};
  std::vector<ScopeId> scopes_{ScopeId::None};
  std::vector<Location> decoded_{Location{}};
  llvm::DenseSet<Inst*> unlocated_;
};

/// Cuts the table's ties to the instructions and words of its module.
void detach(Locations& table) {
  for (uint32_t index = 1; index < table.fileCount(); ++index) {
    const FileId file{index};
    table[file].nameId = 0;
    table.setText(file, std::string(table[file].text));
  }
  for (uint32_t index = 1; index < table.scopeCount(); ++index)
    table[ScopeId{index}].record = 0;
}

} // namespace

llvm::Expected<std::vector<uint32_t>> writeWithHandles(const Module& module) {
  if (!needsHandles(module))
    return writeBinary(module, {.form = DebugForm::OpLine});
  return writeBinary(module, {.form = DebugForm::DebugInfo100, .handles = true});
}

llvm::Error reloadWithHandles(std::vector<uint32_t> words, Module& module) {
  Module returned;
  // The locations of these errors would mean nothing in the table of `module`.
  if (const auto failures = takeDiagnostics(load(std::move(words), returned)); !failures.empty())
    return error("spirv-opt's output cannot be read back").note(failures.front().message);

  const bool usedHandles = needsHandles(module);
  const bool keepsRecords = findDebugInfoImport(module) != nullptr;
  if (const Inst* import = findRustGpuImport(module))
    returned.import(import->string(0));
  returned.debugForm = module.debugForm;
  Locations table = std::move(module.locations);
  std::vector<Diagnostic> warnings = std::move(module.warnings);
  detach(table);
  Decoder(returned, table, keepsRecords).run();

  std::destroy_at(&module);
  std::construct_at(&module);
  cloneModule(returned, module);
  module.locations = std::move(table);
  module.warnings = std::move(warnings);
  if (!keepsRecords)
    removeRecords(module);
  for (Inst& inst : module.globals)
    if (debugOp(module, inst) == DebugOp::Source && stringArgument(module, inst, 0) == kHandleFile)
      module.erase(inst);
  if (usedHandles)
    removeUnusedDebugOperands(module);
  return llvm::Error::success();
}

} // namespace weave::ir
