#include "passes/constants/freeze_spec_constants.h"

#include "ir/analysis/fold.h"
#include "ir/analysis/uses.h"
#include "ir/analysis/workgroup_size.h"
#include "ir/constants.h"
#include "ir/decorations.h"
#include "ir/operands.h"
#include "ir/types.h"
#include "passes/constants/simplify_spec_constants.h"
#include "passes/constants/spec_ops.h"
#include "target/differences.h"
#include "target/overrides.h"

#include <llvm/ADT/APFloat.h>
#include <llvm/ADT/DenseMap.h>
#include <llvm/ADT/SmallString.h>
#include <llvm/Support/MathExtras.h>

#include <map>

namespace weave::passes {
namespace {

using namespace ir;
using namespace target;

llvm::APFloat floatValue(uint32_t width, uint64_t bits) {
  if (width == 16)
    return {llvm::APFloat::IEEEhalf(), llvm::APInt(16, bits)};
  return {width == 32 ? llvm::APFloat::IEEEsingle() : llvm::APFloat::IEEEdouble(), llvm::APInt(width, bits)};
}

std::string describeDefault(const Module& module, const Inst& constant) {
  const uint64_t bits = defaultValue(module, constant.id).value_or(0);
  const uint32_t width = bitWidth(module, constant.type);
  if (isBool(module, constant.type))
    return bits ? "true" : "false";
  if (isSigned(module, constant.type))
    return std::to_string(llvm::SignExtend64(bits, width));
  if (isInt(module, constant.type) || width < 16)
    return std::to_string(bits);
  llvm::SmallString<24> text;
  floatValue(width, bits).toString(text);
  return std::string(text);
}

class Fixer {
public:
  Fixer(Module& module, const WgslOptions& options) : module_(module), options_(options) {}

  llvm::Error run() {
    if (llvm::Error failure = simplifySpecConstants(module_))
      return failure;
    for (Inst& inst : module_.globals) {
      if (inst.is(Op::OpSpecConstantOp) && !isComputable(inst))
        return error(inst, "WGSL has nothing like an OpSpecConstantOp of " + llvm::Twine(opName(inst.as<Op>(0))));
      if (inst.is(Op::OpTypeArray) && isSpecConstant(module_.def(inst[1]).op))
        arrays_.insert(inst.id);
      if (const auto specId = specIdOf(inst))
        bySpecId_[*specId].push_back(&inst);
    }
    checkDeclarations();
    checkUses();
    checkSizes();
    if (reasons_.empty())
      return llvm::Error::success();
    const Uses uses(module_);
    const llvm::DenseSet<Id> used = usedSpecConstants(module_);
    llvm::Error failures = llvm::Error::success();
    for (const auto& [specId, reason] : reasons_) {
      if (llvm::any_of(bySpecId_[specId], [&](const Inst* constant) { return used.contains(constant->id); }))
        failures = llvm::joinErrors(std::move(failures), refuse(uses, specId, reason));
      for (const Inst* constant : bySpecId_[specId])
        removeDecoration(module_, constant->id, spv::Decoration::SpecId);
    }
    return llvm::joinErrors(std::move(failures), simplifySpecConstants(module_));
  }

private:
  struct Reason {
    const Inst* constant;
    /// What needs it fixed.
    const Inst* site;
    std::string text;
  };

  std::optional<uint32_t> specIdOf(const Inst& inst) const {
    if (!isBetween(inst.op, Op::OpSpecConstantTrue, Op::OpSpecConstant))
      return std::nullopt;
    return decorationValue(module_, inst.id, spv::Decoration::SpecId);
  }

  void fix(Id value, const Inst& site, const llvm::Twine& why) {
    for (const Inst* inst : specDependencies(module_, value, fixed_))
      if (const auto specId = specIdOf(*inst))
        reasons_.try_emplace(*specId, Reason{inst, &site, why.str()});
  }

  bool hasIdForHighWord(uint32_t specId) const {
    return specId < kHighWordDistance && !bySpecId_.contains(specId + kHighWordDistance);
  }

  void checkDeclarations() {
    for (const auto& [specId, constants] : bySpecId_) {
      for (const Inst* constant : constants) {
        const Id type = constant->type;
        const uint32_t width = bitWidth(module_, type);
        const uint64_t bits = defaultValue(module_, constant->id).value_or(0);
        if (specId > kLargestOverrideId)
          fix(constant->id, *constant, "the `@id` of a WGSL override is at most " + llvm::Twine(kLargestOverrideId));
        else if (isInt(module_, type) && width == 64 && !hasIdForHighWord(specId))
          fix(constant->id, *constant,
              "its high word needs an override with the `@id` " + llvm::Twine(specId + kHighWordDistance) +
                  ", which is not free");
        else if (isFloat(module_, type) && width >= 16 && !floatValue(width, bits).isFinite())
          fix(constant->id, *constant, "a WGSL override must be finite");
        else if (isFloat(module_, type) && width >= 16 && floatValue(width, bits).isNegZero())
          fix(constant->id, *constant, "a WGSL override does not keep the sign of a zero");
        else if (isFloat(module_, type) && width == 64 &&
                 (!options_.target.has(Capability::Float64) || constants.size() > 1))
          fix(constant->id, *constant, "a WGSL override cannot be a 64-bit float");
      }
    }
  }

  void fixLength(Id type, const Inst& site) {
    if (arrays_.contains(type))
      fix(module_.def(type)[1], site,
          "in WGSL, only an array that is a whole workgroup variable, and is never copied, can have an overridable "
          "length");
  }

  void checkUses() {
    // A variable says best where an array is, so those come first.
    for (const Inst& inst : module_.globals)
      if (inst.is(Op::OpVariable) && (inst.as<spv::StorageClass>(0) != spv::StorageClass::Workgroup || inst.size() > 1))
        fixLength(pointee(module_, inst.type), inst);
    module_.forEachBodyInst([&](const Inst& inst) {
      forEachIdIndex(module_, inst, [&](uint32_t index) {
        if (isSpecConstant(module_.def(inst[index]).op) && needsConstant(module_, inst, index))
          fix(inst[index], inst, "WGSL needs a constant for this operand of " + llvm::Twine(opName(inst.op)));
      });
      if (arrays_.empty())
        return;
      fixLength(inst.is(Op::OpVariable) ? pointee(module_, inst.type) : inst.type, inst);
      if (inst.is(Op::OpCopyMemory) || inst.is(Op::OpStore))
        fixLength(pointee(module_, module_.typeOf(inst[0])), inst);
    });
    for (const Inst& inst : module_.globals)
      if (isBetween(inst.op, Op::OpTypeArray, Op::OpTypeStruct) || inst.is(Op::OpTypeFunction))
        for (const Id part : inst.operands())
          fixLength(part, inst);
  }

  /// What stays overridable must be an override-expression, and those have only bools and 32-bit integers.
  void checkSizes() {
    llvm::DenseSet<Id> seen;
    const auto check = [&](Id size, const Inst& site) {
      for (const Inst* inst : specDependencies(module_, size, seen)) {
        const auto isPlain = [&](Id type) {
          return isScalar(module_, type) && !isFloat(module_, type) && bitWidth(module_, type) <= 32;
        };
        bool plain = isPlain(inst->type);
        forEachId(module_, *inst, [&](Id operand) { plain &= isPlain(module_.typeOf(operand)); });
        if (!plain)
          fix(inst->id, site, "WGSL can compute a size from overrides only with integers of at most 32 bits");
      }
    };
    for (const Inst& inst : module_.globals)
      if (arrays_.contains(inst.id))
        check(inst[1], inst);
    if (const Inst& size = module_.def(workgroupSizeConstant(module_)); size.is(Op::OpSpecConstantComposite))
      llvm::for_each(size.operands(), [&](Id extent) { check(extent, size); });
    else
      check(size.id, size);
    for (const Inst& inst : module_.executionModes)
      if (inst.as<spv::ExecutionMode>(1) == spv::ExecutionMode::LocalSizeId)
        llvm::for_each(inst.operands(2), [&](Id extent) { check(extent, inst); });
  }

  /// The constant if it has a location, or else what needs it fixed, or else a use of either.
  static const Inst& bestPlace(const Uses& uses, const Reason& reason) {
    for (const Inst* inst : {reason.constant, reason.site})
      if (inst->loc != Loc::None)
        return *inst;
    for (const Inst* inst : {reason.site, reason.constant})
      for (const Inst* user : uses.of(inst->id))
        if (user->loc != Loc::None)
          return *user;
    return reason.site->block() ? *reason.site : *reason.constant;
  }

  llvm::Error refuse(const Uses& uses, uint32_t specId, const Reason& reason) const {
    return refuseUnlessAllowed(
        options_, Difference::FixedSpecConstant,
        error(bestPlace(uses, reason), "specialization constant " + describe(module_, reason.constant->id) +
                                           " (SpecId " + llvm::Twine(specId) + ") cannot be a WGSL override")
            .note(reason.text)
            .note("its default is " + describeDefault(module_, *reason.constant) +
                  ", which --set-spec-const-default-value=" + llvm::Twine(specId) + ":VALUE changes")
            .help("make it an ordinary constant"));
  }

  Module& module_;
  const WgslOptions& options_;
  /// The array types whose length can be specialized.
  llvm::DenseSet<Id> arrays_;
  llvm::DenseSet<Id> fixed_;
  std::map<uint32_t, std::vector<const Inst*>> bySpecId_;
  std::map<uint32_t, Reason> reasons_;
};

} // namespace

llvm::Error freezeSpecConstants(ir::Module& module, const target::WgslOptions& options) {
  return Fixer(module, options).run();
}

bool hasSpecConstants(const ir::Features& features) {
  return features.hasBetween(ir::Op::OpSpecConstantTrue, ir::Op::OpSpecConstantOp);
}

} // namespace weave::passes
