#include "pipeline/spirv_opt_flags.h"

#include "pipeline/spirv_opt.h"

#include <llvm/ADT/STLExtras.h>
#include <llvm/ADT/StringExtras.h>

namespace weave::pipeline {
namespace {

constexpr llvm::StringLiteral kPlain =
    "--amd-ext-to-khr --before-hlsl-legalization --canonicalize-ids --ccp --cfg-cleanup --combine-access-chains "
    "--compact-ids --convert-local-access-chains --convert-relaxed-to-half --copy-propagate-arrays "
    "--descriptor-array-scalar-replacement --descriptor-composite-scalar-replacement "
    "--descriptor-scalar-replacement --eliminate-dead-branches --eliminate-dead-code-aggressive "
    "--eliminate-dead-const --eliminate-dead-functions --eliminate-dead-input-components --eliminate-dead-inserts "
    "--eliminate-dead-variables --eliminate-insert-extract --eliminate-local-multi-store "
    "--eliminate-local-single-block --eliminate-local-single-store --fix-func-call-param --flatten-decorations "
    "--fold-spec-const-op-composite --freeze-spec-const --graphics-robust-access --if-conversion "
    "--inline-entry-points-exhaustive --legalize-hlsl --legalize-multidim-array --local-redundancy-elimination "
    "--loop-invariant-code-motion --loop-peeling --loop-unroll --loop-unswitch --merge-blocks --merge-return "
    "--preserve-bindings --preserve-interface --preserve-spec-constants --private-to-local --reduce-load-size "
    "--redundancy-elimination --relax-block-layout --relax-float-ops --relax-logical-pointer --relax-struct-store "
    "--remove-duplicates --remove-unused-interface-variables --replace-desc-array-access-using-var-index "
    "--replace-invalid-opcode --resolve-binding-conflicts --scalar-block-layout --scalar-replacement "
    "--simplify-instructions --skip-block-layout --skip-validation --split-combined-image-sampler "
    "--spread-volatile-semantics --ssa-rewrite --strength-reduction --strip-reflect --trim-capabilities "
    "--unify-const --upgrade-memory-model --vector-dce --workaround-1209 --workgroup-scalar-block-layout "
    "--wrap-opkill";

constexpr llvm::StringLiteral kWithValue =
    "--convert-to-sampled-image --loop-fission --loop-fusion --loop-peeling-threshold --loop-unroll-partial "
    "--modify-maximal-reconvergence --set-spec-const-default-value --struct-packing --switch-descriptorset";

} // namespace

std::vector<llvm::StringRef> spirvOptFlags() {
  std::vector<llvm::StringRef> flags;
  for (const llvm::StringRef flag : llvm::split(kPlain, ' ')) {
    llvm::Expected<bool> known = isSpirvOptFlag(flag);
    if (llvm::errorToBool(known.takeError()) || *known || findSpirvToolsSwitch(flag))
      flags.push_back(flag);
  }
  llvm::append_range(flags, llvm::split(kWithValue, ' '));
  llvm::sort(flags);
  return flags;
}

bool isListedSpirvOptFlag(llvm::StringRef flag) {
  return flag == "-O" || flag == "-Os" || spirvOptFlagNeedsValue(flag) ||
         llvm::is_contained(llvm::split(kPlain, ' '), flag);
}

bool spirvOptFlagNeedsValue(llvm::StringRef flag) { return llvm::is_contained(llvm::split(kWithValue, ' '), flag); }

} // namespace weave::pipeline
