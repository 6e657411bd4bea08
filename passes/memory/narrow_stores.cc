#include "passes/memory/narrow_stores.h"

#include "ir/constants.h"
#include "ir/operands.h"
#include "ir/types.h"
#include "passes/memory/atomic_ops.h"
#include "passes/support/blocks.h"

#include <llvm/ADT/STLExtras.h>
#include <llvm/ADT/SetVector.h>

namespace weave::passes {

using namespace ir;

namespace {

/// 0 if that is not known.
Id variableOf(const Module& module, Id pointer) {
  const Inst* base = &module.def(pointer);
  while (isAccessChain(base->op))
    base = &module.def((*base)[0]);
  return base->is(Op::OpVariable) ? base->id : 0;
}

std::optional<uint32_t> wordValue(const Module& module, Id value) {
  const std::optional<uint64_t> bits = constantValue(module, value);
  return bits ? std::optional(static_cast<uint32_t>(*bits)) : std::nullopt;
}

Id inverse(Builder& b, Id value) {
  const std::optional<uint32_t> bits = wordValue(b.module, value);
  return bits ? b.u32(~*bits) : b.emit(Op::OpNot, intType(b.module), {value});
}

/// OpBitwiseAnd or OpBitwiseOr.
Id combine(Builder& b, Op op, Id left, Id right) {
  const std::optional<uint32_t> first = wordValue(b.module, left);
  const std::optional<uint32_t> second = wordValue(b.module, right);
  if (first && second)
    return b.u32(op == Op::OpBitwiseAnd ? *first & *second : *first | *second);
  return b.binary(op, left, right);
}

/// Makes `inst` run only where `bits` is not zero.
void runUnlessZero(Module& module, Inst& inst, Id bits) {
  const Id isNeeded = Builder(module, inst).compare(Op::OpINotEqual, bits, u32Constant(module, 0));
  Block& head = cutBefore(module, inst);
  Block& tail = *inst.block();
  Block& arm = appendBlock(module, *head.function());
  arm.append(inst);
  Builder(module, arm, nullptr, inst.loc).emit(Op::OpBranch, {tail.id});
  Builder test(module, head, nullptr, inst.loc);
  test.emit(Op::OpSelectionMerge, {tail.id, 0});
  test.emit(Op::OpBranchConditional, {isNeeded, arm.id, tail.id});
}

} // namespace

void NarrowStores::add(Builder& b, Id pointer, Id bits, Id mask, std::vector<uint64_t> word) {
  stores_[&b.insert(Op::OpStore, 0, {pointer, bits})] = {bits, mask, std::move(word)};
}

void NarrowStores::finish() {
  llvm::SetVector<Block*> blocks;
  for (const auto& [placeholder, store] : stores_)
    blocks.insert(placeholder->block());
  llvm::SetVector<Function*> cut;
  for (const Block* block : blocks) {
    joinIn(*block);
    std::vector<Inst*> left;
    for (Inst& inst : *block)
      if (stores_.count(&inst))
        left.push_back(&inst);
    for (Inst* placeholder : llvm::reverse(left))
      if (expand(*placeholder, stores_[placeholder]))
        cut.insert(block->function());
  }
  for (Function* function : cut)
    finishCutting(module_, *function);
  stores_.clear();
}

/// A store may wait for the next one while nothing else touches its variable. Other variables hold other bytes, since
/// WebGPU lets no writable binding overlap another.
void NarrowStores::joinIn(const Block& block) {
  llvm::SmallDenseMap<Id, Inst*> waiting;
  for (Inst& inst : block) {
    const bool isAccess = inst.is(Op::OpLoad) || inst.is(Op::OpStore);
    const Id variable = isAccess ? variableOf(module_, inst[0]) : 0;
    if (!variable) {
      if (isAccess || (!module_.isDebugRecord(inst) && hasSideEffects(module_, inst)))
        waiting.clear();
    } else if (!stores_.count(&inst)) {
      waiting.erase(variable);
    } else if (Inst* earlier = std::exchange(waiting[variable], &inst); earlier && join(*earlier, inst)) {
      module_.erase(*earlier);
    }
  }
}

bool NarrowStores::join(Inst& earlier, Inst& later) {
  const Store& first = stores_[&earlier];
  Store& second = stores_[&later];
  const std::optional<uint32_t> firstMask = wordValue(module_, first.mask);
  const std::optional<uint32_t> secondMask = wordValue(module_, second.mask);
  if (!firstMask || !secondMask || first.word.empty() || first.word != second.word)
    return false;
  Builder b(module_, later);
  const Id kept = *firstMask & *secondMask ? combine(b, Op::OpBitwiseAnd, first.bits, b.u32(~*secondMask)) : first.bits;
  second.bits = combine(b, Op::OpBitwiseOr, kept, second.bits);
  second.mask = b.u32(*firstMask | *secondMask);
  return true;
}

/// Returns whether it cut the block.
bool NarrowStores::expand(Inst& placeholder, const Store& store) {
  const Id pointer = placeholder[0];
  if (wordValue(module_, store.mask) == UINT32_MAX) {
    placeholder.set(1, store.bits);
    return false;
  }
  Builder b(module_, placeholder);
  const Id others = inverse(b, store.mask);
  const spv::StorageClass storage = storageClass(module_, module_.typeOf(pointer));
  if (storage == spv::StorageClass::Function || storage == spv::StorageClass::Private) {
    const Id kept = b.binary(Op::OpBitwiseAnd, b.load(pointer), others);
    placeholder.set(1, b.binary(Op::OpBitwiseOr, kept, store.bits));
    return false;
  }

  const Id old = emitRelaxed(b, Op::OpAtomicLoad, pointer, {});
  const Id allowed = combine(b, Op::OpBitwiseOr, store.bits, others);
  const Id toClear = b.binary(Op::OpBitwiseAnd, old, inverse(b, allowed));
  const Id toSet = b.binary(Op::OpBitwiseAnd, store.bits, inverse(b, old));
  Inst& clear = module_.def(emitRelaxed(b, Op::OpAtomicAnd, pointer, {allowed}));
  Inst& set = module_.def(emitRelaxed(b, Op::OpAtomicOr, pointer, {store.bits}));
  module_.erase(placeholder);
  runUnlessZero(module_, set, toSet);
  runUnlessZero(module_, clear, toClear);
  return true;
}

} // namespace weave::passes
