#include "passes/checks/check_promises.h"

#include "ir/constants.h"
#include "ir/types.h"
#include "passes/arithmetic/float_controls.h"
#include "target/differences.h"
#include "target/resources.h"

#include <llvm/ADT/STLExtras.h>

namespace weave::passes {
namespace {

using namespace ir;
using target::Difference;

// Modes go by name, since some are newer than the oldest headers that we build with.
constexpr std::string_view kFloatModes[] = {"DenormPreserve", "DenormFlushToZero", "SignedZeroInfNanPreserve",
                                            "RoundingModeRTE", "RoundingModeRTZ"};
constexpr std::string_view kReconvergenceModes[] = {"SubgroupUniformControlFlowKHR", "MaximallyReconvergesKHR"};
constexpr std::string_view kEarlyAndLateTests = "EarlyAndLateFragmentTestsAMD";

bool computesWithFloats(const Module& module, const Inst& inst, uint32_t width) {
  const bool isExtended = module.extSet(inst) == ExtSet::Glsl;
  if (!isExtended && (!isBetween(inst.op, Op::OpConvertFToU, Op::OpFwidthCoarse) || inst.is(Op::OpBitcast) ||
                      inst.is(Op::OpSelect) || inst.is(Op::OpIsNan) || inst.is(Op::OpIsInf)))
    return false;
  const auto isSuch = [&](Id type) { return isFloat(module, type) && bitWidth(module, type) == width; };
  return isSuch(inst.type) || isSuch(module.typeOf(inst[isExtended ? 2 : 0]));
}

bool isSubgroupOperation(const Inst& inst) {
  const std::string_view name = opName(inst.op);
  return name.starts_with("OpGroupNonUniform") || name.starts_with("OpSubgroup");
}

class PromiseCheck {
public:
  PromiseCheck(SupportCheck& check, const Function& shader, const Inst& mode)
      : check_(check), module_(check.module), shader_(shader), mode_(mode), name_(enumName("ExecutionMode", mode[1])) {}

  bool run() {
    if (llvm::is_contained(kFloatModes, name_))
      checkFloats(mode_[2]);
    else if (mode_.as<spv::ExecutionMode>(1) == fast_math::kDefaultMode)
      checkFastMathDefault();
    else if (llvm::is_contained(kReconvergenceModes, name_))
      checkReconvergence();
    else if (name_ == kEarlyAndLateTests)
      checkEarlyAndLateTests();
    else
      return false;
    return true;
  }

private:
  const Inst* findFirst(llvm::function_ref<bool(const Inst&)> test) const {
    for (const Function* function : check_.uses.reachable({&shader_}))
      for (const Block* block : function->blocks)
        if (const auto found = llvm::find_if(*block, test); found != block->end())
          return &*found;
    return nullptr;
  }

  Diagnostic refusal(const Inst& at) const {
    return error(at, "WGSL cannot promise the execution mode " + name_ + ", which this depends on")
        .help("leave the mode out of the shader for this target");
  }

  void report(const Inst* at, Difference difference) {
    if (at && !check_.options.allows(difference))
      check_.report(withAllowHelp(refusal(*at), difference));
  }

  void checkFloats(uint32_t width) {
    report(findFirst([&](const Inst& inst) { return computesWithFloats(module_, inst, width); }),
           Difference::FloatControls);
  }

  /// `isolatePreciseFloats` sees to the other permissions.
  void checkFastMathDefault() {
    if (!fast_math::grants(constantValue(module_, mode_[3]).value_or(0), fast_math::kOnlyOrdinaryValues))
      checkFloats(bitWidth(module_, mode_[2]));
  }

  /// Invocations that never part need not meet again.
  void checkReconvergence() {
    if (findFirst([](const Inst& inst) { return inst.is(Op::OpBranchConditional) || inst.is(Op::OpSwitch); }))
      report(findFirst(isSubgroupOperation), Difference::Reconvergence);
  }

  /// The early tests only spare work, unless that work has side effects.
  void checkEarlyAndLateTests() {
    for (const VariableUse& use : check_.uses.below(shader_))
      if (use.firstWrite && target::isResource(*use.variable))
        return check_.report(refusal(*use.firstWrite));
  }

  SupportCheck& check_;
  const Module& module_;
  const Function& shader_;
  const Inst& mode_;
  const std::string name_;
};

} // namespace

bool checkPromise(SupportCheck& check, const Function& shader, const Inst& mode) {
  return PromiseCheck(check, shader, mode).run();
}

} // namespace weave::passes
