#include "passes/constants/lower_spec_constant_ops.h"

#include "ir/analysis/workgroup_size.h"
#include "ir/builder.h"
#include "ir/decorations.h"
#include "ir/operands.h"
#include "passes/constants/simplify_spec_constants.h"
#include "passes/constants/spec_ops.h"
#include "passes/support/budget.h"
#include "passes/support/initializers.h"

#include <llvm/ADT/DenseMap.h>

namespace weave::passes {
namespace {

using namespace ir;

class Lowering {
public:
  explicit Lowering(Module& module) : module_(module) {}

  llvm::Error run() {
    for (const Function* function : module_.functions) {
      lower(*function);
      if (llvm::Error failure = budget_.check(function->def()))
        return failure;
    }
    removeUnused();
    return llvm::Error::success();
  }

private:
  void lower(const Function& function) {
    if (function.blocks.empty())
      return;
    Builder start(module_, function.entry(), function.entry().firstOrdinary(), Loc::None);
    computed_.clear();
    seen_.clear();
    function.forEachInst([&](Inst& user) {
      forEachIdIndex(module_, user, [&](uint32_t index) {
        const Id operand = user[index];
        if (!isSpecConstant(module_.def(operand).op) || module_.isDebugRecord(user))
          return;
        if (isComputable(module_.def(operand)) && !needsConstant(module_, user, index))
          user.set(index, compute(start, operand, user.loc));
        else
          keep(operand);
      });
    });
  }

  Id compute(Builder& b, Id constant, Loc use) {
    for (const Inst* inst : specDependencies(module_, constant, seen_)) {
      if (!isComputable(*inst)) {
        keep(inst->id);
        continue;
      }
      b.loc = inst->loc == Loc::None ? use : inst->loc;
      Inst& ordinary = inst->is(Op::OpSpecConstantOp)
                           ? b.insert(inst->as<Op>(0), inst->type, inst->operands(1))
                           : b.insert(Op::OpCompositeConstruct, inst->type, inst->operands());
      remapIds(module_, ordinary, [&](Id id) { return computed_.lookup(id) ? computed_.lookup(id) : id; });
      setName(module_, ordinary.id, nameOf(module_, inst->id));
      computed_[inst->id] = ordinary.id;
      budget_.spend(1 + ordinary.size() / 4);
    }
    return computed_[constant];
  }

  void keep(Id id) {
    if (isSpecConstant(module_.def(id).op))
      specDependencies(module_, id, kept_);
  }

  void removeUnused() {
    const auto keepOperands = [&](const Inst& inst) { forEachId(module_, inst, [&](Id id) { keep(id); }); };
    keep(workgroupSizeConstant(module_));
    llvm::for_each(module_.executionModes, keepOperands);
    for (const Inst& inst : module_.annotations)
      if (inst.is(Op::OpDecorateId))
        keepOperands(inst);
    for (const InstList* list : {&module_.globals, &module_.trailer})
      for (const Inst& inst : *list)
        if (!isComputable(inst) && !module_.isDebugRecord(inst))
          keepOperands(inst);
    for (Inst& inst : module_.globals)
      if (isComputable(inst) && !kept_.contains(inst.id))
        module_.erase(inst);
  }

  Module& module_;
  /// The constants that must stay.
  llvm::DenseSet<Id> kept_;
  /// The values that the current function has for specialization constants, and the constants that it has visited.
  llvm::DenseMap<Id, Id> computed_;
  llvm::DenseSet<Id> seen_;
  Budget budget_{"computing specialization constants in each function"};
};

} // namespace

llvm::Error lowerSpecConstantOps(ir::Module& module) {
  if (llvm::Error failure = simplifySpecConstants(module))
    return failure;
  // Other invocations may see an Output variable, and a library's Private ones have no entry point to set them.
  const bool isLibrary = module.entryPoints.empty();
  const auto isComputed = [&](const Inst& variable) {
    const auto storage = variable.as<spv::StorageClass>(0);
    return isComputable(module.def(variable[1])) &&
           (storage == spv::StorageClass::Function || (storage == spv::StorageClass::Private && !isLibrary));
  };
  if (llvm::Error failure = storeInitializers(module, isComputed))
    return failure;
  return Lowering(module).run();
}

bool hasSpecConstantOperations(const ir::Features& features) {
  return features.hasBetween(ir::Op::OpSpecConstantComposite, ir::Op::OpSpecConstantOp);
}

} // namespace weave::passes
