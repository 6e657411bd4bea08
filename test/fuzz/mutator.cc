#include "mutator.h"

#include "ir/grammar.h"
#include "targets.h"

#include <llvm/ADT/STLExtras.h>

#include <algorithm>
#include <random>

namespace weave::fuzz {
namespace {

using ir::Id;
using ir::Op;

constexpr size_t kHeaderWords = 5;
constexpr size_t kVersionWord = 1;
constexpr size_t kBoundWord = 3;
constexpr uint32_t kEdgeValues[] = {
    0,   1,   2,      3,       4,        7,        8,          16,         31,         32,         33,        64,
    255, 256, 0xffff, 0x10000, 1u << 24, 1u << 30, 0x7f800000, 0x7fc00000, 0x7fffffff, 0x80000000, 0xffffffff};

struct Instruction {
  Op op = Op::OpNop;
  Id type = 0;
  Id result = 0;
  std::vector<uint32_t> operands;
};

class Mutator {
public:
  explicit Mutator(uint32_t seed) : random_(seed) {}

  bool parse(std::span<const uint32_t> words) {
    if (words.size() <= kHeaderWords || words[0] != spv::MagicNumber)
      return false;
    header_.assign(words.begin(), words.begin() + kHeaderWords);
    for (words = words.subspan(kHeaderWords); !words.empty(); words = words.subspan(words[0] >> 16)) {
      const size_t length = words[0] >> 16;
      Instruction inst{.op = static_cast<Op>(words[0] & 0xffff)};
      const ir::OperandLayout shape = ir::shapeOf(inst.op);
      const size_t first = size_t{1} + shape.hasType + shape.hasResult;
      if (length < first || length > words.size())
        return false;
      inst.type = shape.hasType ? words[1] : 0;
      inst.result = shape.hasResult ? words[first - 1] : 0;
      inst.operands.assign(words.data() + first, words.data() + length);
      code_.push_back(std::move(inst));
    }
    return true;
  }

  std::vector<uint32_t> write() const {
    std::vector<uint32_t> words = header_;
    for (const Instruction& inst : code_) {
      const ir::OperandLayout shape = ir::shapeOf(inst.op);
      const size_t length = size_t{1} + shape.hasType + shape.hasResult + inst.operands.size();
      words.push_back(static_cast<uint32_t>(length << 16) | ir::word(inst.op));
      if (shape.hasType)
        words.push_back(inst.type);
      if (shape.hasResult)
        words.push_back(inst.result);
      llvm::append_range(words, inst.operands);
    }
    return words;
  }

  void mutate() {
    using Edit = void (Mutator::*)(size_t);
    static constexpr Edit kEdits[] = {&Mutator::replaceId,     &Mutator::replaceId,     &Mutator::replaceId,
                                      &Mutator::changeLiteral, &Mutator::changeLiteral, &Mutator::changeOpcode,
                                      &Mutator::changeOpcode,  &Mutator::changeType,    &Mutator::resize,
                                      &Mutator::copy,          &Mutator::erase,         &Mutator::changeHeader};
    do {
      (this->*kEdits[below(std::size(kEdits))])(below(code_.size()));
    } while (oneIn(3));
  }

private:
  uint32_t below(size_t limit) { return static_cast<uint32_t>(random_() % limit); }
  bool oneIn(uint32_t odds) { return below(odds) == 0; }

  std::vector<uint32_t> operandIndices(const Instruction& inst, bool ofIds) const {
    const ir::OperandLayout shape = ir::shapeOf(inst.op);
    std::vector<bool> isId(inst.operands.size());
    if (shape.known && inst.operands.size() >= shape.minOperands)
      ir::walkIds(inst.op, inst.operands, 1, [&](uint32_t index) { isId[index] = true; });
    std::vector<uint32_t> indices;
    for (uint32_t index = 0; index < isId.size(); ++index) {
      if (isId[index] == ofIds)
        indices.push_back(index);
    }
    return indices;
  }

  /// Mostly an id that can stand for `id` in the instruction at `user`: an earlier value of its type, or another label,
  /// or another type of its kind.
  Id idLike(Id id, size_t user) {
    const auto old = std::ranges::find(code_, id, &Instruction::result);
    const bool any = old == code_.end() || oneIn(8);
    std::vector<Id> candidates;
    for (size_t at = 0; at < code_.size(); ++at) {
      const Instruction& inst = code_[at];
      const bool reachable = at < user || inst.op == Op::OpLabel || inst.op == Op::OpFunction;
      if (inst.result && (any || (reachable && inst.type == old->type && (inst.type || inst.op == old->op))))
        candidates.push_back(inst.result);
    }
    return candidates.empty() ? id : candidates[below(candidates.size())];
  }

  void replaceId(size_t at) {
    const std::vector<uint32_t> indices = operandIndices(code_[at], true);
    if (indices.empty())
      return;
    uint32_t& operand = code_[at].operands[indices[below(indices.size())]];
    operand = idLike(operand, at);
  }

  void changeType(size_t at) { code_[at].type = idLike(code_[at].type, at); }

  void changeLiteral(size_t at) {
    const std::vector<uint32_t> indices = operandIndices(code_[at], false);
    if (indices.empty())
      return;
    uint32_t& operand = code_[at].operands[indices[below(indices.size())]];
    switch (below(4)) {
    case 0: operand = kEdgeValues[below(std::size(kEdgeValues))]; break;
    case 1: operand = below(90); break; // Most enumerants, and all of GLSL.std.450.
    case 2: operand += below(9) - 4; break;
    default: operand ^= 1u << below(32); break;
    }
  }

  /// Related opcodes have neighbouring numbers.
  void changeOpcode(size_t at) {
    constexpr uint32_t kAttempts = 20;
    constexpr uint32_t kCoreOpcodes = 410;
    Instruction& inst = code_[at];
    const ir::OperandLayout old = ir::shapeOf(inst.op);
    for (uint32_t attempt = 0; attempt < kAttempts; ++attempt) {
      const auto op = static_cast<Op>((oneIn(3) ? below(kCoreOpcodes) : ir::word(inst.op) + below(17) - 8) & 0xffff);
      const ir::OperandLayout shape = ir::shapeOf(op);
      if (shape.known && shape.hasType == old.hasType && shape.hasResult == old.hasResult &&
          shape.minOperands <= inst.operands.size() && inst.operands.size() <= shape.maxOperands) {
        inst.op = op;
        return;
      }
    }
  }

  void resize(size_t at) {
    std::vector<uint32_t>& operands = code_[at].operands;
    if (operands.empty() || oneIn(2))
      operands.push_back(operands.empty() ? 0 : operands[below(operands.size())]);
    else
      operands.pop_back();
  }

  /// The copy has a result of its own, and takes over some of the later uses.
  void copy(size_t at) {
    Instruction inst = code_[at];
    const size_t position = oneIn(4) ? below(code_.size()) : at + 1;
    if (const Id old = inst.result) {
      inst.result = header_[kBoundWord]++;
      for (Instruction& user : llvm::drop_begin(code_, position)) {
        if (oneIn(2))
          redirect(user, old, inst.result);
      }
    }
    code_.insert(code_.begin() + static_cast<std::ptrdiff_t>(position), std::move(inst));
    if (oneIn(2))
      replaceId(position);
  }

  /// Its uses get another id.
  void erase(size_t at) {
    if (code_.size() == 1)
      return;
    if (const Id old = code_[at].result) {
      const Id replacement = idLike(old, at);
      for (Instruction& user : code_)
        redirect(user, old, replacement);
    }
    code_.erase(code_.begin() + static_cast<std::ptrdiff_t>(at));
  }

  void redirect(Instruction& user, Id from, Id to) const {
    if (user.type == from)
      user.type = to;
    if (!llvm::is_contained(user.operands, from))
      return;
    for (const uint32_t index : operandIndices(user, true)) {
      if (user.operands[index] == from)
        user.operands[index] = to;
    }
  }

  void changeHeader(size_t) {
    if (oneIn(4))
      header_[kVersionWord] = ir::version(1, below(7));
    else
      header_[kSelectorWord] = below(1 << 16);
  }

  std::minstd_rand random_;
  std::vector<uint32_t> header_;
  std::vector<Instruction> code_;
};

} // namespace

std::vector<uint32_t> mutateModule(std::span<const uint32_t> module, uint32_t seed) {
  Mutator mutator(seed);
  if (!mutator.parse(module))
    return {};
  mutator.mutate();
  return mutator.write();
}

} // namespace weave::fuzz
