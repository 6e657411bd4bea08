#include "ir/debug/lift.h"
#include "ir/debug/records.h"
#include "ir/debug/sources.h"

#include <llvm/ADT/DenseMap.h>

namespace weave::ir {
namespace {

/// Records may refer only to earlier ones. A reference that does not is read as no reference, so scopes and calls
/// cannot form a cycle.
class DebugInfoLifter {
public:
  explicit DebugInfoLifter(Module& module) : module_(module), locations_(module.locations), handles_(module.bound()) {}

  llvm::Error run() {
    for (Inst& inst : module_.globals)
      readRecord(inst);
    finishText();
    for (const Function* function : module_.functions)
      if (llvm::Error failure = liftFunction(*function))
        return failure;
    return llvm::Error::success();
  }

private:
  /// What a record became. One of them is set.
  struct Handle {
    FileId file = FileId::None;
    ScopeId scope = ScopeId::None;
    Loc call = Loc::None;
  };

  Handle handle(const Inst& inst, uint32_t index) const {
    const Id id = argument(inst, index);
    return id < handles_.size() ? handles_[id] : Handle{};
  }
  uint32_t number(const Inst& inst, uint32_t index) const { return numberArgument(module_, inst, index).value_or(0); }
  std::string_view text(const Inst& inst, uint32_t index) const {
    return stringArgument(module_, inst, index).value_or("");
  }
  /// The span that the three arguments from `first` on give: a source, a line and a column.
  Span place(const Inst& inst, uint32_t first) const {
    return {handle(inst, first).file, number(inst, first + 1), number(inst, first + 2)};
  }

  void readRecord(Inst& inst) {
    const auto addScope = [&](Scope::Kind kind, std::string_view name, ScopeId parent, Span declaration) {
      handles_[inst.id].scope = locations_.addScope({kind, std::string(name), parent, declaration, inst.id});
    };
    switch (debugOp(module_, inst)) {
    case DebugOp::Source: readSource(inst); break;
    case DebugOp::SourceContinued: continuation_ += text(inst, 0); break;
    case DebugOp::Function: addScope(Scope::Kind::Function, text(inst, 0), ScopeId::None, place(inst, 2)); break;
    case DebugOp::LexicalBlock: addScope(Scope::Kind::Block, {}, handle(inst, 3).scope, place(inst, 0)); break;
    case DebugOp::LexicalBlockDiscriminator:
      addScope(Scope::Kind::Block, {}, handle(inst, 2).scope, {handle(inst, 0).file});
      break;
    case DebugOp::InlinedAt: readInlinedAt(inst); [[fallthrough]];
    case DebugOp::Line:
    case DebugOp::NoLine:
    case DebugOp::Scope:
    case DebugOp::NoScope:
    case DebugOp::FunctionDefinition: module_.erase(inst); break;
    default: break;
    }
  }

  void readSource(const Inst& inst) {
    finishText();
    const FileId file = handles_[inst.id].file = fileNamedBy(module_, argument(inst, 0));
    if (file == FileId::None)
      return;
    locations_[file].columns = ColumnUnit::Bytes;
    // .200 may have a checksum's kind and value before the text.
    const std::string_view embedded = text(inst, argumentCount(inst) > 2 ? 3 : 1);
    if (!embedded.empty() && locations_[file].text.empty()) {
      locations_[file].text = embedded;
      continued_ = file;
    }
  }

  void finishText() {
    if (continued_ != FileId::None && !continuation_.empty())
      locations_.setText(continued_, std::string(locations_[continued_].text) + continuation_);
    continued_ = FileId::None;
    continuation_.clear();
  }

  void readInlinedAt(const Inst& inst) {
    // Only .200 has a column, and some producers use its name with the layout of .100.
    const std::optional<uint32_t> column = numberArgument(module_, inst, 1);
    const uint32_t scope = column ? 2 : 1;
    Location call{.scope = handle(inst, scope).scope, .inlinedAt = handle(inst, scope + 1).call};
    if (const FileId file = locations_[call.scope].declaration.file; file != FileId::None && number(inst, 0) != 0)
      call.span = {file, number(inst, 0), column.value_or(0)};
    const Loc first = locations_.intern(call);
    call.discriminator = alike_[word(first)]++ + (first == Loc::None);
    handles_[inst.id].call = locations_.intern(call);
  }

  llvm::Error liftFunction(const Function& function) {
    Location own = locations_[function.def().loc];
    function.forEachInst([&](const Inst& inst) {
      if (debugOp(module_, inst) == DebugOp::FunctionDefinition && argument(inst, 1) == function.id())
        own.scope = handle(inst, 0).scope;
    });
    function.def().loc = locations_.intern(own);
    for (const Block* block : function.blocks)
      if (llvm::Error failure = liftBlock(*block, own.scope))
        return failure;
    return llvm::Error::success();
  }

  /// Lines and scopes lapse at the end of a block.
  llvm::Error liftBlock(const Block& block, ScopeId own) {
    Location current;
    // The OpLine that was in force at the last DebugLine or DebugNoLine, which ends it.
    Loc ended = Loc::None;
    for (Inst& inst : block) {
      const DebugOp op = debugOp(module_, inst);
      if (op == DebugOp::Line || op == DebugOp::NoLine)
        ended = inst.loc;
      else if (inst.loc == ended)
        inst.loc = Loc::None;
      switch (op) {
      case DebugOp::Line:
        current.span = {handle(inst, 0).file, number(inst, 1), number(inst, 3), number(inst, 2), number(inst, 4)};
        if (current.span.file == FileId::None)
          return error(inst, "the module is malformed: DebugLine names a source that is not a DebugSource");
        break;
      case DebugOp::NoLine: current.span = {}; break;
      case DebugOp::Scope: current = {current.span, handle(inst, 0).scope, handle(inst, 1).call}; break;
      case DebugOp::NoScope: current = {current.span}; break;
      case DebugOp::FunctionDefinition:
      case DebugOp::InlinedAt: break;
      default: locate(inst, current, own);
      }
      readRecord(inst);
    }
    return llvm::Error::success();
  }

  /// Gives `inst` its location. Without a DebugLine, it keeps the span of an OpLine. A location that only names `own`,
  /// the scope of the function around it, says nothing and is left out.
  void locate(Inst& inst, Location location, ScopeId own) {
    if (location.span.file == FileId::None)
      location.span = locations_[inst.loc].span;
    if (location != Location{} && location != Location{.scope = own})
      inst.loc = locations_.intern(location);
  }

  Module& module_;
  Locations& locations_;
  std::vector<Handle> handles_;
  /// How many calls have been read that look like each location.
  llvm::DenseMap<uint32_t, uint32_t> alike_;
  FileId continued_ = FileId::None;
  std::string continuation_;
};

} // namespace

llvm::Error liftDebugInfo(Module& module) { return DebugInfoLifter(module).run(); }

} // namespace weave::ir
