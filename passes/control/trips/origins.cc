#include "passes/control/trips/origins.h"

#include "ir/types.h"

#include <llvm/ADT/STLExtras.h>

namespace weave::passes::control {

using namespace ir;

namespace {

constexpr size_t kStepsPerInstruction = 200;

bool isLoopHeader(const Block& block) { return block.merge() && block.merge()->is(Op::OpLoopMerge); }

} // namespace

Origins::Origins(const Module& module, const Function& function, const Uniformity& uniformity)
    : module_(module), uniformity_(uniformity), cfg_(module, function, Cfg::Edges::Structured), dominators_(cfg_),
      order_(function.blocks.size(), UINT32_MAX) {
  uint32_t count = 0;
  for (const Block* block : cfg_.reversePostOrder()) {
    order_[block->index] = count++;
    for (const Inst& inst : *block) {
      allowed_ += kStepsPerInstruction;
      if (inst.is(Op::OpVariable)) {
        stores_.try_emplace(inst.id);
      } else if (inst.is(Op::OpStore)) {
        if (const auto found = stores_.find(inst[0]); found != stores_.end())
          found->second.push_back(order(*block));
      } else if (!inst.is(Op::OpLoad) && !stores_.empty() && !module.isDebugRecord(inst)) {
        forEachId(module, inst, [&](Id id) { stores_.erase(id); });
      }
    }
  }
}

Part Origins::trace(Part part) {
  while (part.id && (part.label ? stepInVariable(part) : stepInValue(part)))
    spend(1);
  return part;
}

Id Origins::typeOf(const Part& part) const {
  Id type = part.label ? pointee(module_, module_.typeOf(part.id)) : module_.typeOf(part.id);
  for (const uint32_t index : part.path)
    type = elementType(module_, type, index);
  return type;
}

const Block* Origins::joinOf(const Part& part) const {
  if (part.label)
    return &module_.block(part.label);
  const Inst& def = module_.def(part.id);
  return def.is(Op::OpPhi) ? def.block() : nullptr;
}

bool Origins::isCarried(const Part& part) const {
  const Block& join = *joinOf(part);
  return part.label ? isStoredInLoop(part.id, join) : isLoopHeader(join);
}

Part Origins::incoming(const Part& part, const Block& source) {
  if (part.label)
    return before(part.id, part.path, source.terminator());
  const Inst& phi = module_.def(part.id);
  spend(phi.size());
  for (uint32_t index = 0; index + 1 < phi.size(); index += 2)
    if (phi[index + 1] == source.id)
      return {phi[index], part.path};
  return {};
}

const Block* Origins::latchOf(const Block& header) const {
  for (const Block* source : cfg_.predecessors(header))
    if (cfg_.isReachable(*source) && order(*source) >= order(header))
      return source;
  return nullptr;
}

bool Origins::isStored(Id variable, uint32_t first, uint32_t end) const {
  const std::vector<uint32_t>& blocks = stores_.find(variable)->second;
  const auto found = llvm::lower_bound(blocks, first);
  return found != blocks.end() && *found < end;
}

bool Origins::isStoredInLoop(Id variable, const Block& header) const {
  return isLoopHeader(header) && isStored(variable, order(header), order(module_.block((*header.merge())[0])));
}

/// What `variable` holds just before `inst`.
Part Origins::before(Id variable, std::vector<uint32_t> path, const Inst& inst) {
  const Block& block = *inst.block();
  if (isStored(variable, order(block), order(block) + 1))
    for (const Inst* earlier = inst.previous(); earlier; earlier = earlier->previous()) {
      spend(1);
      if (earlier->is(Op::OpStore) && (*earlier)[0] == variable)
        return {(*earlier)[1], std::move(path)};
    }
  return {variable, std::move(path), block.id};
}

bool Origins::stepInVariable(Part& part) {
  const Block& block = module_.block(part.label);
  const Block* above = dominator(block);
  if (above && (isStoredInLoop(part.id, block) || isStored(part.id, order(*above) + 1, order(block))))
    return false;
  part = above ? before(part.id, std::move(part.path), above->terminator())
               : Part{module_.def(part.id)[1], std::move(part.path)};
  return true;
}

bool Origins::stepInValue(Part& part) {
  const Inst& def = module_.def(part.id);
  std::vector<uint32_t>& path = part.path;
  if (def.function() && !def.is(Op::OpUndef) && uniformity_.isUniform(def.id))
    return false;
  switch (def.op) {
  case Op::OpUndef: part = {}; return true;
  case Op::OpCopyObject: part.id = def[0]; return true;
  case Op::OpCompositeExtract:
    path.insert(path.begin(), def.operands(1).begin(), def.operands(1).end());
    part.id = def[0];
    return true;
  case Op::OpCompositeInsert: {
    const Words indices = def.operands(2);
    const bool isInserted = Words(path).take_front(indices.size()) == indices;
    if (isInserted)
      path.erase(path.begin(), path.begin() + static_cast<std::ptrdiff_t>(indices.size()));
    part.id = def[isInserted ? 0 : 1];
    return true;
  }
  case Op::OpCompositeConstruct:
  case Op::OpConstantComposite:
    if (path.empty() || path.front() >= def.size() || def.size() != elementCount(module_, def.type))
      return false;
    part.id = def[path.front()];
    path.erase(path.begin());
    return true;
  case Op::OpLoad:
    if (!stores_.count(def[0]))
      return false;
    part = before(def[0], std::move(path), def);
    return true;
  default: return false;
  }
}

} // namespace weave::passes::control
