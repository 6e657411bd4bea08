#include "passes/extensions/lower_extensions.h"

#include "ir/analysis/entry_points.h"
#include "ir/analysis/fold.h"
#include "ir/constants.h"
#include "ir/extension_ops.h"
#include "ir/normalize.h"
#include "ir/types.h"
#include "ir/verify/verifier.h"
#include "passes/extensions/fused_multiply_add.h"
#include "passes/extensions/vendor_operations.h"
#include "passes/support/budget.h"
#include "target/differences.h"

#include <llvm/ADT/STLExtras.h>

namespace weave::passes {
namespace {

using namespace ir;
using Semantics = spv::MemorySemanticsMask;

struct Synonym {
  Op from;
  Op to;
};

/// Instructions that take the same operands as one of the core.
constexpr Synonym kSynonyms[] = {
    {kOpPoison, Op::OpUndef},
    {kOpFreeze, Op::OpCopyObject},
    {Op::OpGroupAll, Op::OpGroupNonUniformAll},
    {Op::OpGroupAny, Op::OpGroupNonUniformAny},
    {Op::OpGroupBroadcast, Op::OpGroupNonUniformShuffle},
    {Op::OpGroupIAdd, Op::OpGroupNonUniformIAdd},
    {Op::OpGroupFAdd, Op::OpGroupNonUniformFAdd},
    {Op::OpGroupFMin, Op::OpGroupNonUniformFMin},
    {Op::OpGroupUMin, Op::OpGroupNonUniformUMin},
    {Op::OpGroupSMin, Op::OpGroupNonUniformSMin},
    {Op::OpGroupFMax, Op::OpGroupNonUniformFMax},
    {Op::OpGroupUMax, Op::OpGroupNonUniformUMax},
    {Op::OpGroupSMax, Op::OpGroupNonUniformSMax},
    {Op::OpGroupIAddNonUniformAMD, Op::OpGroupNonUniformIAdd},
    {Op::OpGroupFAddNonUniformAMD, Op::OpGroupNonUniformFAdd},
    {Op::OpGroupFMinNonUniformAMD, Op::OpGroupNonUniformFMin},
    {Op::OpGroupUMinNonUniformAMD, Op::OpGroupNonUniformUMin},
    {Op::OpGroupSMinNonUniformAMD, Op::OpGroupNonUniformSMin},
    {Op::OpGroupFMaxNonUniformAMD, Op::OpGroupNonUniformFMax},
    {Op::OpGroupUMaxNonUniformAMD, Op::OpGroupNonUniformUMax},
    {Op::OpGroupSMaxNonUniformAMD, Op::OpGroupNonUniformSMax},
    {Op::OpGroupIMulKHR, Op::OpGroupNonUniformIMul},
    {Op::OpGroupFMulKHR, Op::OpGroupNonUniformFMul},
    {Op::OpGroupBitwiseAndKHR, Op::OpGroupNonUniformBitwiseAnd},
    {Op::OpGroupBitwiseOrKHR, Op::OpGroupNonUniformBitwiseOr},
    {Op::OpGroupBitwiseXorKHR, Op::OpGroupNonUniformBitwiseXor},
    {Op::OpGroupLogicalAndKHR, Op::OpGroupNonUniformLogicalAnd},
    {Op::OpGroupLogicalOrKHR, Op::OpGroupNonUniformLogicalOr},
    {Op::OpGroupLogicalXorKHR, Op::OpGroupNonUniformLogicalXor},
};

constexpr Synonym kReplications[] = {
    {kOpConstantCompositeReplicate, Op::OpConstantComposite},
    {kOpSpecConstantCompositeReplicate, Op::OpSpecConstantComposite},
    {kOpCompositeConstructReplicate, Op::OpCompositeConstruct},
};

constexpr Op kOthers[] = {kOpConstantDataKHR, kOpTypeVectorId, kOpFma, Op::OpControlBarrierArriveINTEL,
                          Op::OpControlBarrierWaitINTEL};

/// Modes that only give the compiler a freedom, or that widen an index which WebGPU's buffers cannot outgrow.
bool isDispensableMode(const Inst& mode) {
  return mode[1] == word(kModeArithmeticPoison) || mode[1] == word(kModeShader64BitIndexing);
}

std::optional<Op> lookUp(llvm::ArrayRef<Synonym> table, Op op) {
  const auto* found = llvm::find_if(table, [&](const Synonym& row) { return row.from == op; });
  return found == table.end() ? std::nullopt : std::optional(found->to);
}

class ExtensionLowering {
public:
  ExtensionLowering(Module& module, const target::WgslOptions& options)
      : module_(module), options_(options), e_(module) {}

  llvm::Error run() {
    for (Inst& mode : module_.executionModes)
      if (isDispensableMode(mode))
        module_.erase(mode);
    if (fail(lowerVectorTypes()); failure_)
      return std::move(failure_);
    for (Inst& inst : module_.globals)
      lower(inst);
    module_.forgetInterned();
    e_.forEachInst([&](Inst& inst) { lower(inst); });
    e_.finish();
    if (failure_)
      return std::move(failure_);
    completeInterfaces(module_);
    normalize(module_);
    // The verifier has rules for what these instructions became, and none for most of what they were.
    return verify(module_);
  }

private:
  void fail(llvm::Error failure) { failure_ = llvm::joinErrors(std::move(failure_), std::move(failure)); }

  llvm::Error lowerVectorTypes() {
    bool found = false;
    for (Inst& type : module_.globals) {
      if (!type.is(kOpTypeVectorId))
        continue;
      const uint64_t count = constantValue(module_, type[1]).value_or(0);
      if (count < 2 || count > UINT16_MAX)
        return error(type, "a vector of one component, or whose length can be specialized, is unsupported in WGSL")
            .help("use an array, or fix the length with --freeze-spec-const");
      module_.rewrite(type, Op::OpTypeVector, {type[0], static_cast<uint32_t>(count)});
      found = true;
    }
    if (!found)
      return llvm::Error::success();
    mergeDuplicateTypes(module_);
    return verify(module_);
  }

  void lower(Inst& inst) {
    if (const std::optional<Op> synonym = lookUp(kSynonyms, inst.op))
      rename(inst, *synonym);
    else if (const std::optional<Op> plain = lookUp(kReplications, inst.op))
      replicate(inst, *plain);
    else if (inst.is(kOpConstantDataKHR))
      unpackData(inst);
    else if (inst.is(Op::OpControlBarrierArriveINTEL))
      module_.erase(inst);
    else if (inst.is(Op::OpControlBarrierWaitINTEL))
      joinBarrier(inst);
    else if (inst.is(kOpFma))
      lowerFma(inst);
    else if (inst.block())
      lowerVendorOperation(e_, inst);
  }

  void rename(Inst& inst, Op op) {
    inst.op = op;
    requireGroupOperation(module_, op);
  }

  /// A length that can be specialized is taken at its default, where `freezeSpecConstants` will hold it.
  std::optional<uint64_t> lengthOf(Id type) const {
    if (module_.def(type).is(Op::OpTypeArray))
      return defaultValue(module_, module_.def(type)[1]);
    return elementCount(module_, type);
  }

  bool canSpellOut(const Inst& inst, uint64_t count) {
    if (budget_.isSpent())
      return false;
    budget_.spend(std::min<uint64_t>(count, INT32_MAX));
    fail(budget_.check(inst));
    return !budget_.isSpent();
  }

  void replicate(Inst& inst, Op plain) {
    const std::optional<uint64_t> count = lengthOf(inst.type);
    if (!count)
      return;
    const bool isZero = module_.def(inst[0]).is(Op::OpConstantNull) || constantValue(module_, inst[0]) == 0U;
    if (isZero && isArray(module_, inst.type) && inst.block())
      module_.rewrite(inst, Op::OpCopyObject, {nullConstant(module_, inst.type)});
    else if (isZero && isArray(module_, inst.type))
      module_.rewrite(inst, Op::OpConstantNull, {});
    else if (canSpellOut(inst, *count))
      module_.rewrite(inst, plain, std::vector<Id>(*count, inst[0]));
  }

  void unpackData(Inst& inst) {
    const Id element = elementType(module_, inst.type);
    const uint64_t count = lengthOf(inst.type).value_or(0);
    const uint32_t width = bitWidth(module_, element);
    if (!isScalar(module_, element) || !isInt(module_, element) || width > 64 || !canSpellOut(inst, count))
      return;
    std::vector<Id> elements;
    for (uint64_t bit = 0; elements.size() < count; bit += width)
      elements.push_back(constant(module_, element, (inst[bit / 32] | uint64_t{inst[bit / 32 + 1]} << 32) >> bit % 32));
    module_.rewrite(inst, Op::OpConstantComposite, elements);
  }

  /// Arriving only lets an invocation do other work before it waits, so the whole barrier can stand at the wait.
  void joinBarrier(Inst& wait) {
    wait.op = Op::OpControlBarrier;
    const std::optional<uint64_t> semantics = constantValue(module_, wait[2]);
    if (semantics && (*semantics & word(Semantics::Acquire)))
      wait.set(2, u32Constant(module_, (*semantics & ~word(Semantics::Acquire)) | word(Semantics::AcquireRelease)));
  }

  void lowerFma(Inst& inst) {
    const Expr a = e_.operand(inst, 0);
    const Expr b = e_.operand(inst, 1);
    const Expr c = e_.operand(inst, 2);
    const bool isIeee = scalarOf(module_, inst.type).size() == 1;
    if (!a.isFloat() || !isIeee || options_.allows(target::Difference::UnfusedFma))
      e_.replace(inst, glsl(GLSLstd450Fma, {a, b, c}));
    else if (a.width() == 16 || a.width() == 32)
      e_.replace(inst,
                 generate(module_, inst.type, [&](uint32_t at) { return fusedMultiplyAdd(a[at], b[at], c[at]); }));
    else
      fail(target::withAllowHelp(error(inst, "WGSL cannot promise that an fma of 64-bit floats rounds only once"),
                                 target::Difference::UnfusedFma));
  }

  Module& module_;
  const target::WgslOptions& options_;
  Emitter e_;
  Budget budget_{"spelling out each element of a composite", "fill it in a loop"};
  llvm::Error failure_ = llvm::Error::success();
};

} // namespace

llvm::Error lowerExtensions(Module& module, const target::WgslOptions& options) {
  return ExtensionLowering(module, options).run();
}

bool hasExtensionsToLower(const Module& module, const Features& features) {
  const auto isUsed = [&](const Synonym& row) { return features.has(row.from); };
  return llvm::any_of(kSynonyms, isUsed) || llvm::any_of(kReplications, isUsed) ||
         llvm::any_of(kOthers, [&](Op op) { return features.has(op); }) || hasVendorOperations(features) ||
         llvm::any_of(module.executionModes, isDispensableMode);
}

} // namespace weave::passes
