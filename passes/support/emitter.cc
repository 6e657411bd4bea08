#include "passes/support/emitter.h"

#include "ir/constants.h"
#include "ir/decorations.h"
#include "ir/types.h"

#include <llvm/ADT/STLExtras.h>
#include <llvm/Support/MathExtras.h>

namespace weave::passes {

using namespace ir;
using Kind = ExprNode::Kind;

void Emitter::forEachInst(llvm::function_ref<void(Inst&)> rewrite) {
  // By index, since helpers are appended on the way.
  for (size_t index = 0; index < module.functions.size(); ++index) {
    module.functions[index]->forEachInst([&](Inst& inst) {
      moveTo(inst, inst.loc);
      rewrite(inst);
    });
  }
}

void Emitter::moveTo(Inst& inst, Loc loc) {
  if (!nodes_.empty())
    nodes_.clear();
  builder_.emplace(module, inst).loc = loc;
}

Expr Emitter::add(ExprNode node) { return Expr(nodes_.emplace_back(std::move(node))); }

Expr Emitter::view(Id id, Id type) { return add({this, Kind::Word, type, replacements_(id)}); }
Expr Emitter::literal(uint32_t word) { return add({this, Kind::Word, 0, word}); }
Expr Emitter::u32(uint32_t value) { return constant(intType(module), value); }

Expr Emitter::constant(Id type, uint64_t bits) {
  if (!isBool(module, type))
    bits &= llvm::maskTrailingOnes<uint64_t>(std::min(bitWidth(module, type), 64U));
  return add({this, Kind::Constant, type, bits});
}

Expr Emitter::operation(Op op, Id type, llvm::ArrayRef<Expr> operands) {
  return add({this, Kind::Operation, type, 0, op, Exprs(operands.begin(), operands.end())});
}

llvm::SmallVector<Id, 8> Emitter::emitAll(llvm::ArrayRef<Expr> exprs) {
  llvm::SmallVector<Id, 8> ids;
  for (const Expr expr : exprs)
    ids.push_back(emit(expr));
  return ids;
}

Id Emitter::emit(Expr expr) {
  ExprNode& node = expr.node();
  if (node.kind == Kind::Constant)
    return ir::constant(module, node.type, node.bits);
  if (node.kind == Kind::Operation && node.bits == 0) {
    const auto operands = emitAll(node.operands);
    node.bits = isConstant(node.op) ? module.intern(node.op, node.type, operands)
                                    : builder_->emit(node.op, node.type, operands);
  }
  return node.bits;
}

void Emitter::store(Id pointer, Expr value) { builder_->store(pointer, emit(value)); }

void Emitter::replace(Inst& inst, Expr by) {
  const ExprNode& node = by.node();
  if (node.kind != Kind::Operation || node.bits != 0 || isConstant(node.op))
    return replacements_.replace(inst, emit(by));
  module.rewrite(inst, node.op, emitAll(node.operands));
  // These make promises about the operation that is gone.
  for (const auto decoration :
       {spv::Decoration::NoSignedWrap, spv::Decoration::NoUnsignedWrap, spv::Decoration::FPRoundingMode})
    removeDecoration(module, inst.id, decoration);
}

Expr Emitter::call(std::string_view name, llvm::ArrayRef<Expr> arguments, Body body) {
  std::vector<Id> types;
  for (const Expr argument : arguments)
    types.push_back(argument.type());
  Id& function = helpers_[{std::string(name), types}];
  if (!function)
    function = define(name, types, body);
  Exprs operands{literal(function)};
  operands.append(arguments.begin(), arguments.end());
  return operation(Op::OpFunctionCall, module.typeOf(function), operands);
}

Id Emitter::define(std::string_view name, Words parameterTypes, Body body) {
  const Builder caller = *builder_;
  Inst& def = module.create(Op::OpFunction, 0, {word(spv::FunctionControlMask::MaskNone), 0}, caller.loc);
  Function& function = module.createFunction(def);
  setName(module, def.id, name);
  Exprs parameters;
  for (const Id type : parameterTypes) {
    Inst& parameter = module.create(Op::OpFunctionParameter, type, {}, caller.loc);
    function.header.append(parameter);
    setName(module, parameter.id, std::string(1, static_cast<char>('a' + parameters.size())));
    parameters.push_back(value(parameter.id));
  }
  enter(module.createBlock(function));
  const Expr result = body(parameters);
  builder_->emit(Op::OpReturnValue, {emit(result)});
  def.type = result.type();
  def.set(1, functionType(module, def.type, parameterTypes));
  builder_.emplace(caller);
  return def.id;
}

Block& Emitter::newBlock() { return module.createBlock(*builder_->block().function()); }

void Emitter::enter(Block& block) {
  block.function()->blocks.push_back(&block);
  const Loc loc = builder_->loc;
  builder_.emplace(module, block, nullptr, loc);
}

Exprs Emitter::loop(Expr count, llvm::ArrayRef<Expr> state, LoopBody step) {
  emit(count);
  auto initial = emitAll(state);
  initial.push_back(u32Constant(module, 0));
  const Id before = builder_->block().id;
  Block& header = newBlock();
  Block& body = newBlock();
  Block& latch = newBlock();
  Block& merge = newBlock();
  builder_->emit(Op::OpBranch, {header.id});

  enter(header);
  Exprs phis;
  for (size_t index = 0; index < initial.size(); ++index) {
    const Id type = index < state.size() ? state[index].type() : intType(module);
    phis.push_back(value(builder_->emit(Op::OpPhi, type, {initial[index], before, 0, latch.id})));
  }
  const Expr iteration = phis.pop_back_val();
  const Id more = emit(iteration < count);
  builder_->emit(Op::OpLoopMerge, {merge.id, latch.id, word(spv::LoopControlMask::MaskNone)});
  builder_->emit(Op::OpBranchConditional, {more, body.id, merge.id});

  enter(body);
  const auto next = emitAll(step(iteration, phis));
  for (size_t index = 0; index < next.size(); ++index)
    module.def(emit(phis[index])).set(2, next[index]);
  builder_->emit(Op::OpBranch, {latch.id});

  enter(latch);
  const Id following = emit(iteration + 1);
  module.def(emit(iteration)).set(2, following);
  builder_->emit(Op::OpBranch, {header.id});

  enter(merge);
  return phis;
}

void Emitter::returnIf(Expr condition, Expr result) {
  const Id test = emit(condition);
  Block& taken = newBlock();
  Block& merge = newBlock();
  builder_->emit(Op::OpSelectionMerge, {merge.id, word(spv::SelectionControlMask::MaskNone)});
  builder_->emit(Op::OpBranchConditional, {test, taken.id, merge.id});
  enter(taken);
  builder_->emit(Op::OpReturnValue, {emit(result)});
  enter(merge);
}

} // namespace weave::passes
