#include "passes/control/trips/formulas.h"

#include "ir/analysis/fold.h"
#include "ir/constants.h"
#include "ir/types.h"

#include <llvm/ADT/DenseSet.h>
#include <llvm/ADT/STLExtras.h>

namespace weave::passes::control {

using namespace ir;

std::optional<uint64_t> Formulas::constantOf(Formula formula) const {
  const Node& node = (*this)[formula];
  return isUniform(formula) && node.kind == Kind::Constant ? std::optional(node.bits) : std::nullopt;
}

Formula Formulas::intern(Node node) {
  const auto [entry, isNew] = interned_.try_emplace({node.kind, node.type, node.bits, node.op, node.operands},
                                                    static_cast<Formula>(nodes_.size()));
  if (isNew)
    nodes_.push_back(std::move(node));
  return entry->second;
}

Formula Formulas::u32(uint32_t value) { return constant(intType(module_), value); }
Formula Formulas::boolean(bool value) { return constant(boolType(module_), value ? 1 : 0); }

Formula Formulas::operation(Op op, Id type, std::vector<Formula> operands, uint32_t instruction) {
  llvm::SmallVector<ScalarValue, 3> known;
  for (const Formula operand : operands) {
    if (!isUniform(operand))
      return Formula::Varying;
    if (const std::optional<uint64_t> bits = constantOf(operand))
      known.push_back({(*this)[operand].type, *bits});
  }
  if (known.size() == operands.size())
    if (const std::optional<uint64_t> bits = fold(module_, op, type, known))
      return constant(type, *bits);
  if (op == Op::OpBitcast && (*this)[operands[0]].type == type)
    return operands[0];
  return intern({Kind::Operation, type, instruction, op, std::move(operands)});
}

Formula Formulas::compare(Op op, Formula left, Formula right) {
  const Id type = boolType(module_);
  const std::optional<uint64_t> known = constantOf(right);
  if (op == Op::OpLogicalEqual && known && isUniform(left))
    return *known ? left : operation(Op::OpLogicalNot, type, {left});
  return operation(op, type, {left, right});
}

Formula Formulas::select(Formula condition, Formula ifTrue, Formula ifFalse) {
  if (ifTrue == ifFalse || ifFalse == Formula::Undefined)
    return ifTrue;
  if (ifTrue == Formula::Undefined)
    return ifFalse;
  if (const std::optional<uint64_t> known = constantOf(condition))
    return *known ? ifTrue : ifFalse;
  if (ifTrue == boolean(true) && ifFalse == boolean(false) && isUniform(condition))
    return condition;
  return operation(Op::OpSelect, (*this)[ifTrue].type, {condition, ifTrue, ifFalse});
}

Formula Formulas::connect(Op op, Formula left, Formula right) {
  const Formula neutral = boolean(op == Op::OpLogicalAnd);
  if (left == neutral || left == right)
    return right;
  if (right == neutral || constantOf(left))
    return left;
  return constantOf(right) ? right : operation(op, boolType(module_), {left, right});
}

std::vector<Formula> Formulas::closure(llvm::ArrayRef<Formula> roots) const {
  llvm::DenseSet<Formula> seen;
  std::vector<Formula> found;
  for (std::vector<Formula> work(roots.begin(), roots.end()); !work.empty();) {
    const Formula next = work.back();
    work.pop_back();
    if (!isUniform(next) || !seen.insert(next).second)
      continue;
    found.push_back(next);
    llvm::append_range(work, (*this)[next].operands);
  }
  llvm::sort(found);
  return found;
}

void Formulas::evaluate(llvm::ArrayRef<Formula> formulas, llvm::DenseMap<Formula, uint64_t>& values) const {
  for (const Formula formula : formulas) {
    const Node& node = (*this)[formula];
    if (node.kind == Kind::Constant)
      values[formula] = node.bits;
    if (node.kind != Kind::Operation)
      continue;
    llvm::SmallVector<ScalarValue, 3> known;
    for (const Formula operand : node.operands)
      if (const auto value = values.find(operand); value != values.end())
        known.push_back({(*this)[operand].type, value->second});
    if (known.size() == node.operands.size()) {
      if (const std::optional<uint64_t> bits = fold(module_, node.op, node.type, known))
        values[formula] = *bits;
    } else if (node.op == Op::OpLogicalAnd && !known.empty() && known.front().bits == 0) {
      values[formula] = 0;
    }
  }
}

Id Formulas::emit(Builder& b, Formula formula, llvm::function_ref<Id(Formula)> idOf) const {
  const Node& node = (*this)[formula];
  const Id base = static_cast<Id>(node.bits);
  llvm::SmallVector<Id, 4> operands;
  for (const Formula operand : node.operands)
    operands.push_back(node.kind == Kind::Value ? static_cast<uint32_t>((*this)[operand].bits) : idOf(operand));
  switch (node.kind) {
  case Kind::Constant: return ir::constant(module_, node.type, node.bits);
  case Kind::Value: return b.extract(base, operands);
  case Kind::Load: return b.load(b.accessChain(base, operands));
  case Kind::Length:
    return b.emit(Op::OpArrayLength, node.type, {base, module_.def(pointee(module_, module_.typeOf(base))).size() - 1});
  default: return node.op == Op::OpExtInst ? b.glsl(base, node.type, operands) : b.emit(node.op, node.type, operands);
  }
}

} // namespace weave::passes::control
