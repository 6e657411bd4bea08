#include "passes/pointers/leaves.h"

#include "ir/limits.h"
#include "ir/types.h"

namespace weave::passes {

using namespace ir;

uint32_t Leaves::count(Id type, In in) {
  constexpr uint32_t kTooMany = limits::kExpandedScalars + 1;
  if (!isSplit(type))
    return 1;
  // A type that points to itself finds this entry, and so has too many.
  if (const auto [known, added] = counts_[word(in)].try_emplace(type, kTooMany); !added)
    return known->second;
  const Inst& inst = module_.def(type);
  uint64_t total = 0;
  if (inst.is(Op::OpTypePointer)) {
    total = count(inst[1], In::Memory);
  } else if (inst.is(Op::OpTypeStruct)) {
    for (const Id member : inst.operands())
      total += count(member, in);
  } else {
    total = uint64_t{count(inst[0], in)} * (in == In::Memory ? 1 : elementCount(module_, type).value_or(0));
  }
  return counts_[word(in)][type] = total == 0 ? kTooMany : std::min<uint64_t>(total, kTooMany);
}

uint32_t Leaves::offset(Id type, uint32_t index, In in) {
  const Inst& inst = module_.def(type);
  if (!inst.is(Op::OpTypeStruct))
    return in == In::Memory ? 0 : index * count(inst[0], in);
  uint32_t before = 0;
  for (const Id member : inst.operands().take_front(index))
    before += count(member, in);
  return before;
}

void Leaves::appendTypes(Id type, In in, llvm::SmallVectorImpl<Id>& out) {
  if (!isSplit(type))
    return out.push_back(type);
  const Inst& inst = module_.def(type);
  const size_t first = out.size();
  if (inst.is(Op::OpTypeStruct)) {
    for (const Id member : inst.operands())
      appendTypes(member, in, out);
  } else if (inst.is(Op::OpTypePointer)) {
    appendTypes(inst[1], In::Memory, out);
    for (Id& leaf : llvm::drop_begin(out, first))
      leaf = pointerType(module_, storageClass(module_, type), leaf);
  } else if (in == In::Memory) {
    appendTypes(inst[0], in, out);
    for (Id& leaf : llvm::drop_begin(out, first))
      leaf = module_.intern(Op::OpTypeArray, 0, {leaf, inst[1]});
  } else {
    for (uint32_t index = 0; index < *elementCount(module_, type); ++index)
      appendTypes(inst[0], in, out);
  }
}

} // namespace weave::passes
