#include "passes/arithmetic/expand_arithmetic.h"

#include "ir/types.h"
#include "passes/arithmetic/expansions.h"
#include "passes/checks/check_number_types.h"

#include <llvm/ADT/STLExtras.h>

namespace weave::passes {
namespace {

using namespace ir;
using namespace target;

class Rules {
public:
  Rules() {
    for (const auto subject : {floatExpansions(), integerExpansions(), bitExpansions(), compositeExpansions()}) {
      for (const Expansion& rule : subject) {
        const size_t slot = slotOf(rule.key.op, rule.key.instruction);
        bySlot_.resize(std::max(bySlot_.size(), slot + 1));
        bySlot_[slot] = &rule;
        all_.push_back(&rule);
      }
    }
  }

  const Expansion* find(const Module& module, const Inst& inst, Target target) const {
    if (inst.is(Op::OpExtInst) && (inst[1] >= GLSLstd450Count || module.extSet(inst) != ExtSet::Glsl))
      return nullptr;
    const size_t slot = slotOf(inst.op, inst[1]);
    const Expansion* rule = slot < bySlot_.size() ? bySlot_[slot] : nullptr;
    if (!rule || (rule->applies && !rule->applies(module, inst, target)))
      return nullptr;
    return hasOrdinaryTypes(module, inst) ? rule : nullptr;
  }

  bool mayApply(const Features& features) const {
    return llvm::any_of(all_, [&](const Expansion* rule) {
      return rule->key.op == Op::OpExtInst ? features.hasGlsl(rule->key.instruction) : features.has(rule->key.op);
    });
  }

private:
  static size_t slotOf(Op op, uint32_t instruction) {
    return op == Op::OpExtInst ? instruction : word(GLSLstd450Count) + word(op);
  }

  std::vector<const Expansion*> bySlot_;
  std::vector<const Expansion*> all_;
};

const Rules& rules() {
  static const Rules kRules;
  return kRules;
}

Expr fit(Expr value, Id type) { return isInt(value.module(), type) ? convert(value, type) : value; }

} // namespace

void Site::replace(Expr by) const { e.replace(inst, fit(by, inst.type)); }

void Site::replace(std::initializer_list<Expr> members) const {
  Exprs fitted;
  for (const Expr member : members)
    fitted.push_back(fit(member, elementType(e.module, inst.type, fitted.size())));
  e.replace(inst, construct(inst.type, fitted));
}

llvm::Error expandArithmetic(Module& module, Target target) {
  Emitter e(module);
  // By index, since helpers are appended on the way.
  for (size_t index = 0; index < module.functions.size(); ++index) { // It grows.
    module.functions[index]->forEachInst([&, &table = rules()](Inst& inst) {
      if (const Expansion* rule = table.find(module, inst, target)) {
        e.moveTo(inst, inst.loc);
        rule->expand({e, inst, target});
      }
    });
  }
  e.finish();
  // The bits of an f64 are read as an integer.
  if (llvm::any_of(module.globals, [](const Inst& inst) { return inst.is(Op::OpTypeInt) && inst[0] == 64; }))
    module.addCapability(spv::Capability::Int64);
  return llvm::Error::success();
}

bool needsExpansion(const Module& module, const Inst& inst, Target target) {
  return rules().find(module, inst, target) != nullptr;
}

bool needsArithmeticExpanded(const Module& module, const Features& features, Target target) {
  const Rules& table = rules();
  if (!table.mayApply(features))
    return false;
  for (const Function* function : module.functions)
    for (const Block* block : function->blocks)
      for (const Inst& inst : *block)
        if (table.find(module, inst, target))
          return true;
  return false;
}

} // namespace weave::passes
