#include "passes/images/lower_sparse_images.h"

#include "ir/builder.h"
#include "ir/constants.h"
#include "ir/images.h"

namespace weave::passes {

using namespace ir;

llvm::Error lowerSparseImages(Module& module) {
  bool asksForResidency = false;
  module.forEachBodyInst([&](const Inst& inst) { asksForResidency |= inst.is(Op::OpImageSparseTexelsResident); });
  if (asksForResidency)
    return llvm::Error::success();
  module.forEachBodyInst([&](Inst& inst) {
    if (const Op op = withoutResidency(inst.op); op != inst.op) {
      const Inst& pair = module.def(inst.type);
      const Id texel = Builder(module, inst).emit(op, pair[1], inst.operands());
      module.rewrite(inst, Op::OpCompositeConstruct, {nullConstant(module, pair[0]), texel});
    }
  });
  return llvm::Error::success();
}

bool hasSparseImageOperations(const ir::Features& features) {
  return features.hasBetween(ir::Op::OpImageSparseSampleImplicitLod, ir::Op::OpImageSparseDrefGather) ||
         features.has(ir::Op::OpImageSparseRead);
}

} // namespace weave::passes
