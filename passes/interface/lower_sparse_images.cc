#include "passes/interface/lower_sparse_images.h"

#include "ir/builder.h"
#include "ir/constants.h"

namespace weave::passes {
namespace {

using namespace ir;

/// OpNop if `op` is no sparse access. Both runs of opcodes are in the same order.
Op ordinaryForm(Op op) {
  if (isBetween(op, Op::OpImageSparseSampleImplicitLod, Op::OpImageSparseDrefGather))
    return static_cast<Op>(word(op) - word(Op::OpImageSparseSampleImplicitLod) + word(Op::OpImageSampleImplicitLod));
  return op == Op::OpImageSparseRead ? Op::OpImageRead : Op::OpNop;
}

} // namespace

llvm::Error lowerSparseImages(Module& module) {
  bool asksForResidency = false;
  module.forEachBodyInst([&](const Inst& inst) { asksForResidency |= inst.is(Op::OpImageSparseTexelsResident); });
  if (asksForResidency)
    return llvm::Error::success();
  module.forEachBodyInst([&](Inst& inst) {
    const Op op = ordinaryForm(inst.op);
    if (const Inst& pair = module.def(inst.type); op != Op::OpNop && pair.is(Op::OpTypeStruct) && pair.size() == 2) {
      const Id texel = Builder(module, inst).emit(op, pair[1], inst.operands());
      module.rewrite(inst, Op::OpCompositeConstruct, {nullConstant(module, pair[0]), texel});
    }
  });
  return llvm::Error::success();
}

} // namespace weave::passes
