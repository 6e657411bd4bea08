#include "passes/memory/pointer_paths.h"

#include "ir/builder.h"
#include "ir/operands.h"
#include "ir/types.h"

#include <spirv/unified1/GLSL.std.450.h>

#include <utility>

namespace weave::passes {

using namespace ir;

namespace {

bool isSimpleAccess(const Inst& inst) {
  return inst.is(Op::OpLoad) || inst.is(Op::OpStore) || inst.is(Op::OpArrayLength) || isAtomic(inst.op);
}

/// Modf and Frexp give their second result through operand 3.
bool writesSecondResult(const Module& module, const Inst& inst) {
  return inst.is(Op::OpExtInst) && module.extSet(inst) == ExtSet::Glsl && inst.size() == 4 &&
         (inst[1] == GLSLstd450Modf || inst[1] == GLSLstd450Frexp);
}

} // namespace

PointerPaths::PointerPaths(const Module& module, Words variables) {
  std::vector<bool> isPath(module.bound());
  for (const Id variable : variables) {
    paths_[variable].variable = variable;
    isPath[variable] = true;
  }
  const auto known = [&](Id id) { return id < isPath.size() && isPath[id]; };
  module.forEachBodyInst([&](Inst& inst) {
    if ((isAccessChain(inst.op) || inst.is(Op::OpCopyObject)) && known(inst[0])) {
      PointerPath path = paths_[inst[0]];
      path.indices.append(inst.operands(1).begin(), inst.operands(1).end());
      paths_[inst.id] = std::move(path);
      isPath[inst.id] = true;
      chains_.push_back(&inst);
    }
  });
  module.forEachBodyInst([&](Inst& inst) {
    if (isBetween(inst.op, Op::OpSNegate, Op::OpLogicalNot))
      return;
    bool uses = false;
    forEachId(module, inst, [&](Id id) { uses |= known(id); });
    if (uses && !known(inst.id) && !module.isDebugRecord(inst))
      users_.push_back(&inst);
  });
}

const PointerPath* PointerPaths::find(Id pointer) const {
  const auto found = paths_.find(pointer);
  return found == paths_.end() ? nullptr : &found->second;
}

llvm::Error PointerPaths::simplifyUsers(Module& module) {
  const auto keep = [&](Inst& access) {
    if (find(access[0]))
      users_.push_back(&access);
  };
  for (Inst* user : std::exchange(users_, {})) {
    Inst& inst = *user;
    if (isSimpleAccess(inst) && find(inst[0])) {
      keep(inst);
    } else if (inst.is(Op::OpCopyMemory)) {
      Builder b(module, inst);
      const Id value = b.load(inst[1]);
      module.rewrite(inst, Op::OpStore, {inst[0], value});
      keep(module.def(value));
      keep(inst);
    } else if (writesSecondResult(module, inst) && find(inst[3])) {
      Builder b = Builder::after(module, inst);
      const Id temporary = b.variable(pointee(module, module.typeOf(inst[3])));
      keep(b.insert(Op::OpStore, 0, {inst[3], b.load(temporary)}));
      inst.set(3, temporary);
    } else {
      return error(inst, "cannot follow a pointer into shared memory through " + std::string(opName(inst.op)))
          .help("run --flatten-pointer-structs first");
    }
  }
  return llvm::Error::success();
}

void PointerPaths::eraseChains(Module& module) const {
  for (Inst* chain : chains_)
    module.erase(*chain);
}

void dropAccess(Module& module, Inst& access) {
  if (access.id)
    module.rewrite(access, Op::OpUndef, {});
  else
    module.erase(access);
}

} // namespace weave::passes
