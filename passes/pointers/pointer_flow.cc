#include "passes/pointers/pointer_flow.h"

#include "ir/operands.h"
#include "ir/types.h"
#include "passes/support/pointer_types.h"

namespace weave::passes {

using namespace ir;

bool accessesCell(const Module& module, const Inst& inst) {
  if (!inst.is(Op::OpLoad) && !inst.is(Op::OpStore))
    return false;
  return isReference(module, inst.is(Op::OpLoad) ? inst.type : module.typeOf(inst[1])) &&
         pointsToOwnMemory(module, module.typeOf(inst[0]));
}

Targets PointerFlow::find(const Index& index, Id id) const {
  const auto entry = index.find(id);
  return entry == index.end() ? Targets() : Targets(nodes_[entry->second].targets);
}

uint32_t PointerFlow::nodeIn(Index& index, Id id) {
  const auto [entry, added] = index.try_emplace(id, nodes_.size());
  if (added)
    nodes_.emplace_back();
  return entry->second;
}

uint32_t PointerFlow::operand(Id reference) {
  const bool isNew = values_.find(reference) == values_.end();
  const uint32_t node = nodeIn(values_, reference);
  if (const Inst& def = module_.def(reference); isNew && !def.block() && !def.is(Op::OpUndef))
    add(node, def.is(Op::OpConstantNull) ? AccessPath::Null : paths_.root(reference));
  return node;
}

void PointerFlow::seed(Id parameter, Targets targets) {
  const uint32_t node = nodeIn(values_, parameter);
  for (const AccessPath path : targets)
    add(node, path);
}

void PointerFlow::add(uint32_t node, AccessPath path) {
  if (!known_.insert({node, word(path)}).second)
    return;
  budget_.spend(nodes_[node].targets.empty() ? 0 : 1);
  nodes_[node].targets.push_back(path);
  news_.emplace_back(node, path);
}

void PointerFlow::connect(uint32_t from, uint32_t to) {
  if (from == to || !edges_.insert({from, to}).second)
    return;
  nodes_[from].copies.push_back(to);
  for (const AccessPath path : nodes_[from].targets)
    add(to, path);
}

void PointerFlow::constrain(const Inst& inst) {
  if (module_.isDebugRecord(inst))
    return;
  forEachId(module_, inst, [&](Id id) {
    if (isReference(module_, module_.typeOf(id)) && !module_.def(id).is(Op::OpFunction))
      operand(id);
  });
  if (accessesCell(module_, inst))
    return nodes_[operand(inst[0])].users.push_back(&inst);
  if (!isReference(module_, inst.type) || inst.is(Op::OpUndef))
    return;
  const uint32_t result = nodeIn(values_, inst.id);
  if (isAccessChain(inst.op) || isPtrAccessChain(inst.op)) {
    nodes_[operand(inst[0])].users.push_back(&inst);
  } else if (isCopy(module_, inst) || loadsHandle(module_, inst)) {
    connect(operand(inst[0]), result);
  } else if (inst.is(Op::OpPhi)) {
    for (uint32_t index = 0; index < inst.size(); index += 2)
      connect(operand(inst[index]), result);
  } else if (inst.is(Op::OpSelect)) {
    connect(operand(inst[1]), result);
    connect(operand(inst[2]), result);
  } else {
    add(result, paths_.root(inst.id));
  }
}

llvm::Error PointerFlow::passThrough(const Inst& user, AccessPath path) {
  if (!user.is(Op::OpLoad) && !user.is(Op::OpStore)) {
    const std::optional<AccessPath> part = paths_.chain(path, user.operands(isPtrAccessChain(user.op) ? 2 : 1));
    if (!part)
      return error(user, "invalid SPIR-V: the indices of an access chain do not fit what it points into");
    add(nodeIn(values_, user.id), *part);
  } else if (const Id cell = paths_.rootOf(path)) {
    if (!module_.def(cell).is(Op::OpVariable))
      return error(user, "cannot tell which variable this pointer to a pointer comes from");
    if (user.is(Op::OpLoad))
      connect(nodeIn(cells_, cell), nodeIn(values_, user.id));
    else
      connect(operand(user[1]), nodeIn(cells_, cell));
  }
  return llvm::Error::success();
}

llvm::Error PointerFlow::solve(const Function& function) {
  for (const Block* block : function.blocks) {
    for (const Inst& inst : *block) {
      constrain(inst);
      if (budget_.isSpent())
        return budget_.check(inst);
    }
  }
  for (size_t next = 0; next < news_.size(); ++next) {
    const auto [node, path] = news_[next];
    for (const uint32_t copy : nodes_[node].copies)
      add(copy, path);
    for (const Inst* user : nodes_[node].users)
      if (llvm::Error failure = passThrough(*user, path))
        return failure;
    if (budget_.isSpent())
      return budget_.check(function.def());
  }
  return llvm::Error::success();
}

} // namespace weave::passes
