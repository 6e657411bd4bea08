#include "passes/constants/make_overrides.h"

#include "ir/analysis/fold.h"
#include "ir/analysis/workgroup_size.h"
#include "ir/constants.h"
#include "ir/decorations.h"
#include "ir/operands.h"
#include "ir/types.h"
#include "passes/constants/spec_ops.h"
#include "passes/support/initializers.h"
#include "target/differences.h"
#include "target/overrides.h"

#include <llvm/ADT/DenseMap.h>
#include <llvm/ADT/SmallVector.h>
#include <llvm/Support/MathExtras.h>

#include <functional>
#include <map>

namespace weave::passes {
namespace {

using namespace ir;
using namespace target;

/// Makes the constants that share one SpecId into one override.
class SharedId {
public:
  /// `constants` are in module order. Those that are not in `used` have no say in the default, unless none is.
  SharedId(Module& module, uint32_t specId, llvm::ArrayRef<Inst*> constants, const llvm::DenseSet<Id>& used)
      : module_(module), specId_(specId), start_(*constants.front()), constants_(constants.begin(), constants.end()) {
    const auto isUsed = [&](const Inst* inst) { return used.contains(inst->id); };
    if (llvm::any_of(constants_, isUsed)) {
      llvm::copy_if(constants_, std::back_inserter(unused_), std::not_fn(isUsed));
      llvm::erase_if(constants_, std::not_fn(isUsed));
    }
    isUsed_ = isUsed(constants_.front());
  }

  llvm::Error run(const WgslOptions& options) {
    const Id type = overrideType();
    const auto* ready = llvm::find_if(constants_, [&](const Inst* inst) { return inst->type == type; });
    override_ = ready == constants_.end() ? &declare(type) : *ready;
    if (override_ != &start_)
      module_.globals.insert(&start_, *override_);
    for (Inst* constant : unused_)
      module_.erase(*constant);
    const Inst* odd = nullptr;
    for (Inst* constant : constants_)
      if (constant != override_ && !derive(*constant) && !odd)
        odd = constant;
    if (!odd || !isUsed_)
      return llvm::Error::success();
    return refuseUnlessAllowed(options, Difference::SharedSpecId,
                               error(locatedUse(*odd), "specialization constants " + describe(module_, override_->id) +
                                                           " and " + describe(module_, odd->id) + " share SpecId " +
                                                           llvm::Twine(specId_) + " but not their default")
                                   .note("they become one override, and a shader cannot tell whether that was set")
                                   .help("give them the same default or different ids"));
  }

private:
  /// `constant`, unless it has no location and a use of it has.
  const Inst& locatedUse(const Inst& constant) const {
    const Inst* found = &constant;
    module_.forEachBodyInst([&](const Inst& inst) {
      if (found->loc == Loc::None && inst.loc != Loc::None)
        forEachId(module_, inst, [&](Id id) { found = id == constant.id ? &inst : found; });
    });
    return *found;
  }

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

  /// The override and its high word as 64 unsigned bits. The first `wide` constant gives the high word its default.
  Id joinWords(Inst& wide) {
    if (joined_)
      return joined_;
    Inst& high = module_.create(Op::OpSpecConstant, intType(module_, 32, isSigned(module_, wide.type)),
                                {llvm::Hi_32(defaultOf(wide))}, wide.loc);
    module_.globals.insert(&wide, high);
    decorate(module_, high.id, spv::Decoration::SpecId, {highWordSpecId(specId_)});
    if (const std::string_view name = nameOf(module_, wide.id); !name.empty())
      setName(module_, high.id, std::string(name) + "_high");
    const Id type = intType(module_, 64);
    const auto emit = [&](Op op, Words operands) { return insertSpecOp(module_, wide, op, type, operands); };
    const Id shifted = emit(Op::OpShiftLeftLogical, {emit(Op::OpUConvert, {high.id}), u32Constant(module_, 32)});
    return joined_ = emit(Op::OpBitwiseOr, {shifted, emit(Op::OpUConvert, {override_->id})});
  }

  /// The override's value as a `type`.
  Id convert(Inst& at, Id type) {
    const Id from = override_->type;
    if (type == from)
      return override_->id;
    if (isBool(module_, type))
      return insertSpecOp(module_, at, Op::OpINotEqual, type, {override_->id, constant(module_, from, 0)});
    Id value = override_->id;
    if (const uint32_t width = bitWidth(module_, type); width == 64) {
      value = joinWords(at);
    } else if (width != 32) {
      const bool signs = isSigned(module_, type);
      value =
          insertSpecOp(module_, at, signs ? Op::OpSConvert : Op::OpUConvert, intType(module_, width, signs), {value});
    }
    if (module_.typeOf(value) == type)
      return value;
    return isFloat(module_, type) ? insertSpecOp(module_, at, Op::OpBitcast, type, {value})
                                  : insertSpecOp(module_, at, Op::OpIAdd, type, {value, constant(module_, type, 0)});
  }

  /// False if `inst` has another default than the override gives it.
  bool derive(Inst& inst) {
    const uint64_t own = defaultOf(inst);
    const Id value = convert(inst, inst.type);
    removeDecoration(module_, inst.id, spv::Decoration::SpecId);
    if (nameOf(module_, override_->id).empty())
      setName(module_, override_->id, nameOf(module_, inst.id));
    if (defaultValue(module_, value) == own) {
      const Inst& conversion = module_.def(value);
      if (&conversion == override_)
        rewriteAsSpecOp(module_, inst, Op::OpSelect, {boolConstant(module_, true), value, value});
      else
        module_.rewrite(inst, conversion.op, conversion.operands());
      return true;
    }
    // A shader cannot tell whether an override was set. Taking its default to mean "not set" is the closest it gets.
    const Id type = override_->type;
    const Id unset = insertSpecOp(module_, inst, equality(type), boolType(module_),
                                  {asComparable(inst, override_->id), comparableDefault()});
    rewriteAsSpecOp(module_, inst, Op::OpSelect, {unset, constant(module_, inst.type, own), value});
    return false;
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
  /// The first constant with the SpecId, used or not.
  Inst& start_;
  llvm::SmallVector<Inst*, 1> constants_;
  llvm::SmallVector<Inst*, 1> unused_;
  bool isUsed_ = false;
  Id joined_ = 0;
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

llvm::Error makeOverrides(ir::Module& module, const target::WgslOptions& options) {
  std::map<uint32_t, llvm::SmallVector<Inst*, 1>> bySpecId;
  for (Inst& inst : module.globals)
    if (isBetween(inst.op, Op::OpSpecConstantTrue, Op::OpSpecConstant))
      if (const auto specId = decorationValue(module, inst.id, spv::Decoration::SpecId))
        bySpecId[*specId].push_back(&inst);
  const bool sharesIds = llvm::any_of(bySpecId, [](const auto& entry) { return entry.second.size() > 1; });
  const llvm::DenseSet<Id> used = sharesIds ? usedSpecConstants(module) : llvm::DenseSet<Id>();
  llvm::Error failures = llvm::Error::success();
  for (const auto& [specId, constants] : bySpecId)
    failures = llvm::joinErrors(std::move(failures), SharedId(module, specId, constants, used).run(options));
  SizeWidener(module).run();
  const auto isSpecialized = [&](const Inst& variable) { return isSpecConstant(module.def(variable[1]).op); };
  return llvm::joinErrors(std::move(failures), storeInitializers(module, isSpecialized));
}

} // namespace weave::passes
