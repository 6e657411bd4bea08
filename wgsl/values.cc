// One walk from the last step to the first, which sees all uses of a value before its definition.
#include "wgsl/values.h"

#include "ir/images.h"
#include "ir/operands.h"
#include "ir/types.h"
#include "wgsl/coalesce.h"

#include <llvm/ADT/STLExtras.h>

namespace weave::wgsl {
namespace {

using namespace ir;

/// Keeps lines readable, and bounds the recursion of the printer.
constexpr uint8_t kMaxDepth = 6;
constexpr uint8_t kMany = 2;

/// Where an instruction's operands are evaluated.
struct UseSite {
  uint32_t step;
  Id block;
  uint32_t writesAfter = 0;
  uint8_t depth = 0;
  Loc loc = Loc::None;
  /// They may be printed more than once, or somewhere else.
  bool pinned = false;
};

bool isInsertion(Op op) { return op == Op::OpCompositeInsert || op == Op::OpVectorInsertDynamic; }

bool isPlaceType(Op op) {
  return op == Op::OpTypePointer || isBetween(op, Op::OpTypeImage, Op::OpTypeSampledImage) ||
         op == Op::OpTypeAccelerationStructureKHR;
}

bool takesDerivative(Op op) {
  return isBetween(op, Op::OpDPdx, Op::OpFwidthCoarse) || op == Op::OpImageSampleImplicitLod ||
         op == Op::OpImageSampleDrefImplicitLod || op == Op::OpImageSampleProjImplicitLod ||
         op == Op::OpImageSampleProjDrefImplicitLod || op == Op::OpImageQueryLod;
}

/// Whether the result depends on the operands alone, and not on other invocations or on an image.
bool mayMove(Op op) {
  return isBetween(op, Op::OpVectorExtractDynamic, Op::OpTranspose) ||
         isBetween(op, Op::OpConvertFToU, Op::OpBitCount) || op == Op::OpExtInst || op == Op::OpArrayLength ||
         op == Op::OpCopyLogical;
}

} // namespace

class ValuePlanner {
public:
  ValuePlanner(Values& values, std::span<const Step> steps)
      : values_(values), module_(values.module_), plans_(values.plans_), steps_(steps) {}

  void run() {
    firstLeave_ = llvm::find_if(steps_, [](const Step& s) { return s.kind == Step::Kind::Leave; }) - steps_.begin();
    for (uint32_t index = steps_.size(); index-- > 0;)
      visit(steps_[index], index);
    // An override is listed again by the next function that uses it.
    for (const Id id : values_.overrides)
      plans_[id].form = Form::Override;
  }

private:
  void visit(const Step& step, uint32_t index) {
    switch (step.kind) {
    case Step::Kind::Code: return visitCode(step, index);
    case Step::Kind::Declare:
      for (const Inst* phi = step.block->first(); phi->is(Op::OpPhi); phi = phi->next())
        name(*phi, step);
      return;
    case Step::Kind::End:
      for (const Inst* phi = step.block->first(); step.endsLoop && phi->is(Op::OpPhi); phi = phi->next())
        plans_[phi->id].lastUseInLoop = 0;
      return;
    case Step::Kind::Copies:
    case Step::Kind::BreakIf:
      for (const Copy& copy : step.copies) {
        if (step.declares)
          name(*copy.phi, step);
        use(copy.value, {.step = index, .block = step.block->id, .loc = locationOf(*copy.phi)});
      }
      if (step.kind == Step::Kind::Copies)
        return;
      [[fallthrough]];
    case Step::Kind::If:
    case Step::Kind::Switch:
    case Step::Kind::Leave: {
      const Inst& last = step.block->terminator();
      return use(last[0], {.step = index, .block = step.block->id, .loc = last.loc});
    }
    default: return;
    }
  }

  Loc locationOf(const Inst& inst) const { return inst.loc != Loc::None ? inst.loc : plans_[inst.id].firstUse; }

  void use(Id id, const UseSite& site) {
    Plan& plan = plans_[id];
    plan.uses = site.pinned || plan.uses != 0 ? kMany : 1;
    plan.lastUse = std::max(plan.lastUse, site.step);
    plan.lastUseInLoop = std::max(plan.lastUseInLoop, site.step);
    plan.block = site.block;
    plan.writesAfter = site.writesAfter;
    plan.depth = site.depth;
    if (site.loc != Loc::None)
      plan.firstUse = site.loc;
    if (plan.form == Form::Override)
      listOverride(id);
  }

  void listOverride(Id id) {
    plans_[id].form = Form::Named;
    values_.overrides.push_back(id);
  }

  void name(const Inst& inst, const Step& step) {
    Plan& plan = plans_[inst.id];
    plan.declared = &step - steps_.data();
    plan.form = plan.lastUse >= step.end ? Form::Hoisted : Form::Named;
    if (plan.form == Form::Hoisted)
      values_.hoisted.push_back(&inst);
  }

  void visitCode(const Step& step, uint32_t index) {
    const Inst* merge = step.block->merge();
    UseSite here{index, step.block->id};
    for (const Inst* inst = (merge ? merge : step.block->last())->previous(); inst && !inst->is(Op::OpPhi);
         inst = inst->previous()) {
      const bool used = inst->id && plans_[inst->id].uses != 0;
      here.loc = locationOf(*inst);
      if (isBetween(inst->op, Op::OpSNegate, Op::OpBitCount) && !inst->is(Op::OpSelect)) {
        if (used)
          visitArithmetic(*inst, step, here);
      } else if (module_.isDebugRecord(*inst) || inst->is(Op::OpUndef)) {
        continue;
      } else if (hasSideEffects(module_, *inst)) {
        ++here.writesAfter;
        visitEffect(*inst, step, here, used);
      } else if (used) {
        visitValue(*inst, step, here);
      }
    }
  }

  void visitEffect(const Inst& inst, const Step& step, UseSite site, bool used) {
    // A compare-exchange is printed as a loop, which always sets a variable.
    site.pinned = inst.is(Op::OpAtomicCompareExchange) || inst.is(Op::OpAtomicCompareExchangeWeak);
    if (used || site.pinned)
      name(inst, step);
    else if (inst.id)
      plans_[inst.id].form = Form::Effect;
    useOperands(inst, site);
  }

  static UseSite siteOfUser(const Plan& plan, Loc loc) {
    return {plan.lastUse, plan.block, plan.writesAfter, static_cast<uint8_t>(plan.depth + 1), loc};
  }

  /// The commonest case of `visitValue`: each operand is an id, and is printed once.
  void visitArithmetic(const Inst& inst, const Step& step, UseSite site) {
    Plan& plan = plans_[inst.id];
    if (plan.uses == 1 && plan.block == site.block && plan.depth < kMaxDepth && !isNamed(inst) &&
        llvm::any_of(inst.operands(), [&](Id id) { return isRuntime(id); })) {
      plan.form = Form::Folded;
      site = siteOfUser(plan, site.loc);
    } else {
      name(inst, step);
    }
    for (const Id id : inst.operands())
      use(id, site);
  }

  bool isNamed(const Inst& inst) const {
    bool named = false;
    module_.forEachAttached(inst.id, [&](const Inst& attached) { named |= attached.is(Op::OpName); });
    return named;
  }

  bool isRuntime(Id id) const { return plans_[id].form != Form::Constant && !module_.def(id).is(Op::OpUndef); }

  void visitValue(const Inst& inst, const Step& step, UseSite site) {
    Plan& plan = plans_[inst.id];
    const bool alone = plan.uses == 1 && plan.block == site.block;
    const UseSite user = siteOfUser(plan, site.loc);
    if (const Op type = module_.def(inst.type).op; isPlaceType(type) && !inst.is(Op::OpVariable)) {
      plan.form = Form::Place;
      site = user;
      site.depth = std::min(site.depth, kMaxDepth);
      site.pinned = !alone || type != Op::OpTypePointer || inst.is(Op::OpImageTexelPointer);
    } else if (alone && plan.root && isInsertion(inst.op)) {
      plan.form = Form::Shared;
    } else if (alone && plan.depth < kMaxDepth && mayFold(inst, plan.writesAfter == site.writesAfter)) {
      plan.form = Form::Folded;
      site = user;
    } else if (mayRepeat(inst)) {
      plan.form = Form::Folded;
      site = user;
      site.pinned = true;
    } else {
      name(inst, step);
    }

    if (takesDerivative(inst.op)) {
      values_.hasDerivative = true;
      values_.hasConditionalDerivative |= step.nested || site.step > firstLeave_;
    } else if (isInsertion(inst.op)) {
      const Id source = inst[inst.is(Op::OpCompositeInsert) ? 1 : 0];
      plans_[source].root = plan.form == Form::Shared ? plan.root : inst.id;
    }
    useOperands(inst, site);
  }

  bool mayFold(const Inst& inst, bool memoryIsSame) const {
    if (isInsertion(inst.op) || isNamed(inst))
      return false;
    if (inst.is(Op::OpLoad))
      return memoryIsSame || isReadOnly(storageClass(module_, module_.typeOf(inst[0])));
    // Folding an operation on constants alone would make a const-expression of it.
    return mayMove(inst.op) && hasRuntimeOperand(inst);
  }

  /// Whether `inst` is as short and as cheap to spell out at each use as a name of its own would be.
  bool mayRepeat(const Inst& inst) const {
    if ((!inst.is(Op::OpLoad) && !inst.is(Op::OpCompositeExtract)) || isNamed(inst))
      return false;
    const Inst& source = module_.def(inst[0]);
    if (inst.is(Op::OpLoad))
      return source.is(Op::OpVariable) && source.as<spv::StorageClass>(0) == spv::StorageClass::Input;
    // A name for a whole struct or array in memory would copy all of it.
    return isRuntime(source.id) && inst.size() <= 3 && (!source.is(Op::OpLoad) || isVector(module_, source.type));
  }

  static bool isReadOnly(spv::StorageClass storage) {
    return storage == spv::StorageClass::Input || storage == spv::StorageClass::Uniform ||
           storage == spv::StorageClass::PushConstant;
  }

  template <class Visit>
  void forEachPrinted(const Inst& inst, Visit visit) const {
    if (inst.is(Op::OpExtInst) && module_.extSet(inst) == ExtSet::Glsl)
      return (void)llvm::for_each(inst.operands(2), visit);
    if (!inst.is(Op::OpVectorShuffle))
      return forEachId(module_, inst, visit);
    for (const uint32_t vector : {0, 1})
      if (shuffleReads(module_, inst, vector))
        visit(inst[vector]);
  }

  bool hasRuntimeOperand(const Inst& inst) const {
    bool found = false;
    forEachPrinted(inst, [&](Id id) { found = found || isRuntime(id); });
    return found;
  }

  void useOperands(const Inst& inst, UseSite site) {
    site.pinned |= inst.is(Op::OpVectorShuffle) && shuffleReads(module_, inst, 0) && shuffleReads(module_, inst, 1);
    forEachPrinted(inst, [&](Id id) { use(id, site); });
    // WGSL takes the layer as an argument of its own.
    if (isBetween(inst.op, Op::OpImageSampleImplicitLod, Op::OpImageWrite) && hasLayerCoordinate(module_, inst))
      use(inst[1], site);
  }

  Values& values_;
  const Module& module_;
  std::vector<Plan>& plans_;
  std::span<const Step> steps_;
  uint32_t firstLeave_ = 0;
};

Values::Values(const Module& module) : module_(module), plans_(module.bound()) {
  for (const Inst& inst : module.globals) {
    if (isConstant(inst.op) || inst.is(Op::OpUndef))
      plans_[inst.id].form = Form::Constant;
    else if (isBetween(inst.op, Op::OpSpecConstantTrue, Op::OpSpecConstant))
      plans_[inst.id].form = Form::Override;
  }
}

void Values::plan(const Function& function, std::span<const Step> steps) {
  hoisted.clear();
  overrides.clear();
  hasDerivative = hasConditionalDerivative = false;
  // A function that is printed once more starts afresh.
  if (!planned_.insert(function.id()).second)
    function.forEachInst([&](const Inst& inst) { plans_[inst.id] = {}; });
  ValuePlanner(*this, steps).run();
  coalescePhis(module_, steps, plans_);
  std::erase_if(hoisted, [&](const Inst* inst) { return plans_[inst->id].form == Form::Shared; });
}

bool Values::printsStatement(const Inst& inst) const {
  if (!inst.id)
    return !isMerge(inst.op);
  const Form form = (*this)[inst.id].form;
  return form != Form::None && form != Form::Folded && form != Form::Place && !inst.is(Op::OpPhi);
}

bool shuffleReads(const Module& module, const Inst& shuffle, uint32_t vector) {
  const uint32_t count = componentCount(module, module.typeOf(shuffle[0]));
  // An undefined component is taken from the first vector.
  return llvm::any_of(shuffle.operands(2),
                      [&](uint32_t index) { return (index >= count && index != UINT32_MAX) == (vector == 1); });
}

} // namespace weave::wgsl
