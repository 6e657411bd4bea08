#include "ir/debug/lift.h"
#include "ir/debug/records.h"
#include "ir/debug/sources.h"

#include <llvm/ADT/DenseMap.h>
#include <llvm/ADT/StringRef.h>

namespace weave::ir {
namespace {

class RustGpuLifter {
public:
  explicit RustGpuLifter(Module& module) : module_(module), locations_(module.locations) {}

  llvm::Expected<bool> run() {
    for (const Function* function : module_.functions)
      for (Block* block : function->blocks)
        if (llvm::Error failure = liftBlock(*block))
          return failure;
    for (Inst& inst : module_.annotations)
      if (const std::optional<std::string_view> text = rustGpuDecoration(inst, 'L'))
        liftSrcLoc(inst, *text);
    return found_;
  }

private:
  /// Every block starts with no location and no frames.
  llvm::Error liftBlock(Block& block) {
    Location current;
    Loc loc = Loc::None;
    bool stale = false;
    bool popped = false;
    for (Inst& inst : block) {
      const RustOp op = rustOp(module_, inst);
      if (op != RustOp::None && op != RustOp::Abort) {
        if (const char* problem = apply(op, inst, current))
          return error(inst, llvm::Twine("the module is malformed: rust-gpu's ") + problem);
        stale = found_ = true;
        popped = op == RustOp::PopFrame;
        module_.erase(inst);
        continue;
      }
      if (std::exchange(stale, false))
        loc = locations_.intern(current);
      // The inliner closes its frames before each terminator, which does not make the branch part of the outermost
      // call.
      if (popped && current.inlinedAt == Loc::None && (&inst == block.last() || isMerge(inst.op)))
        continue;
      popped = false;
      if (loc != Loc::None)
        inst.loc = loc;
    }
    return llvm::Error::success();
  }

  /// What is wrong with the marker, or null.
  const char* apply(RustOp op, const Inst& inst, Location& current) {
    switch (op) {
    case RustOp::SetLocation: {
      const auto number = [&](uint32_t index) { return numberArgument(module_, inst, index); };
      const FileId file = fileOf(argument(inst, 0));
      if (file == FileId::None || !number(1) || !number(2) || !number(3) || !number(4))
        return "SetDebugSrcLoc needs a string and four constants";
      current.span = {file, *number(1), *number(3), *number(2), *number(4)};
      return nullptr;
    }
    case RustOp::ClearLocation: current.span = {}; return nullptr;
    case RustOp::PushFrame: {
      const ScopeId callee = functionOf(argument(inst, 0));
      if (callee == ScopeId::None)
        return "PushInlinedCallFrame needs a string";
      // A call of which nothing is known still needs a handle.
      current.discriminator = current == Location{};
      current = {.scope = callee, .inlinedAt = locations_.intern(current)};
      return nullptr;
    }
    case RustOp::PopFrame:
      if (current.inlinedAt == Loc::None)
        return "PopInlinedCallFrame has no frame to close";
      current = locations_[current.inlinedAt];
      current.discriminator = 0;
      return nullptr;
    default: return "instruction set has no instruction with this number in any version that is known";
    }
  }

  FileId fileOf(Id string) {
    if (!module_.def(string).is(Op::OpString))
      return FileId::None;
    FileId& file = files_[string];
    if (file == FileId::None) {
      file = fileNamedBy(module_, string);
      locations_[file].columns = ColumnUnit::Cells;
    }
    return file;
  }

  ScopeId functionOf(Id string) {
    const Inst& name = module_.def(string);
    if (!name.is(Op::OpString))
      return ScopeId::None;
    ScopeId& scope = functions_[string];
    if (scope == ScopeId::None)
      scope = locations_.internFunction(name.string(0));
    return scope;
  }

  /// `text` is FILE:LINE:COLUMN-LINE:COLUMN. The file may hold either separator, so it is read from the right.
  void liftSrcLoc(Inst& decoration, llvm::StringRef text) {
    Span span;
    for (const auto& [separator, number] :
         {std::pair{':', &span.endColumn}, {'-', &span.endLine}, {':', &span.column}, {':', &span.line}}) {
      const auto [rest, digits] = text.rsplit(separator);
      if (digits.getAsInteger(10, *number))
        return;
      text = rest;
    }
    span.file = locations_.internFile(text);
    locations_[span.file].columns = ColumnUnit::Cells;
    if (Inst& target = module_.def(decoration[0]); !target.isErased()) {
      Location location = locations_[target.loc];
      location.span = span;
      target.loc = locations_.intern(location);
    }
    module_.erase(decoration);
    found_ = true;
  }

  Module& module_;
  Locations& locations_;
  llvm::DenseMap<Id, FileId> files_;
  llvm::DenseMap<Id, ScopeId> functions_;
  bool found_ = false;
};

} // namespace

std::optional<std::string_view> rustGpuDecoration(const Inst& decoration, char kind) {
  if (!decoration.is(Op::OpDecorateString) || decoration.as<spv::Decoration>(1) != spv::Decoration::UserTypeGOOGLE)
    return std::nullopt;
  const std::string_view text = decoration.string(2);
  return text.starts_with(kind) ? std::optional(text.substr(1)) : std::nullopt;
}

llvm::Expected<bool> liftRustGpu(Module& module) { return RustGpuLifter(module).run(); }

} // namespace weave::ir
