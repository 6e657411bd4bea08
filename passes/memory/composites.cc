#include "passes/memory/composites.h"

#include "ir/constants.h"
#include "ir/decorations.h"
#include "ir/types.h"
#include "passes/support/loop_function.h"

namespace weave::passes {

using namespace ir;

namespace {

/// The most members and elements, at all depths, of an array that is spelled out.
constexpr uint32_t kUnrolledParts = 32;

/// Takes the number of members and elements in `type` from `budget`, unless there are more than that.
bool spend(const Module& module, Id type, uint32_t& budget) {
  if (!isArray(module, type) && !module.def(type).is(Op::OpTypeStruct))
    return true;
  const uint32_t count = elementCount(module, type).value_or(UINT32_MAX);
  if (count > budget)
    return false;
  budget -= count;
  for (uint32_t index = 0; index < count; ++index)
    if (!spend(module, elementType(module, type, index), budget))
      return false;
  return true;
}

/// Makes `loop` count through the elements of `array`, and gives the index. The body comes terminated.
Id countThrough(const LoopFunction& loop, Id array) {
  Module& module = loop.module;
  Builder header = loop.in(loop.header);
  const Id u32 = intType(module);
  Inst& index = header.insert(Op::OpPhi, u32, {header.u32(0), loop.entry.id, 0, loop.latch.id});
  setName(module, index.id, "i");
  Id length = module.def(array)[1];
  if (const std::optional<uint32_t> count = elementCount(module, array))
    length = header.u32(*count);
  else if (bitWidth(module, module.typeOf(length)) != 32)
    length = header.emit(Op::OpUConvert, u32, {length});
  const Id isInside = header.compare(Op::OpULessThan, index.id, length);
  header.emit(Op::OpLoopMerge, {loop.exit.id, loop.latch.id, 0});
  header.emit(Op::OpBranchConditional, {isInside, loop.body.id, loop.exit.id});
  loop.in(loop.body).emit(Op::OpBranch, {loop.latch.id});
  Builder latch = loop.in(loop.latch);
  index.set(2, latch.binary(Op::OpIAdd, index.id, latch.u32(1)));
  latch.emit(Op::OpBranch, {loop.header.id});
  return index.id;
}

/// Only a variable can be indexed at run time.
Id elementAt(const LoopFunction& loop, Builder& body, Id array, Id index) {
  Builder entry = loop.in(loop.entry);
  const Id variable = entry.variable(loop.module.typeOf(array));
  setName(loop.module, variable, "source");
  entry.store(variable, array);
  return body.load(body.accessChain(variable, {index}));
}

/// Makes `loop` return an array of what `make` gives for each index.
void collect(const LoopFunction& loop, Id type, llvm::function_ref<Id(Builder&, Id)> make) {
  const Id index = countThrough(loop, type);
  Builder body = loop.in(loop.body);
  const Id result = body.variable(type);
  setName(loop.module, result, "result");
  const Id element = make(body, index);
  body.store(body.accessChain(result, {index}), element);
  Builder exit = loop.in(loop.exit);
  exit.emit(Op::OpReturnValue, {exit.load(result)});
}

} // namespace

bool isUnrolled(const Module& module, Id type) {
  uint32_t budget = kUnrolledParts;
  return !module.def(type).is(Op::OpTypeArray) || elementCount(module, type) == 1U || spend(module, type, budget);
}

bool Composites::spendPart(size_t cost) {
  // The part before may have taken more instructions than its caller foresaw.
  budget_.spend(std::max<size_t>(cost, module_.bound() - std::exchange(paidBound_, module_.bound())));
  return !budget_.isSpent();
}

Id Composites::knownPart(Id value, uint32_t index) {
  const Inst& inst = module_.def(value);
  const bool listsParts = inst.is(Op::OpCompositeConstruct) || inst.is(Op::OpConstantComposite);
  return listsParts && elementCount(module_, inst.type) == inst.size() ? replacements_(inst[index]) : 0;
}

Id Composites::part(Builder& b, Id value, uint32_t index) {
  value = replacements_(value);
  if (module_.def(value).is(Op::OpConstantNull))
    return nullConstant(module_, elementType(module_, module_.typeOf(value), index));
  const Id known = knownPart(value, index);
  return known ? known : b.extract(value, {index});
}

Id Composites::build(Builder& b, Id type, Words captured, MakePart make) {
  if (!isUnrolled(module_, type) && spendPart()) {
    const LoopFunction loop(module_, "load_array", type, captured, b.loc);
    collect(loop, type, [&](Builder& body, Id index) { return make(body, loop.parameters, index); });
    return callFunction(b, loop.function.id(), captured);
  }
  llvm::SmallVector<Id, 8> parts;
  for (uint32_t index = 0, count = elementCount(module_, type).value_or(0); index < count && spendPart(); ++index)
    parts.push_back(make(b, captured, b.u32(index)));
  return parts.empty() || isExhausted() ? nullConstant(module_, type) : b.construct(type, parts);
}

void Composites::takeApart(Builder& b, Id value, Words captured, UsePart use) {
  const Id type = module_.typeOf(value);
  if (isUnrolled(module_, type) || !spendPart()) {
    for (uint32_t index = 0, count = elementCount(module_, type).value_or(0); index < count && spendPart(); ++index)
      use(b, captured, b.u32(index), part(b, value, index));
    return;
  }
  // Clearing needs no value of the array's type, which WGSL lacks if the length is an override.
  const bool clears = module_.def(value).is(Op::OpConstantNull);
  llvm::SmallVector<Id, 8> arguments(captured.begin(), captured.end());
  if (!clears)
    arguments.push_back(value);
  const LoopFunction loop(module_, clears ? "clear_array" : "store_array", voidType(module_), arguments, b.loc);
  const Id index = countThrough(loop, type);
  Builder body = loop.in(loop.body);
  use(body, Words(loop.parameters).take_front(captured.size()), index,
      clears ? part(body, value, 0) : elementAt(loop, body, loop.parameters.back(), index));
  loop.in(loop.exit).emit(Op::OpReturn, {});
  callFunction(b, loop.function.id(), arguments);
}

Id Composites::convert(Builder& b, Id value, Id type, ConvertPart convertPart) {
  if (isUnrolled(module_, type) || !spendPart())
    return build(b, type, {}, [&](Builder& same, Words, Id index) {
      const auto position = static_cast<uint32_t>(constantValue(module_, index).value_or(0));
      return convertPart(same, part(same, value, position), elementType(module_, type, position));
    });
  const LoopFunction loop(module_, "convert_array", type, {value}, b.loc);
  collect(loop, type, [&](Builder& body, Id index) {
    return convertPart(body, elementAt(loop, body, loop.parameters[0], index), elementType(module_, type));
  });
  return callFunction(b, loop.function.id(), {value});
}

void Composites::finish() {
  if (replacements_.empty())
    return;
  module_.forEachBodyInst([&](Inst& inst) {
    if (!inst.is(Op::OpCompositeExtract) || replacements_(inst[0]) == inst[0])
      return;
    inst.set(0, replacements_(inst[0]));
    while (const Id known = inst.size() > 1 ? knownPart(inst[0], inst[1]) : 0) {
      inst.set(0, known);
      inst.removeOperands(1, 1);
    }
    if (inst.size() == 1)
      replacements_.replace(inst, inst[0]);
  });
  replacements_.apply();
}

} // namespace weave::passes
