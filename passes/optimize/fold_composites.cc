#include "passes/optimize/fold_composites.h"

#include "ir/constants.h"
#include "ir/types.h"
#include "passes/optimize/instructions.h"

#include <llvm/ADT/STLExtras.h>

namespace weave::passes::optimize {
namespace {

using namespace ir;
using Path = llvm::SmallVector<uint32_t, 8>;

/// How far an extraction looks back.
constexpr uint32_t kMaxSteps = 80;
/// A larger composite is shorter to copy and change than to spell out again.
constexpr uint32_t kMaxRebuiltMembers = 4;

Id zero(Module& module, Id type) {
  return isScalar(module, type) ? constant(module, type, 0) : nullConstant(module, type);
}

/// Whether operand N of `inst` is member N of its result. A vector may also be made of shorter vectors.
bool listsMembers(const Module& module, const Inst& inst) {
  return (inst.is(Op::OpCompositeConstruct) || inst.is(Op::OpConstantComposite)) &&
         elementCount(module, inst.type) == inst.size();
}

/// Changes `path` into `def` to a path into one of its operands, and returns that. Returns 0 if there is none.
Id stepBack(const Module& module, const Inst& def, Path& path) {
  if (listsMembers(module, def) && path.front() < def.size()) {
    const Id member = def[path.front()];
    path.erase(path.begin());
    return member;
  }
  if (def.is(Op::OpCompositeInsert)) {
    const Words changed = def.operands(2);
    const size_t shared = std::min(changed.size(), path.size());
    if (changed.take_front(shared) != Words(path).take_front(shared))
      return def[1];
    if (changed.size() > path.size())
      return 0;
    path.erase(path.begin(), path.begin() + shared);
    return def[0];
  }
  if (def.is(Op::OpVectorShuffle) && def[2 + path.front()] != UINT32_MAX) {
    const uint32_t component = def[2 + path.front()];
    const uint32_t count = componentCount(module, module.typeOf(def[0]));
    path.front() = component < count ? component : component - count;
    return def[component < count ? 0 : 1];
  }
  return 0;
}

Id foldExtract(Module& module, Inst& inst) {
  Path path(inst.operands(1).begin(), inst.operands(1).end());
  Id base = inst[0];
  for (uint32_t steps = 0; steps < kMaxSteps && !path.empty(); ++steps) {
    const Inst& def = module.def(base);
    if (def.is(Op::OpUndef))
      return undef(module, inst.type);
    if (def.is(Op::OpConstantNull) && countScalars(module, inst.type, kMaxSteps))
      return zero(module, inst.type);
    // The outer extraction may have stopped at an insertion that the longer path gets past.
    if (def.is(Op::OpCompositeExtract) && module.def(def[0]).is(Op::OpCompositeInsert)) {
      path.insert(path.begin(), def.operands().begin() + 1, def.operands().end());
      base = def[0];
    } else if (const Id operand = stepBack(module, def, path)) {
      base = operand;
    } else {
      break;
    }
  }
  if (path.empty())
    return base;
  if (base != inst[0]) {
    path.insert(path.begin(), base);
    module.setOperands(inst, path);
  }
  return 0;
}

Id foldConstruct(Module& module, Inst& inst) {
  if (!listsMembers(module, inst) || inst.size() == 0)
    return 0;
  if (llvm::all_of(inst.operands(), [&](Id id) { return isConstant(module.def(id).op); }))
    return compositeConstant(module, inst.type, inst.operands());

  const Id source = module.def(inst[0])[0];
  Path shuffle{source, source};
  bool isInOrder = true;
  for (const Id member : inst.operands()) {
    const Inst& def = module.def(member);
    if (!def.is(Op::OpCompositeExtract) || def.size() != 2 || def[0] != source)
      return 0;
    isInOrder &= def[1] == shuffle.size() - 2;
    shuffle.push_back(def[1]);
  }
  if (isInOrder && module.typeOf(source) == inst.type)
    return source;
  if (isVector(module, inst.type) && isVector(module, module.typeOf(source)))
    module.rewrite(inst, Op::OpVectorShuffle, shuffle);
  return 0;
}

Id foldInsert(Module& module, Inst& inst) {
  const Inst& base = module.def(inst[1]);
  const uint32_t count = elementCount(module, inst.type).value_or(0);
  if (inst.size() != 3 || inst[2] >= count || count > kMaxRebuiltMembers)
    return 0;
  Path parts;
  if (listsMembers(module, base)) {
    llvm::append_range(parts, base.operands());
  } else if ((base.is(Op::OpUndef) || base.is(Op::OpConstantNull)) && countScalars(module, inst.type, kMaxSteps)) {
    for (uint32_t index = 0; index < count; ++index) {
      const Id type = elementType(module, inst.type, index);
      parts.push_back(base.is(Op::OpUndef) ? undef(module, type) : zero(module, type));
    }
  } else {
    return 0;
  }
  parts[inst[2]] = inst[0];
  module.rewrite(inst, Op::OpCompositeConstruct, parts);
  return foldConstruct(module, inst);
}

} // namespace

Id foldComposite(Module& module, Inst& inst) {
  switch (inst.op) {
  case Op::OpCompositeExtract: return foldExtract(module, inst);
  case Op::OpCompositeInsert: return foldInsert(module, inst);
  case Op::OpCompositeConstruct: return foldConstruct(module, inst);
  default: return 0;
  }
}

} // namespace weave::passes::optimize
