#include "ir/instruction.h"

#include <algorithm>
#include <bit>
#include <cstring>

namespace weave::ir {

static_assert(std::endian::native == std::endian::little, "literal strings are read in place");

std::string_view Inst::string(size_t index) const {
  if (index >= size_)
    return {};
  const std::string_view bytes(reinterpret_cast<const char*>(words_ + index), (size_ - index) * 4);
  return bytes.substr(0, bytes.find('\0'));
}

void Inst::removeOperands(size_t first, size_t count) {
  assert(first + count <= size_);
  std::copy(words_ + first + count, words_ + size_, words_ + first);
  size_ -= count;
}

void appendString(std::vector<uint32_t>& words, std::string_view text) {
  const size_t start = words.size();
  words.resize(start + wordCount(text));
  std::ranges::copy(text, reinterpret_cast<char*>(words.data() + start));
}

Inst* Block::firstOrdinary() const {
  Inst* inst = first();
  while (inst && (inst->is(Op::OpPhi) || inst->is(Op::OpVariable)))
    inst = inst->next();
  return inst;
}

} // namespace weave::ir
