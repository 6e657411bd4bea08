#include "passes/synchronization/shader_flow.h"

#include "ir/operands.h"

#include <functional>

namespace weave::passes {

using namespace ir;

ShaderFlow::ShaderFlow(const Module& module, const Uses& uses, llvm::ArrayRef<Function*> functions)
    : module_(module), uses_(uses) {
  const auto add = [&](const Inst& inst) {
    indices_[&inst] = insts_.size();
    insts_.push_back(&inst);
  };
  // A function's OpFunction stands for its end.
  for (const Function* function : functions) {
    add(function->def());
    function->forEachInst(add);
  }
  Adjacency<uint32_t>::Pairs edges;
  const auto link = [&](const Inst& from, const Inst& to) { edges.emplace_back(indices_[&from], indices_[&to]); };
  for (const Function* function : functions) {
    function->forEachInst([&](const Inst& inst) {
      if (inst.is(Op::OpFunctionCall) && !module.function(inst[0]).blocks.empty()) {
        link(inst, *module.function(inst[0]).entry().first());
        link(module.def(inst[0]), *inst.next());
      } else if (inst.is(Op::OpReturn) || inst.is(Op::OpReturnValue)) {
        link(inst, function->def());
      } else if (inst.next()) {
        link(inst, *inst.next());
      } else {
        forEachTargetIndex(module, inst, [&](uint32_t index) { link(inst, *module.block(inst[index]).first()); });
      }
    });
  }
  successors_ = {insts_.size(), edges};
  predecessors_ = successors_.reversed(std::identity(), std::identity());
}

std::optional<uint32_t> ShaderFlow::indexOf(const Inst& inst) const {
  const auto found = indices_.find(&inst);
  return found == indices_.end() ? std::nullopt : std::optional(found->second);
}

llvm::BitVector ShaderFlow::select(Test test) const {
  llvm::BitVector selected(insts_.size());
  for (size_t index = 0; index < insts_.size(); ++index)
    selected[index] = test(*insts_[index]);
  return selected;
}

llvm::BitVector ShaderFlow::search(const Adjacency<uint32_t>& edges, const llvm::BitVector& starts,
                                   const llvm::BitVector& stops) {
  llvm::BitVector reached(starts.size());
  llvm::SmallVector<uint32_t, 32> work;
  for (const uint32_t start : starts.set_bits())
    work.push_back(start);
  while (!work.empty()) {
    for (const uint32_t next : edges[work.pop_back_val()]) {
      if (!reached[next] && !stops[next])
        work.push_back(next);
      reached.set(next);
    }
  }
  return reached;
}

Id ShaderFlow::receiver(const Inst& user, Id value) const {
  if (user.is(Op::OpStore)) {
    const Inst* pointer = &module_.def(user[0]);
    while (isAccessChain(pointer->op) || pointer->is(Op::OpCopyObject))
      pointer = &module_.def((*pointer)[0]);
    return user[1] == value ? pointer->id : 0;
  }
  if (user.is(Op::OpReturnValue))
    return user.function()->id();
  return user.is(Op::OpULessThan) && module_.def(user[1]).is(Op::OpArrayLength) ? 0 : user.id;
}

ShaderFlow::Influence ShaderFlow::influenceOf(const llvm::BitVector& sources) const {
  Influence influence{{}, llvm::BitVector(insts_.size())};
  llvm::SmallVector<Id, 32> work;
  const auto reach = [&](Id id) {
    if (id && influence.values.insert(id).second)
      work.push_back(id);
  };
  for (const uint32_t source : sources.set_bits())
    reach(insts_[source]->id);
  while (!work.empty()) {
    const Id value = work.pop_back_val();
    for (const Inst* user : uses_.of(value)) {
      const std::optional<uint32_t> index = indexOf(*user);
      if (!index || user->is(Op::OpArrayLength))
        continue;
      if (user->is(Op::OpBranchConditional) || user->is(Op::OpSwitch))
        influence.branches.set(*index);
      reach(receiver(*user, value));
      if (!user->is(Op::OpFunctionCall))
        continue;
      uint32_t argument = 0;
      for (const Inst& parameter : module_.function((*user)[0]).parameters())
        if ((*user)[++argument] == value)
          reach(parameter.id);
    }
  }
  return influence;
}

} // namespace weave::passes
