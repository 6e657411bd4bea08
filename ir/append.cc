#include "ir/append.h"

#include "ir/operands.h"

#include <llvm/ADT/DenseMap.h>
#include <llvm/ADT/STLExtras.h>

#include <algorithm>

namespace weave::ir {
namespace {

class Appender {
public:
  Appender(const Module& module, Module& into) : module_(module), into_(into), result_{into.bound() - 1} {}

  Appended run() {
    into_.version = std::max(into_.version, module_.version);
    into_.reserveIds(result_.offset + module_.bound());
    addPreamble();
    addFiles();
    addLocations();
    for (const auto section : {&Module::entryPoints, &Module::executionModes, &Module::sources, &Module::processes,
                               &Module::globals, &Module::trailer})
      for (const Inst& inst : module_.*section)
        (into_.*section).append(copy(inst));
    for (const Function* function : module_.functions)
      addFunction(*function);
    for (const InstList* section : {&module_.names, &module_.annotations})
      for (const Inst& inst : *section)
        into_.attach(copy(inst));
    into_.forgetInterned();
    return std::move(result_);
  }

private:
  Id mapped(Id id) const {
    const auto import = imports_.find(id);
    return import != imports_.end() ? import->second : id ? id + result_.offset : 0;
  }

  Span mapped(Span span) const {
    span.file = result_.files[word(span.file)];
    return span;
  }

  ScopeId mapped(ScopeId scope) const { return scope == ScopeId::None ? scope : ScopeId{word(scope) + scopeOffset_}; }

  void addPreamble() {
    for (const Inst& inst : module_.capabilities)
      into_.addCapability(inst.as<spv::Capability>(0));
    for (const Inst& inst : module_.extensions)
      into_.addExtension(inst.string(0));
    for (const Inst& inst : module_.imports)
      imports_[inst.id] = into_.import(inst.string(0));
    // Of the addressing and the memory models for shaders, those with the larger numbers allow more.
    for (const Inst& inst : module_.memoryModel) {
      if (Inst* model = into_.memoryModel.first())
        into_.setOperands(*model, {std::max((*model)[0], inst[0]), std::max((*model)[1], inst[1])});
      else
        into_.memoryModel.append(copy(inst));
    }
  }

  /// Two crates may each have a `src/lib.rs`, so a name alone does not make two files one.
  void addFiles() {
    Locations& locations = into_.locations;
    result_.files.push_back(FileId::None);
    for (uint32_t index = 1; index < module_.locations.fileCount(); ++index) {
      const SourceFile& file = module_.locations[FileId{index}];
      const size_t known = locations.fileCount();
      FileId id = locations.internFile(file.name);
      if (word(id) < known && (locations[id].text != file.text || locations[id].columns != file.columns)) {
        id = locations.internFile(file.name + '\0');
        locations.renameFile(id, file.name);
      }
      if (word(id) >= known) {
        locations.setText(id, std::string(file.text));
        locations[id].columns = file.columns;
        locations[id].nameId = mapped(file.nameId);
      }
      result_.files.push_back(id);
    }
  }

  void addLocations() {
    const Locations& own = module_.locations;
    scopeOffset_ = into_.locations.scopeCount() - 1;
    for (uint32_t index = 1; index < own.scopeCount(); ++index) {
      const Scope& scope = own[ScopeId{index}];
      into_.locations.addScope(
          {scope.kind, scope.name, mapped(scope.parent), mapped(scope.declaration), mapped(scope.record)});
    }
    // A call is interned before the code that was inlined into it.
    locs_.resize(own.locationCount());
    for (uint32_t index = 1; index < own.locationCount(); ++index) {
      const Location& location = own[Loc{index}];
      locs_[index] = into_.locations.intern(
          {mapped(location.span), mapped(location.scope), locs_[word(location.inlinedAt)], location.discriminator});
    }
  }

  Inst& copy(const Inst& inst) {
    Inst& added =
        into_.createWithId(inst.op, mapped(inst.type), mapped(inst.id), inst.operands(), locs_[word(inst.loc)]);
    forEachIdIndex(module_, inst, [&](uint32_t index) { added.set(index, mapped(inst[index])); });
    return added;
  }

  void addFunction(const Function& original) {
    Function& function = into_.createFunction(copy(original.def()));
    for (const Inst& parameter : original.parameters())
      function.header.append(copy(parameter));
    for (const Block* from : original.blocks) {
      Block& block = *function.blocks.emplace_back(&into_.createBlock(function, mapped(from->id)));
      for (const Inst& inst : *from)
        block.append(copy(inst));
    }
  }

  const Module& module_;
  Module& into_;
  Appended result_;
  llvm::SmallDenseMap<Id, Id> imports_;
  uint32_t scopeOffset_ = 0;
  std::vector<Loc> locs_{Loc::None};
};

} // namespace

Appended appendModule(const Module& module, Module& into) { return Appender(module, into).run(); }

} // namespace weave::ir
