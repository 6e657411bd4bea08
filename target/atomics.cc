#include "target/atomics.h"

#include "ir/constants.h"
#include "ir/types.h"

#include <algorithm>

namespace weave::target {

using namespace ir;

namespace {

bool isSharedVariable(const Inst& inst) {
  const auto storage = inst.as<spv::StorageClass>(0);
  return inst.is(Op::OpVariable) &&
         (storage == spv::StorageClass::StorageBuffer || storage == spv::StorageClass::Workgroup);
}

/// The last struct member that `chain` steps into.
std::optional<std::pair<Id, uint32_t>> innermostMember(const Module& module, const Inst& chain) {
  std::optional<std::pair<Id, uint32_t>> member;
  Id type = pointee(module, module.typeOf(chain[0]));
  for (const Id index : chain.operands(1)) {
    if (module.def(type).is(Op::OpTypeStruct))
      member = {type, constantValue(module, index).value_or(0)};
    type = indexedType(module, type, index);
  }
  return member;
}

} // namespace

AtomicMembers::AtomicMembers(const Module& module) {
  if (std::none_of(module.globals.begin(), module.globals.end(), isSharedVariable))
    return;
  llvm::DenseSet<Id> seen;
  module.forEachBodyInst([&](const Inst& inst) {
    if (!isAtomic(inst.op))
      return;
    for (Id id = inst[0]; seen.insert(id).second;) {
      const Inst& pointer = module.def(id);
      if (pointer.is(Op::OpVariable))
        places_.insert({id, 0});
      if (!isAccessChain(pointer.op) && !pointer.is(Op::OpCopyObject))
        return;
      if (const auto member = innermostMember(module, pointer)) {
        places_.insert(*member);
        return;
      }
      id = pointer[0];
    }
  });
}

} // namespace weave::target
