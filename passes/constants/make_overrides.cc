#include "passes/constants/make_overrides.h"

#include "ir/analysis/fold.h"
#include "ir/analysis/workgroup_size.h"
#include "ir/constants.h"
#include "ir/decorations.h"
#include "ir/types.h"
#include "passes/constants/spec_ops.h"
#include "passes/support/initializers.h"

#include <llvm/ADT/DenseMap.h>
#include <llvm/ADT/SmallVector.h>
#include <llvm/Support/MathExtras.h>

#include <map>

namespace weave::passes {
namespace {

using namespace ir;

/// Makes the constants that share one SpecId into one override.
class SharedId {
public:
  SharedId(Module& module, uint32_t specId, llvm::ArrayRef<Inst*> constants)
      : module_(module), specId_(specId), constants_(constants) {}

  void run() {
    const Id type = overrideType();
    const auto* ready = llvm::find_if(constants_, [&](const Inst* inst) { return inst->type == type; });
    override_ = ready == constants_.end() ? &declare(type) : *ready;
    if (override_ != constants_.front())
      module_.globals.insert(constants_.front(), *override_);
    for (Inst* constant : constants_)
      if (constant != override_)
        derive(*constant);
  }

private:
  /// Constants of different types see the same bits, which only an integer can carry.
  Id overrideType() const {
    const Id first = constants_.front()->type;
    if (!isInt(module_, first) && llvm::all_of(constants_, [&](const Inst* inst) { return inst->type == first; }))
      return first;
    const auto* integer = llvm::find_if(constants_, [&](const Inst* inst) { return isInt(module_, inst->type); });
    if (integer == constants_.end())
      return intType(module_);
    const Id type = (*integer)->type;
    return bitWidth(module_, type) == 32 ? type : intType(module_, 32, isSigned(module_, type));
  }

  uint64_t defaultOf(const Inst& constant) const { return defaultValue(module_, constant.id).value_or(0); }

  Inst& declare(Id type) {
    const Inst& first = *constants_.front();
    const uint32_t bits = isSigned(module_, first.type)
                              ? llvm::SignExtend64(defaultOf(first), bitWidth(module_, first.type))
                              : defaultOf(first);
    Inst& inst = module_.create(Op::OpSpecConstant, type, {bits}, first.loc);
    decorate(module_, inst.id, spv::Decoration::SpecId, {specId_});
    return inst;
  }

  /// The override's value as a `type`.
  Id convert(Inst& at, Id type) {
    const Id from = override_->type;
    if (type == from)
      return override_->id;
    if (isBool(module_, type))
      return insertSpecOp(module_, at, Op::OpINotEqual, type, {override_->id, constant(module_, from, 0)});
    Id value = override_->id;
    if (const uint32_t width = bitWidth(module_, type); width != 32) {
      const bool signs = isSigned(module_, type);
      value =
          insertSpecOp(module_, at, signs ? Op::OpSConvert : Op::OpUConvert, intType(module_, width, signs), {value});
    }
    if (module_.typeOf(value) == type)
      return value;
    return isFloat(module_, type) ? insertSpecOp(module_, at, Op::OpBitcast, type, {value})
                                  : insertSpecOp(module_, at, Op::OpIAdd, type, {value, constant(module_, type, 0)});
  }

  void derive(Inst& inst) {
    const uint64_t own = defaultOf(inst);
    const Id value = convert(inst, inst.type);
    removeDecoration(module_, inst.id, spv::Decoration::SpecId);
    if (nameOf(module_, override_->id).empty())
      setName(module_, override_->id, nameOf(module_, inst.id));
    if (defaultValue(module_, value) == own) {
      const Inst& conversion = module_.def(value);
      if (&conversion == override_)
        return rewriteAsSpecOp(module_, inst, Op::OpSelect, {boolConstant(module_, true), value, value});
      return module_.rewrite(inst, conversion.op, conversion.operands());
    }
    // A shader cannot tell whether an override was set. Taking its default to mean "not set" is the closest it gets.
    module_.warnings.push_back(
        warning(inst, "specialization constants " + describe(module_, override_->id) + " and " +
                          describe(module_, inst.id) + " share SpecId " + llvm::Twine(specId_) +
                          " but not their default")
            .note("they are one override, and while it equals the first one's default, each has its own default")
            .help("give them the same default"));
    const Id type = override_->type;
    const Id unset = insertSpecOp(module_, inst, equality(type), boolType(module_),
                                  {asComparable(inst, override_->id), comparableDefault()});
    rewriteAsSpecOp(module_, inst, Op::OpSelect, {unset, constant(module_, inst.type, own), value});
  }

  Op equality(Id type) const { return isBool(module_, type) ? Op::OpLogicalEqual : Op::OpIEqual; }

  /// OpSpecConstantOp cannot compare floats, so their bits are compared.
  Id comparableType() const {
    const Id type = override_->type;
    return isFloat(module_, type) ? intType(module_, bitWidth(module_, type)) : type;
  }
  Id asComparable(Inst& at, Id value) {
    return isFloat(module_, override_->type) ? insertSpecOp(module_, at, Op::OpBitcast, comparableType(), {value})
                                             : value;
  }
  Id comparableDefault() const { return constant(module_, comparableType(), defaultOf(*override_)); }

  Module& module_;
  uint32_t specId_;
  llvm::ArrayRef<Inst*> constants_;
  Inst* override_ = nullptr;
};

bool readsSign(Op op, uint32_t operand) {
  switch (op) {
  case Op::OpShiftRightArithmetic: return operand == 0;
  case Op::OpSConvert:
  case Op::OpSDiv:
  case Op::OpSRem:
  case Op::OpSMod:
  case Op::OpSLessThan:
  case Op::OpSLessThanEqual:
  case Op::OpSGreaterThan:
  case Op::OpSGreaterThanEqual: return true;
  default: return false;
  }
}

/// Computes sizes in 32 bits. An 8- or 16-bit value gets a twin that holds it extended with zeros.
class SizeWidener {
public:
  explicit SizeWidener(Module& module) : module_(module) {}

  void run() {
    for (Inst& inst : module_.globals)
      if (inst.is(Op::OpTypeArray) && isSpecConstant(module_.def(inst[1]).op))
        widen(inst, 1);
    for (Inst& inst : module_.executionModes)
      if (inst.as<spv::ExecutionMode>(1) == spv::ExecutionMode::LocalSizeId)
        widen(inst, 2);
    if (Inst& size = module_.def(workgroupSizeConstant(module_)); size.is(Op::OpSpecConstantComposite))
      widen(size, 0);
  }

private:
  bool isNarrow(Id type) const { return isInt(module_, type) && bitWidth(module_, type) < 32; }

  void widen(Inst& user, uint32_t first) {
    for (uint32_t index = first; index < user.size(); ++index) {
      for (Inst* inst : specDependencies(module_, user[index], seen_))
        if (inst->is(Op::OpSpecConstantOp) && inst->as<Op>(0) != Op::OpCompositeExtract)
          widenOperation(*inst);
      if (!user.is(Op::OpSpecConstantComposite))
        user.set(index, wide(user[index]));
    }
  }

  Id wide(Id value) {
    if (!isNarrow(module_.typeOf(value)))
      return value;
    const Id twin = twins_.lookup(value);
    return twin ? twin : u32Constant(module_, defaultValue(module_, value).value_or(0));
  }

  void widenOperation(Inst& inst) {
    const auto isNarrowValue = [&](Id id) { return isNarrow(module_.typeOf(id)); };
    if (!isNarrow(inst.type) && llvm::none_of(inst.operands(1), isNarrowValue))
      return;
    const Id u32 = intType(module_);
    const auto emit = [&](Op op, Words operands) { return insertSpecOp(module_, inst, op, u32, operands); };
    Op op = inst.as<Op>(0);
    llvm::SmallVector<Id, 3> operands;
    for (const Id operand : inst.operands(1)) {
      Id value = wide(operand);
      if (isNarrowValue(operand) && readsSign(op, operands.size())) {
        const Id sign = u32Constant(module_, 1U << (bitWidth(module_, module_.typeOf(operand)) - 1));
        value = emit(Op::OpISub, {emit(Op::OpBitwiseXor, {value, sign}), sign});
      }
      operands.push_back(value);
    }
    if (op == Op::OpUConvert || op == Op::OpSConvert || op == Op::OpBitcast) {
      op = Op::OpIAdd;
      operands.push_back(u32Constant(module_, 0));
    }
    if (!isNarrow(inst.type))
      return rewriteAsSpecOp(module_, inst, op, operands);
    const Id mask = u32Constant(module_, llvm::maskTrailingOnes<uint32_t>(bitWidth(module_, inst.type)));
    twins_[inst.id] = emit(Op::OpBitwiseAnd, {emit(op, operands), mask});
  }

  Module& module_;
  llvm::DenseSet<Id> seen_;
  llvm::DenseMap<Id, Id> twins_;
};

} // namespace

llvm::Error makeOverrides(ir::Module& module) {
  std::map<uint32_t, llvm::SmallVector<Inst*, 1>> bySpecId;
  for (Inst& inst : module.globals)
    if (isBetween(inst.op, Op::OpSpecConstantTrue, Op::OpSpecConstant))
      if (const auto specId = decorationValue(module, inst.id, spv::Decoration::SpecId))
        bySpecId[*specId].push_back(&inst);
  for (const auto& [specId, constants] : bySpecId)
    SharedId(module, specId, constants).run();
  SizeWidener(module).run();
  return storeInitializers(module, [&](const Inst& variable) { return isSpecConstant(module.def(variable[1]).op); });
}

} // namespace weave::passes
