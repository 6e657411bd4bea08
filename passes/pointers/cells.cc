#include "passes/pointers/cells.h"

#include "ir/constants.h"
#include "ir/decorations.h"
#include "ir/types.h"

namespace weave::passes {

using namespace ir;

namespace {

/// `type` with a `u32` inside its arrays.
Id numbersLike(Module& module, Id type) {
  const Inst& inst = module.def(type);
  return inst.is(Op::OpTypeArray) ? module.intern(inst.op, 0, {numbersLike(module, inst[0]), inst[1]})
                                  : intType(module);
}

} // namespace

Ids Cells::pointersTo(Builder& b, const Coordinates& pointer, uint32_t position, Id isChosen) {
  const AccessPath path = pointer.targets[position];
  const Inst& cell = b.module.def(paths_.rootOf(path));
  const Targets held = flow_.heldBy(cell.id);
  Ids& variables = variables_[cell.id];
  while (variables.size() < encodedSize(paths_, held)) {
    Builder declaration = b;
    declaration.loc = cell.function() && cell.loc != Loc::None ? cell.loc : b.loc;
    variables.push_back(declaration.variable(numbersLike(b.module, pointee(b.module, cell.type))));
    if (const std::string name(nameOf(b.module, cell.id)); !name.empty())
      setName(b.module, variables.back(), name + (variables.size() == 1 && held.size() > 1 ? "_tag" : "_index"));
  }
  Ids indices = encode(b, paths_, {{}, 0, pointer.indices}, path);
  if (isChosen)
    for (Id& index : indices)
      index = b.select(isChosen, index, b.u32(0));
  Ids pointers;
  for (const Id variable : variables)
    pointers.push_back(b.accessChain(variable, indices));
  return pointers;
}

Ids Cells::load(Builder& b, const Coordinates& pointer, Targets targets) {
  std::optional<Ids> result;
  for (uint32_t position = 0; position < pointer.targets.size(); ++position) {
    if (pointer.targets[position] == AccessPath::Null)
      continue;
    const Id isChosen = pointer.tag ? hasTarget(b, pointer, position) : 0;
    Ids numbers = pointersTo(b, pointer, position, isChosen);
    for (Id& number : numbers)
      number = b.load(number);
    numbers = encode(b, paths_, decode(flow_.heldBy(paths_.rootOf(pointer.targets[position])), numbers), targets);
    if (result && isChosen)
      for (size_t at = 0; at < numbers.size(); ++at)
        numbers[at] = b.select(isChosen, numbers[at], (*result)[at]);
    result = numbers;
  }
  return result ? *result : encode(b, paths_, {}, targets);
}

void Cells::store(Builder& b, const Coordinates& pointer, const Coordinates& value) {
  for (uint32_t position = 0; position < pointer.targets.size(); ++position) {
    if (pointer.targets[position] == AccessPath::Null)
      continue;
    const Id isChosen = pointer.tag ? hasTarget(b, pointer, position) : 0;
    const Ids numbers = encode(b, paths_, value, flow_.heldBy(paths_.rootOf(pointer.targets[position])));
    const Ids pointers = pointersTo(b, pointer, position, isChosen);
    for (const auto [number, target] : llvm::zip(numbers, pointers))
      b.store(target, isChosen ? b.select(isChosen, number, b.load(target)) : number);
  }
}

} // namespace weave::passes
