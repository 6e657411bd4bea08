#include "passes/constants/simplify_spec_constants.h"

#include "ir/analysis/fold.h"
#include "ir/analysis/uses.h"
#include "ir/constants.h"
#include "ir/decorations.h"
#include "ir/limits.h"
#include "ir/normalize.h"
#include "ir/operands.h"
#include "ir/types.h"
#include "ir/verify/verifier.h"
#include "passes/constants/spec_ops.h"
#include "passes/support/budget.h"

#include <llvm/ADT/SmallVector.h>

#include <map>
#include <tuple>

namespace weave::passes {
namespace {

using namespace ir;
using Ids = llvm::SmallVector<Id, 4>;

bool isSpelledOut(const Inst& inst) { return inst.is(Op::OpConstantComposite) || inst.is(Op::OpSpecConstantComposite); }
bool isZero(const Inst& inst) { return inst.is(Op::OpConstantNull) || inst.is(Op::OpUndef); }

/// How many array types have a length that can be specialized.
size_t countOpenLengths(const Module& module) {
  return llvm::count_if(module.globals, [&](const Inst& inst) {
    return inst.is(Op::OpTypeArray) && isSpecConstant(module.def(inst[1]).op);
  });
}

/// Visits the globals in order, so that the operands of each are simple already.
class Simplifier {
public:
  explicit Simplifier(Module& module) : module_(module), replacements_(module) {}

  llvm::Error run() {
    for (Inst& inst : module_.globals) {
      if (!isSpecConstant(inst.op) && !inst.is(Op::OpConstantComposite) && !inst.is(Op::OpTypeArray))
        continue;
      at_ = &inst;
      firstNewId_ = module_.bound();
      remapIds(module_, inst, replacements_);
      if (isSpelledOut(inst)) {
        inst.op = compositeOp(inst.operands());
      } else if (inst.is(Op::OpSpecConstantOp)) {
        if (isComputable(inst))
          become(inst, simplify(inst));
      } else if (isSpecConstant(inst.op)) {
        simplifyScalar(inst);
      }
      if (llvm::Error failure = budget_.check(inst))
        return failure;
    }
    replacements_.apply();
    module_.forgetInterned();
    return llvm::Error::success();
  }

private:
  void simplifyScalar(Inst& inst) {
    const uint64_t bits = defaultValue(module_, inst.id).value_or(0);
    if (const auto specId = decorationValue(module_, inst.id, spv::Decoration::SpecId))
      become(inst, bySpecId_.try_emplace({*specId, inst.type, bits}, inst.id).first->second);
    else if (inst.is(Op::OpSpecConstant))
      inst.op = Op::OpConstant;
    else
      inst.op = bits ? Op::OpConstantTrue : Op::OpConstantFalse;
  }

  /// A composite keeps its id, since it may be decorated as the workgroup size.
  void become(Inst& inst, Id value) {
    Inst& def = module_.def(value);
    if (!value || &def == &inst)
      return;
    if (isSpelledOut(def)) {
      budget_.spend(def.size());
      module_.rewrite(inst, def.op, def.operands());
      if (value >= firstNewId_)
        module_.erase(def);
      return;
    }
    if (isSpecConstant(def.op) && nameOf(module_, value).empty())
      setName(module_, value, nameOf(module_, inst.id));
    replacements_.replace(inst, value);
  }

  /// What `inst` equals, or 0 if it is as simple as it gets.
  Id simplify(const Inst& inst) {
    switch (const Op op = inst.as<Op>(0)) {
    case Op::OpCompositeExtract: return extract(inst[1], inst.operands(2));
    case Op::OpCompositeInsert: return insert(inst[1], inst[2], inst.operands(3));
    case Op::OpVectorShuffle: return shuffle(inst);
    default:
      if (isVector(module_, inst.type) && op != Op::OpBitcast)
        return eachComponent(op, inst.type, inst.operands(1));
      return folded(op, inst.type, inst.operands(1));
    }
  }

  Id extract(Id value, Words indices) {
    for (const uint32_t index : indices) {
      if (!isSpelledOut(module_.def(value)) && !isZero(module_.def(value)))
        return 0;
      value = element(value, index);
    }
    return value;
  }

  Id insert(Id object, Id into, Words indices) {
    if (indices.empty())
      return object;
    const Id type = module_.typeOf(into);
    const std::optional<uint32_t> count = elementCount(module_, type);
    if (!count || *count > limits::kExpandedScalars - 4 || indices.front() >= *count)
      return 0;
    Ids elements;
    for (uint32_t index = 0; index < *count; ++index)
      elements.push_back(element(into, index));
    Id& changed = elements[indices.front()];
    changed = insert(object, changed, indices.drop_front());
    return changed ? composite(type, elements) : 0;
  }

  Id shuffle(const Inst& inst) {
    const uint32_t firstCount = componentCount(module_, module_.typeOf(inst[1]));
    Ids components;
    for (const uint32_t index : inst.operands(3)) {
      if (index == UINT32_MAX)
        components.push_back(zero(elementType(module_, inst.type)));
      else
        components.push_back(index < firstCount ? element(inst[1], index) : element(inst[2], index - firstCount));
    }
    return composite(inst.type, components);
  }

  Id eachComponent(Op op, Id type, Words operands) {
    const Id scalar = elementType(module_, type);
    Ids components;
    for (uint32_t index = 0; index < componentCount(module_, type); ++index) {
      Ids scalars;
      for (const Id operand : operands)
        scalars.push_back(isVector(module_, module_.typeOf(operand)) ? element(operand, index) : operand);
      const Id known = folded(op, scalar, scalars);
      components.push_back(known ? known : insertSpecOp(module_, *at_, op, scalar, scalars));
    }
    return composite(type, components);
  }

  /// The constant that `op` gives, or 0 if the result depends on a SpecId.
  Id folded(Op op, Id type, Words operands) {
    llvm::SmallVector<ScalarValue, 3> values;
    for (const Id operand : operands) {
      const std::optional<uint64_t> bits = isZero(module_.def(operand)) ? 0 : constantValue(module_, operand);
      if (!bits)
        return 0;
      if (op == Op::OpSelect)
        return operands[*bits ? 1 : 2];
      values.push_back({module_.typeOf(operand), *bits});
    }
    const std::optional<uint64_t> result = fold(module_, op, type, values);
    return result ? constant(module_, type, *result) : 0;
  }

  Id element(Id value, uint32_t index) {
    const Inst& def = module_.def(value);
    if (isSpelledOut(def) && index < def.size())
      return def[index];
    const Id type = elementType(module_, def.type, index);
    return isZero(def) ? zero(type) : insertSpecOp(module_, *at_, Op::OpCompositeExtract, type, {value, index});
  }

  Id zero(Id type) { return isScalar(module_, type) ? constant(module_, type, 0) : nullConstant(module_, type); }

  Op compositeOp(Words elements) const {
    return llvm::any_of(elements, [&](Id id) { return isSpecConstant(module_.def(id).op); })
               ? Op::OpSpecConstantComposite
               : Op::OpConstantComposite;
  }

  Id composite(Id type, Words elements) {
    budget_.spend(elements.size());
    Inst& inst = module_.create(compositeOp(elements), type, elements, at_->loc);
    module_.globals.insert(at_, inst);
    return inst.id;
  }

  Module& module_;
  Replacements replacements_;
  Inst* at_ = nullptr;
  /// Ids from here on were made for `at_`.
  Id firstNewId_ = 0;
  Budget budget_{"spelling out operations on specialization constants"};
  std::map<std::tuple<uint32_t, Id, uint64_t>, Id> bySpecId_;
};

} // namespace

llvm::Error simplifySpecConstants(ir::Module& module) {
  const size_t openLengths = countOpenLengths(module);
  if (llvm::Error failure = Simplifier(module).run())
    return failure;
  if (openLengths == 0 || countOpenLengths(module) == openLengths)
    return llvm::Error::success();
  // A length that is now known may be out of range, or disagree with an index or a list of elements.
  normalize(module);
  if (llvm::Error failure = verify(module))
    return std::move(takeDiagnostics(std::move(failure)).front())
        .note("this is with specialization constants at their default values")
        .help("give others with --set-spec-const-default-value");
  return llvm::Error::success();
}

} // namespace weave::passes
