#include "ir/io/listing.h"

#include "ir/grammar_tables.h"
#include "ir/operands.h"
#include "ir/text_buffer.h"

#include <llvm/ADT/SmallVector.h>

#include <algorithm>
#include <array>
#include <bit>
#include <charconv>
#include <cmath>

namespace weave::ir {
namespace {

using grammar::Form;

/// What the lister needs of an opcode, without a search.
struct OpText {
  std::string_view name = "OpUnknown";
  std::span<const grammar::Operand> operands;
  /// The start of the name, in a block that is copied whole.
  std::array<char, 24> block{};
  /// How many of the operands are ids before any is not, and how many of `operands` those use up.
  uint32_t leadingIds = 0;
  uint32_t skipped = 0;

  OpText() = default;
  explicit OpText(Op op) {
    if (const grammar::Opcode* opcode = grammar::findOpcode(word(op))) {
      name = grammar::textOf(opcode->name);
      operands = grammar::operandsOf(opcode->operands);
    }
    name.copy(block.data(), block.size());
    for (; skipped < operands.size() && operands[skipped].form == Form::Id && leadingIds != UINT32_MAX; ++skipped)
      leadingIds = operands[skipped].repeats ? UINT32_MAX : leadingIds + 1;
  }
};

using CommonTexts = std::array<OpText, word(Op::OpNoLine)>;

const CommonTexts& commonTexts() {
  static const CommonTexts kTexts = [] {
    CommonTexts table;
    for (uint32_t value = 0; value < table.size(); ++value)
      table[value] = OpText(static_cast<Op>(value));
    return table;
  }();
  return kTexts;
}

bool mayHaveString(Op op) {
  return op <= Op::OpExtInstImport || op == Op::OpEntryPoint || op == Op::OpTypeOpaque ||
         isBetween(op, Op::OpDecorate, Op::OpMemberDecorate) || op >= Op::OpNoLine;
}

char* writeId(char* out, Id id) { return writeDecimal(TextBuffer::copy(out, " %"), id); }

class Lister {
public:
  Lister(Module& module, FileId file, bool withText) : module_(module), file_(file), withText_(withText) {}

  std::string list() {
    // Enough for most modules, so that neither is copied as it grows.
    out_ = text_.room(size_t{56} * module_.bound() + 2 * kLongestWord);
    module_.locations.reserve(module_.bound() + module_.bound() / 4);
    for (InstList* section : module_.sections())
      for (Inst& inst : *section)
        line(inst, inst.is(Op::OpVariable));
    for (Function* function : module_.functions) {
      for (Inst& inst : function->header)
        line(inst, true);
      for (Block* block : function->blocks) {
        line(module_.def(block->id), false);
        for (Inst& inst : *block)
          line(inst, true);
      }
      makeRoom(0);
      put("OpFunctionEnd\n");
      ++line_;
    }
    for (Inst& inst : module_.trailer)
      line(inst, false);
    text_.endAt(out_);
    return withText_ ? std::string(text_.view()) : std::string();
  }

private:
  static constexpr size_t kLongestName = 80;
  static constexpr size_t kLongestWord = 32 * kLongestName;

  /// Everything is written without a check, after one for the longest that a line of so many operands could be.
  void makeRoom(size_t words) {
    text_.endAt(out_);
    out_ = text_.room(kLongestWord + words * kLongestName);
  }

  [[gnu::always_inline]] void put(std::string_view text) { out_ = TextBuffer::copy(out_, text); }

  template <class... Arguments>
  void putNumber(Arguments... arguments) {
    out_ = std::to_chars(out_, out_ + 32, arguments...).ptr;
  }

  void putId(Id id) { out_ = writeId(out_, id); }

  void line(Inst& inst, bool locate) {
    if (locate)
      inst.loc = module_.locations.add({.span = {.file = file_, .line = line_, .column = 1}});
    // Only a string can make an instruction longer than a line.
    if (!withText_ && !mayHaveString(inst.op))
      ++line_;
    else if (word(inst.op) < common_.size())
      line(inst, common_[word(inst.op)]);
    else
      line(inst, OpText(inst.op));
  }

  void line(const Inst& inst, const OpText& op) {
    makeRoom(inst.size());
    // Most lines have nothing but ids. A local cursor stays in a register.
    char* out = out_;
    if (inst.id)
      out = TextBuffer::copy(writeDecimal(TextBuffer::copy(out, "%"), inst.id), " = ");
    std::ranges::copy(op.block, out);
    out = op.name.size() <= op.block.size() ? out + op.name.size() : TextBuffer::copy(out, op.name);
    if (inst.type)
      out = writeId(out, inst.type);
    const Words ids = inst.operands().take_front(op.leadingIds);
    for (const Id id : ids)
      out = writeId(out, id);
    out_ = out;
    if (ids.size() < inst.size()) {
      inst_ = &inst;
      at_ = ids.size();
      walk(op.operands.subspan(op.skipped));
      while (at_ < inst.size())
        step({.form = Form::Literal});
    }
    put("\n");
    ++line_;
  }

  void walk(std::span<const grammar::Operand> operands) {
    for (const grammar::Operand& operand : operands)
      for (bool more = true; more && at_ < inst_->size(); more = operand.repeats)
        step(operand);
  }

  void step(const grammar::Operand& operand) {
    const uint32_t value = (*inst_)[at_++];
    if (operand.form == Form::Id)
      return putId(value);
    if (operand.form == Form::IdLiteral) {
      putId(value);
      return step({.form = Form::Literal});
    }
    put(" ");
    switch (operand.form) {
    case Form::String: return putString(inst_->string(--at_));
    case Form::Number: return putLiteral(module_.def(inst_->type));
    case Form::Enum: return putEnumerants(operand.kind, value, false);
    case Form::Mask: return putEnumerants(operand.kind, value, value != 0);
    case Form::Case: putLiteral(module_.def(module_.typeOf((*inst_)[0]))); return putId((*inst_)[at_++]);
    case Form::Opcode: {
      const OpText inner(static_cast<Op>(value));
      put(inner.name.substr(2));
      return walk(value == word(Op::OpSpecConstantOp) ? std::span<const grammar::Operand>() : inner.operands);
    }
    default:
      if (inst_->is(Op::OpExtInst) && at_ == 2 && module_.extSet(*inst_) == ExtSet::Glsl)
        return putEnumerants(grammar::glslKind(), value, false);
      out_ = writeDecimal(out_, value);
    }
  }

  void putString(std::string_view text) {
    at_ += wordCount(text);
    char* out = out_;
    *out++ = '"';
    for (const char c : text) {
      if (c == '"' || c == '\\')
        *out++ = '\\';
      else if (c == '\n')
        ++line_;
      *out++ = c;
    }
    *out++ = '"';
    out_ = out;
  }

  /// The name of `value`, or of each of its bits, and then their parameters.
  void putEnumerants(size_t kind, uint32_t value, bool byBits) {
    llvm::SmallVector<const grammar::Enumerant*, 4> found;
    for (uint32_t rest = value; found.empty() || rest != 0;) {
      const uint32_t part = byBits ? uint32_t{1} << std::countr_zero(rest) : rest;
      rest -= part;
      makeRoom(inst_->size());
      if (!found.empty())
        put("|");
      found.push_back(grammar::findEnumerant(kind, part));
      if (found.back())
        put(grammar::textOf(found.back()->name));
      else
        putNumber(part);
    }
    for (const grammar::Enumerant* enumerant : found)
      if (enumerant && enumerant->parameters.size != 0)
        walk(grammar::operandsOf(enumerant->parameters));
  }

  /// The number of type `type` whose first word `step` has just passed.
  void putLiteral(const Inst& type) {
    const uint32_t width = type[0];
    const uint32_t low = (*inst_)[at_ - 1];
    const uint64_t bits = width > 32 ? uint64_t{(*inst_)[at_++]} << 32 | low : low;
    if (!type.is(Op::OpTypeFloat)) {
      if (type[1] == 0)
        return putNumber(bits);
      return putNumber(width > 32 ? static_cast<int64_t>(bits) : static_cast<int32_t>(low));
    }
    if (width != 32 && width != 64)
      return putHexFloat(bits, 10, 5);
    const double value = width == 32 ? std::bit_cast<float>(low) : std::bit_cast<double>(bits);
    // Most are small whole numbers, for which the general case is slow.
    if (value > 0 && value < 1e6 && value == std::trunc(value))
      return putNumber(static_cast<uint32_t>(value));
    if (value == 0 || (width == 32 ? std::isnormal(std::bit_cast<float>(low)) : std::isnormal(value)))
      return putNumber(value, std::chars_format::general, width == 32 ? 9 : 17);
    return width == 32 ? putHexFloat(bits, 23, 8) : putHexFloat(bits, 52, 11);
  }

  /// Infinities and NaNs are written as if their exponent were an ordinary one.
  void putHexFloat(uint64_t bits, int fractionBits, int exponentBits) {
    const uint64_t one = uint64_t{1} << fractionBits;
    const int biased = (bits >> fractionBits) & ((1 << exponentBits) - 1);
    uint64_t significand = (bits & (one - 1)) | (biased ? one : 0);
    int exponent = significand ? std::max(biased, 1) - (1 << (exponentBits - 1)) + 1 : 0;
    for (; significand != 0 && significand < one; significand <<= 1)
      --exponent;
    put((bits >> (fractionBits + exponentBits)) & 1 ? "-0x" : "0x");
    put(significand ? "1" : "0");
    put(significand & (one - 1) ? "." : "");
    while ((significand &= one - 1) != 0) {
      significand <<= 4;
      putNumber(significand >> fractionBits, 16);
    }
    put(exponent < 0 ? "p" : "p+");
    putNumber(exponent);
  }

  Module& module_;
  FileId file_;
  bool withText_;
  const CommonTexts& common_ = commonTexts();
  TextBuffer text_;
  /// The end of the text, which `text_` learns of when it makes room.
  char* out_ = nullptr;
  uint32_t line_ = 1;
  const Inst* inst_ = nullptr;
  /// The next operand of `inst_`.
  uint32_t at_ = 0;
};

} // namespace

FileId locateInListing(Module& module, std::string_view name, bool withText) {
  const FileId file = module.locations.internFile(name);
  module.locations[file].columns = ColumnUnit::Bytes;
  module.locations.setText(file, Lister(module, file, withText).list());
  return file;
}

} // namespace weave::ir
