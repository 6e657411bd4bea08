#include "passes/control/trips/agreed_values.h"

#include "ir/analysis/entry_points.h"
#include "ir/analysis/workgroup_size.h"
#include "ir/constants.h"
#include "ir/types.h"
#include "passes/stages/lower_built_ins.h"
#include "target/stage_interface.h"

#include <llvm/ADT/STLExtras.h>
#include <llvm/Support/MathExtras.h>
#include <llvm/Support/SaveAndRestore.h>
#include <spirv/unified1/GLSL.std.450.h>

namespace weave::passes::control {

using namespace ir;
using Kind = Formulas::Kind;

namespace {

/// Whether `inst` works on each component alone, and gives the same bits wherever it stands. Float arithmetic does not:
/// a driver may contract it in one place and not in another.
bool isRepeatable(const Module& module, const Inst& inst) {
  switch (inst.op) {
  case Op::OpSNegate:
  case Op::OpIAdd:
  case Op::OpISub:
  case Op::OpIMul:
  case Op::OpUDiv:
  case Op::OpSDiv:
  case Op::OpUMod:
  case Op::OpSRem:
  case Op::OpSMod:
  case Op::OpUConvert:
  case Op::OpSConvert:
  case Op::OpBitCount: return true;
  case Op::OpBitcast: return componentCount(module, inst.type) == componentCount(module, module.typeOf(inst[0]));
  case Op::OpExtInst:
    return module.extSet(inst) == ExtSet::Glsl &&
           llvm::is_contained(std::initializer_list<GLSLstd450>{GLSLstd450SAbs, GLSLstd450UMin, GLSLstd450SMin,
                                                                GLSLstd450UMax, GLSLstd450SMax, GLSLstd450UClamp,
                                                                GLSLstd450SClamp, GLSLstd450FindILsb,
                                                                GLSLstd450FindUMsb, GLSLstd450FindSMsb},
                              inst.as<GLSLstd450>(1));
  default:
    return isBetween(inst.op, Op::OpLogicalEqual, Op::OpSLessThanEqual) ||
           isBetween(inst.op, Op::OpShiftRightLogical, Op::OpNot);
  }
}

} // namespace

Formula AgreedValues::of(const Part& untraced, uint32_t scope) {
  if (depth_ > kDeepestFormula || origins_.isExhausted())
    return Formula::Varying;
  const llvm::SaveAndRestore deeper(depth_, depth_ + 1);
  origins_.spend(1);
  const Part part = origins_.trace(untraced);
  if (!part.id)
    return Formula::Undefined;
  const auto [entry, isNew] = known_.try_emplace({scope, part}, Formula::Varying);
  if (isNew && isScalar(module_, origins_.typeOf(part)))
    entry->second = compute(part, scope);
  return entry->second;
}

Formula AgreedValues::compute(const Part& part, uint32_t scope) {
  const Id type = origins_.typeOf(part);
  if (!part.label) {
    const Inst& def = module_.def(part.id);
    if (const std::optional<uint64_t> bits = def.is(Op::OpConstantNull) ? 0 : constantValue(module_, def.id))
      return formulas_.constant(type, *bits);
    if (!def.function() || uniformity_.isUniform(def.id)) {
      std::vector<Formula> indices;
      indices.reserve(part.path.size());
      for (const uint32_t index : part.path)
        indices.push_back(formulas_.u32(index));
      return formulas_.intern({Kind::Value, type, def.id, Op::OpNop, std::move(indices)});
    }
    if (!def.is(Op::OpPhi))
      return ofInstruction(def, part, scope);
  }
  return origins_.isCarried(part) ? ofCarried(part, scope) : ofJoin(part, scope);
}

Formula AgreedValues::ofInstruction(const Inst& def, const Part& part, uint32_t scope) {
  if (def.is(Op::OpLoad))
    return ofLoad(def, part, scope);
  if (def.is(Op::OpArrayLength))
    return formulas_.operation(Op::OpBitcast, def.type, {lengthOf(def[0])});
  return isRepeatable(module_, def) ? ofOperation(def, part, scope) : Formula::Varying;
}

Formula AgreedValues::ofOperation(const Inst& def, const Part& part, uint32_t scope) {
  const Id type = origins_.typeOf(part);
  std::vector<Formula> operands;
  for (const Id id : def.operands(def.is(Op::OpExtInst) ? 2 : 0))
    operands.push_back(of(isScalar(module_, module_.typeOf(id)) ? Part{id} : Part{id, part.path}, scope));
  if (def.is(Op::OpSelect))
    return formulas_.select(operands[0], operands[1], operands[2]);
  if (def.is(Op::OpBitcast) && formulas_[operands[0]].kind == Kind::AtLeast && isInt(module_, type))
    return operands[0];
  return formulas_.operation(def.op, type, std::move(operands), def.is(Op::OpExtInst) ? def[1] : 0);
}

Formula AgreedValues::lengthOf(Id variable) {
  if (!module_.def(variable).is(Op::OpVariable))
    return Formula::Varying;
  return formulas_.intern({Kind::Length, intType(module_), variable});
}

/// The formula runs without the bounds checks that guarded `load`, so it clamps each index.
Formula AgreedValues::ofLoad(const Inst& load, const Part& part, uint32_t scope) {
  std::vector<Formula> indices;
  for (const uint32_t index : llvm::reverse(part.path))
    indices.push_back(formulas_.u32(index));
  const Inst* base = &module_.def(load[0]);
  for (; isAccessChain(base->op); base = &module_.def((*base)[0]))
    for (const Id index : llvm::reverse(base->operands(1)))
      indices.push_back(of({index}, scope));
  std::ranges::reverse(indices);
  if (!base->is(Op::OpVariable))
    return Formula::Varying;
  const Id scalar = origins_.typeOf(part);
  if (!uniformity_.isConstant(base->id)) {
    const std::optional<uint64_t> axis = indices.empty() ? 0 : formulas_.constantOf(indices.front());
    return axis ? ofInvocationId(base->id, scalar, *axis) : Formula::Varying;
  }

  const Id word = intType(module_);
  Id type = pointee(module_, base->type);
  if (isArray(module_, type))
    return Formula::Varying;
  for (Formula& index : indices) {
    const std::optional<uint32_t> count = elementCount(module_, type);
    const std::optional<uint64_t> fixed = formulas_.constantOf(index);
    if (!fixed || !count || *fixed >= *count) {
      const bool isTail = module_.def(type).is(Op::OpTypeRuntimeArray) && &index == &indices.front() + 1;
      if (!formulas_.isUniform(index) || bitWidth(module_, formulas_[index].type) != 32 || (!count && !isTail))
        return Formula::Varying;
      const Formula length = count ? formulas_.u32(*count) : lengthOf(base->id);
      const Formula last = formulas_.operation(Op::OpISub, word, {length, formulas_.u32(1)});
      const Formula wanted = formulas_.operation(Op::OpBitcast, word, {index});
      index = formulas_.operation(Op::OpExtInst, word, {wanted, last}, GLSLstd450UMin);
    }
    type = elementType(module_, type, static_cast<uint32_t>(fixed.value_or(0)));
  }
  return formulas_.intern({Kind::Load, scalar, base->id, Op::OpNop, std::move(indices)});
}

Formula AgreedValues::ofInvocationId(Id variable, Id type, uint64_t axis) {
  const auto builtIn = target::builtInOf(module_, variable);
  if (axis > 2 || !isInt(module_, type) || bitWidth(module_, type) != 32)
    return Formula::Varying;
  if (builtIn == spv::BuiltIn::LocalInvocationId || builtIn == spv::BuiltIn::LocalInvocationIndex)
    return formulas_.intern({Kind::AtLeast, intType(module_), 1, Op::OpNop, {formulas_.u32(0)}});
  if (builtIn != spv::BuiltIn::GlobalInvocationId)
    return Formula::Varying;
  std::optional<Formula>& id = globalIds_[axis];
  if (!id)
    id = globalId(static_cast<uint32_t>(axis));
  return *id;
}

Formula AgreedValues::globalId(uint32_t axis) {
  if (llvm::none_of(module_.entryPoints, [&](Inst& inst) { return EntryPoint{inst}.function() == function_.id(); }))
    return Formula::Varying;
  const Id word = intType(module_);
  const Extent extent = WorkgroupSizes(module_).of(function_.id())[axis];
  if (!extent.value || (extent.id && module_.def(extent.id).is(Op::OpSpecConstantOp)))
    return Formula::Varying;
  const Formula size = extent.id ? of({extent.id}, 0) : formulas_.u32(extent.value);
  // In a workgroup whose size is a power of two, all ids have the same sign bit.
  const bool isAligned = llvm::isPowerOf2_64(formulas_.constantOf(size).value_or(0));

  const auto declared = llvm::find_if(module_.globals, [&](const Inst& inst) {
    return inst.is(Op::OpVariable) && target::builtInOf(module_, inst.id) == spv::BuiltIn::WorkgroupId;
  });
  const bool isNew = declared == module_.globals.end();
  const Id variable =
      isNew ? builtInInput(module_, spv::BuiltIn::WorkgroupId, vectorType(module_, word, 3), "workgroup_id")
            : declared->id;
  if (isNew)
    uniformity_.markConstant(variable);
  const Id scalar = scalarOf(module_, pointee(module_, module_.typeOf(variable))).id;
  if (!uniformity_.isConstant(variable) || bitWidth(module_, scalar) != 32)
    return Formula::Varying;
  const Formula group = formulas_.intern({Kind::Load, scalar, variable, Op::OpNop, {formulas_.u32(axis)}});
  const Formula first = formulas_.operation(Op::OpIMul, word, {group, size});
  return formulas_.isUniform(first) ? formulas_.intern({Kind::AtLeast, word, isAligned ? 1U : 0U, Op::OpNop, {first}})
                                    : Formula::Varying;
}

/// Looks only at the forward edges into the join.
Formula AgreedValues::ofJoin(const Part& part, uint32_t scope) {
  const Block& join = *origins_.joinOf(part);
  const Block* start = origins_.dominator(join);
  if (!start || origins_.isExhausted())
    return Formula::Varying;
  return origins_.overPaths<Formula>(
      *start, join,
      [&](const Block& source, const Block* target) {
        return target == &join ? of(origins_.incoming(part, source), scope) : Formula::Undefined;
      },
      [&](const Inst& branch, llvm::ArrayRef<Formula> ways) { return choose(branch, ways, scope); });
}

Formula AgreedValues::choose(const Inst& branch, llvm::ArrayRef<Formula> ways, uint32_t scope) {
  Formula chosen = ways.front();
  for (uint32_t way = 1; way < ways.size(); ++way) {
    // Until two ways differ, it does not matter whether the invocations agree on the branch.
    if (chosen == ways[way] || chosen == Formula::Undefined || ways[way] == Formula::Undefined) {
      chosen = formulas_.select(Formula::Varying, chosen, ways[way]);
      continue;
    }
    const Formula selector = of({branch[0]}, scope);
    if (branch.is(Op::OpBranchConditional))
      return formulas_.select(selector, chosen, ways[way]);
    if (caseWords(module_, branch) != 1)
      return Formula::Varying;
    const Formula literal = formulas_.constant(module_.typeOf(branch[0]), branch[size_t{2} * way]);
    chosen = formulas_.select(formulas_.compare(Op::OpIEqual, selector, literal), ways[way], chosen);
  }
  return chosen;
}

Formula AgreedValues::ofCarried(const Part& part, uint32_t scope) {
  const Block& header = *origins_.joinOf(part);
  const uint32_t loop = constructs_.role(header).heads;
  while (scope > loop) {
    origins_.spend(1);
    scope = outside(scope);
  }
  if (scope != loop || !divergence_.blocks[header.index] || notCounters_.contains(part))
    return Formula::Varying;
  const auto [entry, isNew] = carried_.try_emplace(part);
  if (isNew) {
    entry->second = formulas_.intern({Kind::Counter, origins_.typeOf(part), counters_.size()});
    counters_.push_back({loop, part, entry->second});
  }
  return entry->second;
}

bool AgreedValues::confirmCounters() {
  bool isConfirmed = true;
  // By index, since one counter may lead to more.
  for (size_t index = 0; index < counters_.size(); ++index) {
    Counter counter = counters_[index];
    const Block* latch = origins_.latchOf(*origins_.joinOf(counter.part));
    counter.first = ofJoin(counter.part, outside(counter.loop));
    counter.next = latch ? of(origins_.incoming(counter.part, *latch), counter.loop) : counter.self;
    for (Formula* formula : {&counter.first, &counter.next}) {
      if (*formula == Formula::Undefined)
        *formula = formulas_.constant(formulas_[counter.self].type, 0);
      if (!formulas_.isUniform(*formula)) {
        notCounters_.insert(counter.part);
        isConfirmed = false;
      }
    }
    counters_[index] = counter;
  }
  if (!isConfirmed) {
    known_.clear();
    counters_.clear();
    carried_.clear();
  }
  return isConfirmed;
}

} // namespace weave::passes::control
