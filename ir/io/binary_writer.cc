#include "ir/io/binary_writer.h"

#include "ir/clone.h"
#include "ir/debug/emit.h"
#include "ir/debug/frames.h"
#include "ir/debug/prune.h"
#include "ir/debug/records.h"
#include "ir/debug/sources.h"
#include "ir/limits.h"
#include "ir/operands.h"

#include <llvm/ADT/STLExtras.h>

namespace weave::ir {
namespace {

/// Writes the instructions as they stand, and an OpLine wherever the location changes and no other marker says so.
class BinaryWriter {
public:
  BinaryWriter(const Module& module, const WriteOptions& options, Id handleFile)
      : module_(module), options_(options), frames_(module), handleFile_(handleFile),
        convertsColumns_(hasColumnsMarker(module)) {}

  llvm::Expected<std::vector<uint32_t>> write(Id bound) {
    if (bound > limits::kIdBound)
      return error("the output needs more ids than the limit of " + llvm::Twine(limits::kIdBound));
    findForwardReferrers(bound);
    words_ = {spv::MagicNumber, module_.version, module_.generator, bound, module_.schema};
    for (const InstList* section : module_.sections())
      for (const Inst& inst : *section)
        section == &module_.globals&& locatesDeclarations() ? writeLocated(inst, inst.loc) : writePlain(inst);
    for (const Function* function : module_.functions)
      writeFunction(*function);
    for (const Inst& inst : module_.trailer)
      locatesDeclarations() ? writeLocated(inst, inst.loc) : writePlain(inst);
    if (tooLong_)
      return error(*tooLong_, llvm::Twine(opName(tooLong_->op)) + " has more operands than SPIR-V can encode");
    return std::move(words_);
  }

private:
  /// Finds the sets whose instructions may name later ones: the NonSemantic ones, if the module has the extension.
  void findForwardReferrers(Id bound) {
    const auto permits = [](const Inst& inst) { return inst.string(0) == "SPV_KHR_relaxed_extended_instruction"; };
    if (llvm::none_of(module_.extensions, permits))
      return;
    written_.resize(bound);
    for (const Inst& import : module_.imports)
      if (isNonSemanticImport(import))
        forwardSets_.push_back(import.id);
  }

  /// The opcode to write. It also records that `inst` is defined.
  Op opcodeOf(const Inst& inst) {
    if (forwardSets_.empty())
      return inst.op;
    const bool refersForward =
        inst.is(Op::OpExtInst) && llvm::is_contained(forwardSets_, inst[0]) &&
        llvm::any_of(inst.operands(kFirstArgument), [&](Id id) { return id < written_.size() && !written_[id]; });
    written_[inst.id] = true;
    return refersForward ? kOpExtInstWithForwardRefs : inst.op;
  }

  void writeFunction(const Function& function) {
    function_ = function.id();
    for (const Inst& inst : function.header)
      writeLocated(inst, inst.loc);
    if (options_.form == DebugForm::DebugInfo100 && !function.blocks.empty())
      writeLine(Loc::None);
    for (const Block* block : function.blocks) {
      writeWords(Op::OpLabel, {block->id}, block->terminator().loc);
      options_.form == DebugForm::DebugInfo100 ? writeBesideDebugInfo(*block) : writeBlock(*block);
      current_ = {};
    }
    writeWords(Op::OpFunctionEnd, {}, Loc::None);
    current_ = {};
    function_ = 0;
  }

  void writeBlock(const Block& block) {
    const Inst* merge = block.merge();
    for (const Inst& inst : block) {
      // Nothing may stand between a merge instruction and its branch.
      if (merge && &inst == block.last())
        writePlain(inst);
      else if (hasOwnMarkers(inst))
        writeLocated(inst, Loc::None);
      else
        writeLocated(inst, &inst == merge && block.terminator().loc != Loc::None ? block.terminator().loc : inst.loc);
    }
  }

  /// No OpNoLine ends the line of the last phi, since spirv-opt would drop the DebugScope after it. The block's first
  /// DebugLine or DebugNoLine does that.
  void writeBesideDebugInfo(const Block& block) {
    bool hadLine = false;
    for (const Inst& inst : block) {
      if (inst.is(Op::OpPhi) || (inst.is(Op::OpVariable) && locatesDeclarations())) {
        // An OpNoLine goes when spirv-opt removes the instruction after it, so each has its own.
        if (hadLine && !current_[0] && !lineOf(inst.loc)[0])
          writeWords(Op::OpNoLine, {}, inst.loc);
        writeLine(inst.loc);
        hadLine |= current_[0] != 0;
      }
      writePlain(inst);
    }
  }

  /// Where spirv-opt puts an instruction without a line after one with an OpLine, it writes a DebugNoLine between them
  /// if the module has .100. That is invalid among globals and variables. We can read it back, and others cannot.
  bool locatesDeclarations() const { return options_.form != DebugForm::DebugInfo100 || options_.handles; }

  bool hasOwnMarkers(const Inst& inst) const {
    if (options_.form == DebugForm::OpLine || inst.is(Op::OpPhi))
      return false;
    return options_.form == DebugForm::RustGpu || !inst.is(Op::OpVariable);
  }

  /// The operands of the OpLine for `loc`, or zeros for none.
  std::array<uint32_t, 3> lineOf(Loc loc) {
    if (options_.handles && loc != Loc::None)
      return {handleFile_, handleLine(loc), 0};
    const Span& span = module_.locations[loc].span;
    if (span.file == FileId::None)
      return {};
    return {module_.locations[span.file].nameId, span.line,
            convertsColumns_ ? frames_.inBytes(span).column : span.column};
  }

  void writeLine(Loc loc) {
    const std::array<uint32_t, 3> line = lineOf(loc);
    if (std::exchange(current_, line) != line)
      line[0] ? writeWords(Op::OpLine, line, loc) : writeWords(Op::OpNoLine, {}, loc);
  }

  void writeLocated(const Inst& inst, Loc loc) {
    writeLine(loc);
    writePlain(inst);
  }

  void writePlain(const Inst& inst) {
    const size_t length = size_t{1} + (inst.type != 0) + (inst.id != 0) + inst.size();
    if (length > 0xffff)
      tooLong_ = &inst;
    words_.push_back(length << 16 | word(opcodeOf(inst)));
    for (const Id id : {inst.type, inst.id})
      if (id)
        words_.push_back(id);
    llvm::append_range(words_, inst.operands());
    if (options_.origins)
      options_.origins->push_back({error(inst, "").loc, inst.id, function_});
  }

  void writeWords(Op op, Words operands, Loc loc) {
    words_.push_back((operands.size() + 1) << 16 | word(op));
    llvm::append_range(words_, operands);
    if (options_.origins)
      options_.origins->push_back({loc, 0, function_});
  }

  const Module& module_;
  const WriteOptions& options_;
  Frames frames_;
  Id handleFile_;
  bool convertsColumns_;
  std::vector<uint32_t> words_;
  Id function_ = 0;
  /// The operands of the OpLine in force.
  std::array<uint32_t, 3> current_{};
  const Inst* tooLong_ = nullptr;
  llvm::SmallVector<Id, 2> forwardSets_;
  /// For each id, whether its definition has been written. Only kept if `forwardSets_` has any.
  std::vector<bool> written_;
};

bool isUnnamed(const Module& module, FileId file) {
  return file != FileId::None && !module.def(module.locations[file].nameId).is(Op::OpString);
}

/// Whether OpLines are all that the module lacks.
bool isReady(const Module& module, DebugForm form) {
  for (uint32_t file = 1; file < module.locations.fileCount(); ++file)
    if (isUnnamed(module, FileId{file}))
      return false;
  return form == DebugForm::OpLine && !findDebugInfoImport(module) && !findRustGpuImport(module);
}

/// Gives an OpString to each file that an OpLine could name. Says whether any instruction has a location.
bool nameFiles(Module& module) {
  StringPool string(module);
  bool located = false;
  forEachLocatedInst(module, [&](const Inst& inst) {
    located |= inst.loc != Loc::None;
    if (const FileId file = module.locations[inst.loc].span.file; isUnnamed(module, file))
      module.locations[file].nameId = string(module.locations[file].name);
  });
  return located;
}

/// Turns `module` into what is written, and returns the form that it then has.
DebugForm emitMarkers(Module& module, const WriteOptions& options) {
  const bool hasRecords = findDebugInfoImport(module) != nullptr;
  const bool hasCustomSet = findRustGpuImport(module) != nullptr;
  const bool located = nameFiles(module);
  if (options.form == DebugForm::RustGpu && hasCustomSet) {
    emitRustGpu(module);
    return DebugForm::RustGpu;
  }
  const bool wantsRecords = options.form == DebugForm::DebugInfo100 || options.form == DebugForm::DebugInfo200;
  const bool getsRecords = wantsRecords && (located || hasRecords) && module.locations.fileCount() > 1;
  if (hasCustomSet && !findAbort(module))
    removeExtendedSets(module, isRustGpuImport);
  if (getsRecords)
    emitDebugInfo(module, options.form, options.handles);
  else if (hasRecords)
    prepareOpLine(module);
  if ((hasCustomSet && !hasRecords) || (hasRecords && !getsRecords))
    removeUnusedDebugOperands(module);
  return getsRecords ? options.form : DebugForm::OpLine;
}

/// Moves the ids from `firstNew` on into the gaps, in module order, and returns the bound. Markers thereby get the
/// numbers that they had when they were lifted, and a second trip changes no byte. `Module::def` is stale afterwards.
Id fillIdGaps(Module& module, Id firstNew, Id& handleFile) {
  std::vector<Inst*> insts;
  for (const InstList* section : module.sections())
    for (Inst& inst : *section)
      insts.push_back(&inst);
  module.forEachBodyInst([&](Inst& inst) { insts.push_back(&inst); });

  std::vector<Id> numbers(module.bound() - firstNew);
  Id next = 1;
  for (const Inst* inst : insts) {
    if (inst->id < firstNew)
      continue;
    while (next < firstNew && !module.def(next).isErased())
      ++next;
    numbers[inst->id - firstNew] = next++;
  }
  const auto renumber = [&](Id id) { return id >= firstNew && id < module.bound() ? numbers[id - firstNew] : id; };
  for (Inst* inst : insts) {
    remapIds(module, *inst, renumber);
    inst->id = renumber(inst->id);
  }
  for (uint32_t file = 1; file < module.locations.fileCount(); ++file)
    module.locations[FileId{file}].nameId = renumber(module.locations[FileId{file}].nameId);
  handleFile = renumber(handleFile);
  return std::max(next, firstNew);
}

} // namespace

llvm::Expected<std::vector<uint32_t>> writeBinary(const Module& module) {
  return writeBinary(module, {.form = module.debugForm});
}

llvm::Expected<std::vector<uint32_t>> writeBinary(const Module& module, const WriteOptions& options) {
  if (isReady(module, options.form))
    return BinaryWriter(module, options, 0).write(module.bound());
  Module copy;
  cloneModule(module, copy);
  WriteOptions actual = options;
  actual.form = emitMarkers(copy, options);
  Id handleFile = options.handles ? StringPool(copy)(kHandleFile) : 0;
  const Id bound = fillIdGaps(copy, module.bound(), handleFile);
  return BinaryWriter(copy, actual, handleFile).write(bound);
}

} // namespace weave::ir
