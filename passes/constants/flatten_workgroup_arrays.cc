#include "passes/constants/flatten_workgroup_arrays.h"

#include "ir/analysis/uses.h"
#include "ir/builder.h"
#include "ir/constants.h"
#include "ir/types.h"
#include "passes/cleanup/remove_dead_code.h"
#include "passes/constants/spec_ops.h"

#include <llvm/ADT/SmallVector.h>

namespace weave::passes {
namespace {

using namespace ir;

/// The array types of a workgroup variable, from the outermost to the last whose length can be specialized.
llvm::SmallVector<const Inst*, 4> levelsOf(const Module& module, const Inst& variable) {
  llvm::SmallVector<const Inst*, 4> levels;
  if (!variable.is(Op::OpVariable) || variable.as<spv::StorageClass>(0) != spv::StorageClass::Workgroup)
    return levels;
  for (const Inst* type = &module.def(pointee(module, variable.type)); type->is(Op::OpTypeArray);
       type = &module.def((*type)[0]))
    levels.push_back(type);
  while (!levels.empty() && !isSpecConstant(module.def((*levels.back())[1]).op))
    levels.pop_back();
  return levels;
}

class Flattener {
public:
  Flattener(Module& module, Inst& variable)
      : module_(module), variable_(variable), levels_(levelsOf(module, variable)) {}

  void run(const Uses& uses) {
    if (levels_.size() < 2 || !llvm::all_of(levels_, [&](const Inst* level) { return is32Bits((*level)[1]); }) ||
        !findChains(uses))
      return;
    retype();
    for (Chain& chain : llvm::drop_begin(chains_))
      rewrite(chain);
    for (const Chain& chain : llvm::drop_begin(chains_))
      if (chain.depth < levels_.size())
        module_.erase(*chain.inst);
  }

private:
  /// The variable, or an access chain whose base points to it or to one of its rows.
  struct Chain {
    Inst* inst;
    size_t base;
    /// How many of the levels are indexed once it is done.
    size_t depth;
    /// The index into the flat array that the indices of those levels amount to.
    Id index = 0;
  };

  bool is32Bits(Id value) const { return bitWidth(module_, module_.typeOf(value)) == 32; }

  bool findChains(const Uses& uses) {
    chains_.push_back({&variable_, 0, 0});
    for (size_t at = 0; at < chains_.size(); ++at) {
      const size_t left = levels_.size() - chains_[at].depth;
      if (left == 0)
        continue;
      for (Inst* user : uses.of(chains_[at].inst->id)) {
        const Words indices = user->operands(1).take_front(left);
        if (!isAccessChain(user->op) || !llvm::all_of(indices, [&](Id index) { return is32Bits(index); }))
          return false;
        chains_.push_back({user, at, chains_[at].depth + indices.size()});
      }
    }
    return true;
  }

  void retype() {
    Id length = (*levels_.front())[1];
    for (const Inst* level : llvm::drop_begin(levels_))
      length = insertSpecOp(module_, variable_, Op::OpIMul, intType(module_), {length, (*level)[1]});
    const Id array = module_.intern(Op::OpTypeArray, 0, {(*levels_.back())[0], length});
    variable_.type = pointerType(module_, spv::StorageClass::Workgroup, array);
    if (variable_.size() > 1)
      variable_.set(1, nullConstant(module_, array));
  }

  void rewrite(Chain& chain) {
    Builder b(module_, *chain.inst);
    const Id u32 = intType(module_);
    const Chain& base = chains_[chain.base];
    Words indices = chain.inst->operands(1);
    chain.index = base.index;
    for (size_t level = base.depth; level < chain.depth; ++level, indices = indices.drop_front()) {
      const Id row = level ? b.emit(Op::OpIMul, u32, {chain.index, (*levels_[level])[1]}) : 0;
      chain.index = row ? b.emit(Op::OpIAdd, u32, {row, indices.front()}) : indices.front();
    }
    if (chain.depth < levels_.size())
      return;
    llvm::SmallVector<Id, 4> operands{variable_.id, chain.index};
    llvm::append_range(operands, indices);
    module_.setOperands(*chain.inst, operands);
  }

  Module& module_;
  Inst& variable_;
  llvm::SmallVector<const Inst*, 4> levels_;
  /// Each after its base.
  std::vector<Chain> chains_;
};

} // namespace

llvm::Error flattenWorkgroupArrays(ir::Module& module) {
  if (!hasNestedWorkgroupArrays(module, Features(module)))
    return llvm::Error::success();
  const Uses uses(module);
  for (Inst& inst : module.globals)
    Flattener(module, inst).run(uses);
  // The nested types must go, or they would still fix their lengths.
  return removeDeadCode(module);
}

bool hasNestedWorkgroupArrays(const ir::Module& module, const ir::Features& features) {
  if (!features.hasBetween(ir::Op::OpSpecConstantTrue, ir::Op::OpSpecConstantOp))
    return false;
  return llvm::any_of(module.globals, [&](const Inst& inst) { return levelsOf(module, inst).size() > 1; });
}

} // namespace weave::passes
