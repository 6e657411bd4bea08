#include "ir/debug/emit.h"
#include "ir/debug/frames.h"

#include <llvm/ADT/STLExtras.h>
#include <llvm/ADT/SmallVector.h>

#include <algorithm>

namespace weave::ir {
namespace {

class RustGpuEmitter {
public:
  RustGpuEmitter(Module& module, Id set) : module_(module), locations_(module.locations), records_(module, set) {}

  void run() {
    for (Inst& inst : module_.globals)
      decorate(inst);
    for (const Function* function : module_.functions) {
      decorate(function->def());
      for (const Block* block : function->blocks)
        markBlock(*block);
    }
  }

private:
  struct OpenFrame {
    Loc call;
    ScopeId callee;

    bool operator==(const OpenFrame&) const = default;
  };

  /// A span without an end came from an OpLine, and is left to the writer.
  void decorate(Inst& inst) {
    const Span& span = locations_[inst.loc].span;
    if (!inst.id || span.endLine == 0)
      return;
    std::vector<uint32_t> words = {inst.id, word(spv::Decoration::UserTypeGOOGLE)};
    appendString(words, ("L" + locations_[span.file].name + ":" + llvm::Twine(span.line) + ":" +
                         llvm::Twine(span.column) + "-" + llvm::Twine(span.endLine) + ":" + llvm::Twine(span.endColumn))
                            .str());
    module_.attach(module_.create(Op::OpDecorateString, 0, words));
    inst.loc = Loc::None;
  }

  /// As in rust-gpu's own output, every frame is closed before the terminator.
  void markBlock(const Block& block) {
    span_ = {};
    Loc current = Loc::None;
    Inst& end = block.merge() ? *block.merge() : block.terminator();
    for (Inst* inst = block.first(); inst != &end; inst = inst->next())
      if (!inst->is(Op::OpPhi) && std::exchange(current, inst->loc) != inst->loc)
        moveTo(inst->loc, *inst);

    const bool framed = !open_.empty();
    closeFrames(0, end);
    const Location& location = locations_[block.terminator().loc];
    if (location.inlinedAt == Loc::None && location.span.file != FileId::None) {
      // A terminator directly after the last Pop counts as having no location.
      if (framed)
        span_ = {};
      setSpan(location.span, end);
    } else if (!framed) {
      setSpan({}, end);
    }
  }

  void moveTo(Loc loc, Inst& before) {
    llvm::SmallVector<OpenFrame, 8> frames;
    for (const Location* at = &locations_[loc]; at->inlinedAt != Loc::None; at = &locations_[at->inlinedAt])
      frames.push_back({at->inlinedAt, enclosingFunction(locations_, at->scope)});
    std::ranges::reverse(frames);
    closeFrames(std::ranges::mismatch(open_, frames).in1 - open_.begin(), before);
    for (const OpenFrame& frame : llvm::drop_begin(frames, open_.size())) {
      setSpan(locations_[frame.call].span, before);
      insert(RustOp::PushFrame, {records_.string(locations_[frame.callee].name)}, before);
      span_ = {};
    }
    open_ = frames;
    setSpan(locations_[loc].span, before);
  }

  void closeFrames(size_t kept, Inst& before) {
    while (open_.size() > kept) {
      insert(RustOp::PopFrame, {}, before);
      span_ = locations_[open_.pop_back_val().call].span;
    }
  }

  void setSpan(const Span& span, Inst& before) {
    if (std::exchange(span_, span) == span)
      return;
    if (span.file == FileId::None)
      return insert(RustOp::ClearLocation, {}, before);
    insert(RustOp::SetLocation,
           {records_.string(locations_[span.file].name), records_.number(span.line),
            records_.number(span.endLine ? span.endLine : span.line), records_.number(span.column),
            records_.number(span.endLine ? span.endColumn : span.column)},
           before);
  }

  void insert(RustOp op, Words arguments, Inst& before) {
    before.list()->insert(&before, records_.create(word(op), arguments));
  }

  Module& module_;
  const Locations& locations_;
  RecordBuilder records_;
  /// What is in force. Frames are outermost first.
  Span span_;
  llvm::SmallVector<OpenFrame, 8> open_;
};

} // namespace

void emitRustGpu(Module& module) { RustGpuEmitter(module, findRustGpuImport(module)->id).run(); }

} // namespace weave::ir
