#include "passes/memory/atomic_ops.h"

#include "ir/constants.h"
#include "ir/decorations.h"
#include "ir/types.h"
#include "passes/support/loop_function.h"

#include <spirv/unified1/GLSL.std.450.h>

#include <algorithm>
#include <array>

namespace weave::passes {

using namespace ir;

namespace {

/// An atomic instruction that combines the old value with its operand.
struct Update {
  Op atomic;
  std::string_view name;
  /// OpExtInst for one of GLSL.std.450.
  Op plain;
  uint32_t glsl = 0;
};

constexpr std::array kUpdates{
    Update{Op::OpAtomicIIncrement, "increment", Op::OpIAdd},
    Update{Op::OpAtomicIDecrement, "decrement", Op::OpISub},
    Update{Op::OpAtomicIAdd, "add", Op::OpIAdd},
    Update{Op::OpAtomicISub, "sub", Op::OpISub},
    Update{Op::OpAtomicAnd, "and", Op::OpBitwiseAnd},
    Update{Op::OpAtomicOr, "or", Op::OpBitwiseOr},
    Update{Op::OpAtomicXor, "xor", Op::OpBitwiseXor},
    Update{Op::OpAtomicSMin, "min_signed", Op::OpExtInst, GLSLstd450SMin},
    Update{Op::OpAtomicSMax, "max_signed", Op::OpExtInst, GLSLstd450SMax},
    Update{Op::OpAtomicUMin, "min_unsigned", Op::OpExtInst, GLSLstd450UMin},
    Update{Op::OpAtomicUMax, "max_unsigned", Op::OpExtInst, GLSLstd450UMax},
    Update{Op::OpAtomicFAddEXT, "add_float", Op::OpFAdd},
    Update{Op::OpAtomicFMinEXT, "min_float", Op::OpExtInst, GLSLstd450NMin},
    Update{Op::OpAtomicFMaxEXT, "max_float", Op::OpExtInst, GLSLstd450NMax},
};

const Update* findUpdate(Op op) {
  const auto* found = std::ranges::find(kUpdates, op, &Update::atomic);
  return found == kUpdates.end() ? nullptr : found;
}

Id apply(Builder& b, const Update& update, Id old, Id operand) {
  if (update.plain == Op::OpExtInst)
    return b.glsl(update.glsl, b.module.typeOf(old), {old, operand});
  return b.binary(update.plain, old, operand);
}

bool isCompareExchange(Op op) { return op == Op::OpAtomicCompareExchange || op == Op::OpAtomicCompareExchangeWeak; }

/// Values follow the pointer, the scope and the semantics, of which a compare-exchange has two.
uint32_t firstValueIndex(Op op) { return isCompareExchange(op) ? 4 : 3; }

spv::Scope scopeOf(const Module& module, Id pointer) {
  if (storageClass(module, module.typeOf(pointer)) == spv::StorageClass::Workgroup)
    return spv::Scope::Workgroup;
  // Vulkan's memory model asks for one more capability before it allows Device.
  const Inst* model = module.memoryModel.first();
  return model && model->as<spv::MemoryModel>(1) == spv::MemoryModel::Vulkan ? spv::Scope::QueueFamily
                                                                             : spv::Scope::Device;
}

Id typeAt(const Module& module, const PointerPath& path) {
  Id type = pointee(module, module.typeOf(path.variable));
  for (const Id index : path.indices)
    type = indexedType(module, type, index);
  return type;
}

} // namespace

Id atomicValueType(const Module& module, const Inst& atomic) {
  return atomic.is(Op::OpAtomicStore) ? module.typeOf(atomic[3]) : atomic.type;
}

std::optional<bool> neededSignedness(Op op) {
  if (!isBetween(op, Op::OpAtomicSMin, Op::OpAtomicUMax))
    return std::nullopt;
  return op == Op::OpAtomicSMin || op == Op::OpAtomicSMax;
}

Id castBits(Builder& b, Id type, Id value) {
  const std::optional<uint64_t> bits = constantValue(b.module, value);
  return bits ? constant(b.module, type, *bits) : b.bitcast(type, value);
}

Id emitRelaxed(Builder& b, Op op, Id pointer, Words values) {
  llvm::SmallVector<Id, 6> operands{pointer, b.u32(word(scopeOf(b.module, pointer)))};
  operands.resize(firstValueIndex(op), b.u32(0));
  operands.append(values.begin(), values.end());
  return b.emit(op, op == Op::OpAtomicStore ? 0 : pointee(b.module, b.module.typeOf(pointer)), operands);
}

void demoteAtomic(Module& module, Inst& atomic) {
  const Id pointer = atomic[0];
  if (atomic.is(Op::OpAtomicStore))
    return module.rewrite(atomic, Op::OpStore, {pointer, atomic[3]});
  Builder b = Builder::after(module, atomic);
  if (isCompareExchange(atomic.op))
    b.store(pointer, b.select(b.compare(Op::OpIEqual, atomic.id, atomic[5]), atomic[4], atomic.id));
  else if (atomic.is(Op::OpAtomicExchange))
    b.store(pointer, atomic[3]);
  else if (const Update* update = findUpdate(atomic.op))
    b.store(pointer, apply(b, *update, atomic.id, atomic[3] ? atomic[3] : constant(module, atomic.type, 1)));
  module.rewrite(atomic, Op::OpLoad, {pointer});
}

Diagnostic unsupportedAtomic(const Module& module, const Inst& atomic) {
  const Id type = atomicValueType(module, atomic);
  const bool isWide = isScalar(module, type) && bitWidth(module, type) == 64;
  return error(atomic, "WGSL has no atomic operations on " + describeType(module, type))
      .help(isWide ? "use 32 bits, or keep the value aligned and apart from other data and pass --wgsl-target=wgpu"
                   : "use a 32-bit integer or float");
}

void AtomicMover::move(Inst& atomic, const PointerPath& place) {
  const Id placeType = typeAt(module_, place);
  const Id valueType = atomicValueType(module_, atomic);
  if ((isFloat(module_, valueType) && findUpdate(atomic.op)) ||
      neededSignedness(atomic.op) == !isSigned(module_, placeType))
    return callRetryLoop(atomic, place);
  Builder b(module_, atomic);
  atomic.set(0, b.accessChain(place.variable, place.indices));
  for (uint32_t index = firstValueIndex(atomic.op); index < atomic.size(); ++index)
    atomic.set(index, castBits(b, placeType, atomic[index]));
  if (atomic.id && placeType != valueType)
    module_.rewrite(atomic, Op::OpBitcast, {b.emit(atomic.op, placeType, atomic.operands())});
}

void AtomicMover::callRetryLoop(Inst& atomic, const PointerPath& place) {
  std::vector<uint32_t> key{word(atomic.op), atomic.type, place.variable};
  llvm::SmallVector<Id, 6> operands{0};
  for (const Id index : place.indices) {
    const bool isFixed = constantValue(module_, index).has_value();
    key.push_back(isFixed ? index : module_.typeOf(index));
    if (!isFixed)
      operands.push_back(index);
  }
  operands.push_back(Builder(module_, atomic).bitcast(atomic.type, atomic[3]));
  Id& function = loops_[key];
  if (!function)
    function = makeRetryLoop(atomic, place, Words(operands).drop_front());
  operands[0] = function;
  module_.rewrite(atomic, Op::OpFunctionCall, operands);
}

Id AtomicMover::makeRetryLoop(const Inst& atomic, PointerPath place, Words arguments) {
  const Update& update = *findUpdate(atomic.op);
  const LoopFunction loop(module_, "atomic_" + std::string(update.name), atomic.type, arguments, atomic.loc);
  const Id* parameter = loop.parameters.begin();
  for (Id& index : place.indices)
    if (!constantValue(module_, index)) {
      index = *parameter++;
      setName(module_, index, "index");
    }
  setName(module_, *parameter, "value");

  Builder entry = loop.in(loop.entry);
  const Id pointer = entry.accessChain(place.variable, place.indices);
  const Id first = emitRelaxed(entry, Op::OpAtomicLoad, pointer, {});

  Builder header = loop.in(loop.header);
  Inst& expected = header.insert(Op::OpPhi, module_.typeOf(first), {first, loop.entry.id, 0, loop.latch.id});
  setName(module_, expected.id, "expected");
  header.emit(Op::OpLoopMerge, {loop.exit.id, loop.latch.id, 0});
  header.emit(Op::OpBranch, {loop.body.id});

  Builder body = loop.in(loop.body);
  const Id updated =
      body.bitcast(expected.type, apply(body, update, body.bitcast(atomic.type, expected.id), *parameter));
  const Id found = emitRelaxed(body, Op::OpAtomicCompareExchange, pointer, {updated, expected.id});
  setName(module_, found, "found");
  expected.set(2, found);
  body.emit(Op::OpBranchConditional, {body.compare(Op::OpIEqual, found, expected.id), loop.exit.id, loop.latch.id});

  loop.in(loop.latch).emit(Op::OpBranch, {loop.header.id});
  Builder exit = loop.in(loop.exit);
  exit.emit(Op::OpReturnValue, {exit.bitcast(atomic.type, expected.id)});
  return loop.function.id();
}

} // namespace weave::passes
