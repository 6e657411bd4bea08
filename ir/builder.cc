#include "ir/builder.h"

#include "ir/constants.h"
#include "ir/types.h"

#include <llvm/ADT/SmallVector.h>

namespace weave::ir {
namespace {

llvm::SmallVector<uint32_t, 8> join(Words head, Words tail) {
  llvm::SmallVector<uint32_t, 8> words(head.begin(), head.end());
  words.append(tail.begin(), tail.end());
  return words;
}

} // namespace

Builder::Builder(Module& module, Inst& inst)
    : module(module), loc(inst.loc), list_(inst.list()),
      before_(inst.previous() && isMerge(inst.previous()->op) ? inst.previous() : &inst) {}

Builder Builder::after(Module& module, Inst& inst) {
  Block& block = *inst.block();
  return {module, block, inst.is(Op::OpPhi) || inst.is(Op::OpVariable) ? block.firstOrdinary() : inst.next(), inst.loc};
}

Builder Builder::atEnd(Module& module, Block& block, Loc loc) {
  Inst* before = block.merge();
  if (!before && !block.empty() && isTerminator(block.last()->op))
    before = block.last();
  return {module, block, before, loc};
}

Inst& Builder::insert(Op op, Id type, Words operands) {
  Inst& inst = module.create(op, type, operands, loc);
  list_->insert(before_, inst);
  return inst;
}

Id Builder::u32(uint32_t value) { return u32Constant(module, value); }

Id Builder::load(Id pointer) { return emit(Op::OpLoad, pointee(module, module.typeOf(pointer)), {pointer}); }

Id Builder::accessChain(Id base, Words indices) {
  if (indices.empty())
    return base;
  const Id baseType = module.typeOf(base);
  Id type = pointee(module, baseType);
  for (const Id index : indices)
    type = indexedType(module, type, index);
  return emit(Op::OpAccessChain, pointerType(module, storageClass(module, baseType), type), join({base}, indices));
}

Id Builder::extract(Id composite, Words indices) {
  if (indices.empty())
    return composite;
  Id type = module.typeOf(composite);
  for (const uint32_t index : indices)
    type = elementType(module, type, index);
  return emit(Op::OpCompositeExtract, type, join({composite}, indices));
}

Id Builder::compare(Op op, Id left, Id right) {
  return emit(op, vectorType(module, boolType(module), componentCount(module, module.typeOf(left))), {left, right});
}

Id Builder::select(Id condition, Id ifTrue, Id ifFalse) {
  const Id type = module.typeOf(ifTrue);
  if (module.version < version(1, 4) && isVector(module, type) && !isVector(module, module.typeOf(condition))) {
    const uint32_t count = componentCount(module, type);
    condition = construct(vectorType(module, boolType(module), count), llvm::SmallVector<Id, 4>(count, condition));
  }
  return emit(Op::OpSelect, type, {condition, ifTrue, ifFalse});
}

Id Builder::bitcast(Id type, Id value) {
  return module.typeOf(value) == type ? value : emit(Op::OpBitcast, type, {value});
}

Id Builder::glsl(uint32_t instruction, Id type, Words arguments) {
  return emit(Op::OpExtInst, type, join({module.import("GLSL.std.450"), instruction}, arguments));
}

Id Builder::variable(Id type) {
  constexpr auto kFunction = spv::StorageClass::Function;
  Inst& inst = module.create(Op::OpVariable, pointerType(module, kFunction, type), {word(kFunction)}, loc);
  Block& entry = list_->function()->entry();
  entry.insert(entry.first(), inst);
  return inst.id;
}

} // namespace weave::ir
