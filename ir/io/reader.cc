#include "ir/io/reader.h"

#include "ir/debug/records.h"
#include "ir/debug/sources.h"
#include "ir/extension_ops.h"
#include "ir/io/raw_words.h"
#include "ir/limits.h"

#include <llvm/ADT/DenseMap.h>
#include <llvm/ADT/STLExtras.h>

namespace weave::ir {
namespace {

class Reader {
public:
  Reader(Module& module, std::span<uint32_t> words) : module_(module), words_(words) {}

  llvm::Error read() {
    if (llvm::Error failure = readHeader())
      return failure;
    for (at_ = kHeaderWords; at_ < words_.size(); at_ += words_[at_] >> 16)
      if (const char* problem = readInstruction())
        return describeProblem(problem);
    finishSourceText();
    if (function_)
      return error("the module is truncated: it ends inside a function");
    if (module_.memoryModel.empty())
      return error("the module is truncated or incomplete: it has no OpMemoryModel");
    if (!module_.entryPoints.empty() && module_.functions.empty())
      return error("the module is truncated or incomplete: it has an entry point but no function");
    return llvm::Error::success();
  }

private:
  llvm::Error readHeader() {
    if (words_.size() < kHeaderWords)
      return error("the module is truncated: it ends inside the SPIR-V header");
    if (words_[0] != spv::MagicNumber)
      return error("the input is not SPIR-V: its magic number is wrong");
    if (words_[3] > limits::kIdBound)
      return error("the module's id bound of " + llvm::Twine(words_[3]) + " is past the limit of " +
                   llvm::Twine(limits::kIdBound));
    module_.version = words_[1];
    module_.generator = words_[2];
    module_.reserveIds(words_[3]);
    module_.schema = words_[4];
    return llvm::Error::success();
  }

  llvm::Error describeProblem(const char* problem) const {
    const uint32_t opcode = words_[at_] & 0xffff;
    const Op op = static_cast<Op>(opcode);
    const std::string name = shapeOf(op).known ? std::string(opName(op)) : "opcode " + std::to_string(opcode);
    const bool truncated = (words_[at_] >> 16) > words_.size() - at_;
    Diagnostic diagnostic = error(llvm::Twine(truncated ? "the module is truncated: " : "the module is malformed: ") +
                                  name + " at byte " + llvm::Twine(at_ * 4) + " " + problem);
    diagnostic.loc = loc_;
    return std::move(diagnostic).operator llvm::Error();
  }

  /// What is wrong with the instruction, or null.
  const char* readInstruction() {
    const size_t length = words_[at_] >> 16;
    const Op written = static_cast<Op>(words_[at_] & 0xffff);
    const Op op = written == kOpExtInstWithForwardRefs ? Op::OpExtInst : written;
    const OperandLayout shape = shapeOf(op);
    const size_t head = size_t{1} + shape.hasType + shape.hasResult;
    if (length > words_.size() - at_)
      return "runs past the end of the file";
    if (!shape.known)
      return "is not an instruction that this build knows";
    if (length < head + shape.minOperands)
      return "has too few operands";
    if (shape.maxOperands != OperandLayout::kUnbounded && length > head + shape.maxOperands)
      return "has too many operands";

    const Id type = shape.hasType ? words_[at_ + 1] : 0;
    const Id id = shape.hasResult ? words_[at_ + head - 1] : 0;
    if (shape.hasType && type == 0)
      return "has 0 as its result type";
    if (shape.hasResult && (id == 0 || id >= module_.bound()))
      return "defines an id outside the module's bound";
    if (shape.hasResult && !module_.def(id).isErased())
      return "defines an id a second time";
    const std::span<uint32_t> operands = words_.subspan(at_ + head, length - head);

    switch (op) {
    case Op::OpNop: return nullptr;
    case Op::OpLine: return readLine(operands);
    case Op::OpNoLine: loc_ = Loc::None; return nullptr;
    case Op::OpLabel: return openBlock(id);
    case Op::OpFunctionEnd: return closeFunction();
    default: break;
    }
    Inst& inst = module_.createInPlace(op, type, id, operands, loc_);
    if (!block_)
      return function_ ? addBetweenBlocks(inst) : addOutsideFunction(inst);
    block_->append(inst);
    if (isBetween(op, Op::OpBranch, Op::OpUnreachable) || (op > Op::OpNoLine && isTerminator(op))) {
      block_ = nullptr;
      loc_ = Loc::None;
    }
    return nullptr;
  }

  const char* readLine(std::span<const uint32_t> operands) {
    const FileId file = fileOf(operands[0]);
    if (file == FileId::None)
      return "names a file that is not an OpString";
    loc_ = module_.locations.intern({.span = {file, operands[1], operands[2]}});
    return nullptr;
  }

  FileId fileOf(Id string) {
    if (!module_.def(string).is(Op::OpString))
      return FileId::None;
    FileId& file = files_[string];
    if (file == FileId::None)
      file = fileNamedBy(module_, string);
    return file;
  }

  /// The first text of each file counts. It is copied only if it comes in several pieces.
  void readSourceText(const Inst& inst) {
    if (inst.is(Op::OpSourceContinued)) {
      continuation_ += inst.string(0);
      return;
    }
    finishSourceText();
    const FileId file = fileOf(inst[2]);
    if (file == FileId::None || !module_.locations[file].text.empty())
      return;
    module_.locations[file].text = inst.string(3);
    continued_ = file;
  }

  void finishSourceText() {
    if (continued_ != FileId::None && !continuation_.empty())
      module_.locations.setText(continued_, std::string(module_.locations[continued_].text) + continuation_);
    continued_ = FileId::None;
    continuation_.clear();
  }

  const char* openBlock(Id id) {
    if (!function_)
      return "is outside a function";
    if (block_)
      return "follows a block that has no terminator";
    block_ = &module_.createBlock(*function_, id);
    block_->index = function_->blocks.size();
    function_->blocks.push_back(block_);
    return nullptr;
  }

  const char* closeFunction() {
    if (!function_)
      return "is outside a function";
    if (block_)
      return "follows a block that has no terminator";
    function_ = nullptr;
    loc_ = Loc::None;
    return nullptr;
  }

  /// DebugInfo's forerunners have the same numbers for these.
  bool isLocalDebugInstruction(const Inst& inst) const {
    constexpr DebugOp kLocal[] = {
        DebugOp::Scope, DebugOp::NoScope,           DebugOp::Line, DebugOp::NoLine, DebugOp::Declare,
        DebugOp::Value, DebugOp::FunctionDefinition};
    const Inst& set = module_.def(inst[0]);
    return inst.is(Op::OpExtInst) && set.is(Op::OpExtInstImport) &&
           (isDebugInfoImport(set) || isOpenClDebugImport(set)) && llvm::is_contained(kLocal, inst.as<DebugOp>(1));
  }

  /// spirv-opt and DXC leave debug instructions between blocks, where they cover nothing.
  const char* addBetweenBlocks(Inst& inst) {
    if (isLocalDebugInstruction(inst)) {
      module_.erase(inst);
      return nullptr;
    }
    if (!inst.is(Op::OpFunctionParameter) || !function_->blocks.empty())
      return "is in a function but outside any block";
    function_->header.append(inst);
    return nullptr;
  }

  const char* addOutsideFunction(Inst& inst) {
    switch (inst.op) {
    case Op::OpFunction: function_ = &module_.createFunction(inst); break;
    case Op::OpCapability: module_.capabilities.append(inst); break;
    case Op::OpExtension: module_.extensions.append(inst); break;
    case Op::OpExtInstImport: module_.addImport(inst); break;
    case Op::OpMemoryModel:
    case Op::OpSamplerImageAddressingModeNV: module_.memoryModel.append(inst); break;
    case Op::OpEntryPoint: module_.entryPoints.append(inst); break;
    case Op::OpExecutionMode:
    case Op::OpExecutionModeId: module_.executionModes.append(inst); break;
    case Op::OpSource:
    case Op::OpSourceContinued: readSourceText(inst); [[fallthrough]];
    case Op::OpString:
    case Op::OpSourceExtension: module_.sources.append(inst); break;
    case Op::OpModuleProcessed: module_.processes.append(inst); break;
    case Op::OpName:
    case Op::OpMemberName:
    case Op::OpDecorate:
    case Op::OpDecorateId:
    case Op::OpDecorateString:
    case Op::OpMemberDecorate:
    case Op::OpMemberDecorateString: module_.attach(inst); break;
    case Op::OpDecorationGroup:
    case Op::OpGroupDecorate:
    case Op::OpGroupMemberDecorate: module_.annotations.append(inst); break;
    default:
      if (inst.is(kOpMemberDecorateId))
        module_.attach(inst);
      else
        (inst.is(Op::OpExtInst) && !module_.functions.empty() ? module_.trailer : module_.globals).append(inst);
    }
    return nullptr;
  }

  Module& module_;
  std::span<uint32_t> words_;
  size_t at_ = 0;
  Function* function_ = nullptr;
  Block* block_ = nullptr;
  Loc loc_ = Loc::None;
  llvm::SmallDenseMap<Id, FileId> files_;
  /// The file that an OpSourceContinued would add to.
  FileId continued_ = FileId::None;
  std::string continuation_;
};

} // namespace

llvm::Error readBinary(std::vector<uint32_t> words, Module& module) {
  return Reader(module, module.keepWords(std::move(words))).read();
}

} // namespace weave::ir
