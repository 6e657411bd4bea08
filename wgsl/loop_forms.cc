#include "wgsl/loop_forms.h"

#include "ir/types.h"
#include "wgsl/copies.h"

#include <llvm/ADT/DenseSet.h>
#include <llvm/ADT/STLExtras.h>

namespace weave::wgsl {
namespace {

using namespace ir;
using Kind = Step::Kind;

class Chooser {
public:
  Chooser(const Module& module, const Values& values, std::span<const Step> steps, uint32_t loop)
      : module_(module), values_(values), steps_(steps), index_(loop), loop_(steps[loop]) {}

  LoopForm run() const {
    LoopForm form{.test = findTest(), .omitsContinuing = true};
    if (!loop_.continuing)
      return form;
    // The End of the continuing statement is just before that of the loop.
    const uint32_t first = skipSilent(loop_.continuing + 1);
    const uint32_t last = loop_.end - 2;
    if (first > last)
      return form;
    if (steps_[last].kind == Kind::BreakIf)
      return {};

    // After a `continue`, nothing but the update of a `for` would run.
    const bool isAll = skipSilent(first + 1) > last;
    if (form.test && steps_[last].kind == Kind::Copies && (!loop_.isContinued || first == last))
      form.increment = findIncrement(steps_[last], steps_[form.test]);
    if (form.test && steps_[first].kind == Kind::Code && isAll)
      form.store = findStore(*steps_[first].block);
    if (loop_.isContinued && !form.increment && !form.store)
      return {};
    if (form.increment)
      form.initializer = findInitializer(*form.increment->phi);
    if (form.initializer)
      form.bound = findBound(steps_[form.test]);
    return form;
  }

private:
  uint32_t skipSilent(uint32_t index) const {
    while (isSilent(values_, steps_[index]))
      ++index;
    return index;
  }

  uint32_t findTest() const {
    const uint32_t test = skipSilent(index_ + 1);
    if (steps_[test].kind != Kind::If)
      return 0;
    const uint32_t exit = skipSilent(test + 1);
    return exit + 1 == steps_[test].end && (steps_[exit].kind == Kind::Break || isOnlyWayOn(steps_[exit])) ? test : 0;
  }

  /// Whether `exit` is a `return` that could follow the loop, since nothing else gets there.
  bool isOnlyWayOn(const Step& exit) const {
    return exit.kind == Kind::Leave && exit.block->terminator().is(Op::OpReturn) && !loop_.isBroken;
  }

  /// Whether `value` is the length of a buffer's array, or is read from a fixed place in memory that cannot change.
  bool isInvariantRead(const Inst& value) const {
    if (!value.is(Op::OpLoad))
      return value.is(Op::OpArrayLength) && module_.def(value[0]).is(Op::OpVariable);
    const Inst* pointer = &module_.def(value[0]);
    for (; isAccessChain(pointer->op); pointer = &module_.def((*pointer)[0]))
      if (!llvm::all_of(pointer->operands(1), [&](Id index) { return values_[index].form == Form::Constant; }))
        return false;
    const auto storage = storageClass(module_, pointer->type);
    return storage == spv::StorageClass::Uniform || storage == spv::StorageClass::PushConstant;
  }

  const Inst* findBound(const Step& test) const {
    const Inst& comparison = module_.def(test.block->terminator()[0]);
    if (values_[comparison.id].form != Form::Folded ||
        !isBetween(comparison.op, Op::OpUGreaterThan, Op::OpSLessThanEqual))
      return nullptr;
    for (const Id operand : comparison.operands())
      if (values_[operand].form == Form::Folded && isInvariantRead(module_.def(operand)))
        return &module_.def(operand);
    return nullptr;
  }

  bool reads(Id value, llvm::function_ref<bool(Id)> matches) const {
    bool found = false;
    forEachLeaf(module_, values_, value, [&](Id leaf) { found = found || matches(leaf); });
    return found;
  }

  /// The head of a `for` does not see what its body declares.
  bool readsBody(Id value) const {
    return reads(value, [&](Id leaf) { return values_[leaf].form == Form::Named && values_[leaf].declared > index_; });
  }

  /// Whether `copy` can wait until the other copies of its step are done.
  bool mayComeLast(const Copy& copy, const Step& step) const {
    llvm::SmallDenseSet<Id, 8> changed;
    for (const Copy& other : step.copies)
      if (&other != &copy && !isIdle(values_, other))
        changed.insert(values_.variableOf(other.phi->id));
    return (changed.empty() || !loop_.isContinued || &step != &steps_[loop_.end - 2]) &&
           !reads(copy.value, [&](Id leaf) { return changed.contains(leaf); });
  }

  /// The copy to a variable that the test reads.
  const Copy* findIncrement(const Step& step, const Step& test) const {
    llvm::SmallDenseSet<Id, 8> tested;
    forEachLeaf(module_, values_, test.block->terminator()[0], [&](Id leaf) { tested.insert(leaf); });
    for (const Copy& copy : step.copies)
      if (!isIdle(values_, copy) && tested.contains(values_.variableOf(copy.phi->id)) && !readsBody(copy.value) &&
          mayComeLast(copy, step))
        return &copy;
    return nullptr;
  }

  const Inst* findStore(const Block& block) const {
    const Inst* found = nullptr;
    for (const Inst* inst = block.first(); inst->next(); inst = inst->next())
      if (values_.printsStatement(*inst) && (std::exchange(found, inst) || !inst->is(Op::OpStore)))
        return nullptr;
    return found && !readsBody((*found)[0]) && !readsBody((*found)[1]) ? found : nullptr;
  }

  const Copy* findInitializer(const Inst& phi) const {
    const Plan& plan = values_[phi.id];
    const Step& step = steps_[plan.declared];
    if (plan.form != Form::Named || plan.lastUse >= loop_.end || step.kind != Kind::Copies)
      return nullptr;
    for (uint32_t index = plan.declared + 1; index < index_; ++index)
      if (steps_[index].kind != Kind::Declare)
        return nullptr;
    const auto copy = llvm::find_if(step.copies, [&](const Copy& each) { return each.phi == &phi; });
    return copy != step.copies.end() && mayComeLast(*copy, step) ? &*copy : nullptr;
  }

  const Module& module_;
  const Values& values_;
  std::span<const Step> steps_;
  const uint32_t index_;
  const Step& loop_;
};

} // namespace

LoopForm chooseLoopForm(const Module& module, const Values& values, std::span<const Step> steps, uint32_t loop) {
  return Chooser(module, values, steps, loop).run();
}

bool isSilent(const Values& values, const Step& step) {
  switch (step.kind) {
  case Kind::Declare:
    return llvm::none_of(*step.block,
                         [&](const Inst& phi) { return phi.is(Op::OpPhi) && values[phi.id].form == Form::Named; });
  case Kind::Code:
    return llvm::none_of(*step.block, [&](const Inst& inst) { return inst.next() && values.printsStatement(inst); });
  case Kind::Copies: return llvm::all_of(step.copies, [&](const Copy& copy) { return isIdle(values, copy); });
  default: return false;
  }
}

} // namespace weave::wgsl
