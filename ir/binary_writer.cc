#include "ir/binary_writer.h"

namespace weave::ir {
namespace {

class BinaryWriter {
public:
  explicit BinaryWriter(const Module& module) : module_(module) {}

  llvm::Expected<std::vector<uint32_t>> write() {
    words_ = {spv::MagicNumber, module_.version, module_.generator, module_.bound(), module_.schema};
    for (const InstList* section : module_.sections())
      for (const Inst& inst : *section)
        section == &module_.globals ? writeLocated(inst) : writePlain(inst);
    for (const Function* function : module_.functions)
      writeFunction(*function);
    for (const Inst& inst : module_.trailer)
      writePlain(inst);
    if (tooLong_)
      return error(*tooLong_, llvm::Twine(opName(tooLong_->op)) + " has more operands than SPIR-V can encode");
    return std::move(words_);
  }

private:
  void writeFunction(const Function& function) {
    for (const Inst& inst : function.header)
      writeLocated(inst);
    for (const Block* block : function.blocks) {
      writeWords(Op::OpLabel, {block->id});
      // Nothing may stand between a merge instruction and its branch.
      for (const Inst& inst : *block)
        &inst == block->last() && block->merge() ? writePlain(inst) : writeLocated(inst);
      current_ = {};
    }
    writeWords(Op::OpFunctionEnd, {});
  }

  void writeLocated(const Inst& inst) {
    const Span& span = module_.locations[inst.loc].span;
    const Id file = module_.locations[span.file].nameId;
    const std::array<uint32_t, 3> line = {file, file ? span.line : 0, file ? span.column : 0};
    if (std::exchange(current_, line) != line)
      file ? writeWords(Op::OpLine, line) : writeWords(Op::OpNoLine, {});
    writePlain(inst);
  }

  void writePlain(const Inst& inst) {
    const size_t length = size_t{1} + (inst.type != 0) + (inst.id != 0) + inst.size();
    if (length > 0xffff)
      tooLong_ = &inst;
    words_.push_back(length << 16 | word(inst.op));
    for (const Id id : {inst.type, inst.id})
      if (id)
        words_.push_back(id);
    llvm::append_range(words_, inst.operands());
  }

  void writeWords(Op op, Words operands) {
    words_.push_back((operands.size() + 1) << 16 | word(op));
    llvm::append_range(words_, operands);
  }

  const Module& module_;
  std::vector<uint32_t> words_;
  /// The operands of the OpLine in force.
  std::array<uint32_t, 3> current_{};
  const Inst* tooLong_ = nullptr;
};

} // namespace

llvm::Expected<std::vector<uint32_t>> writeBinary(Module& module) { return BinaryWriter(module).write(); }

} // namespace weave::ir
