#include "ir/verify/early_dump.h"

#include "ir/analysis/cfg.h"
#include "ir/analysis/entry_points.h"
#include "ir/debug/records.h"
#include "ir/limits.h"
#include "ir/operands.h"
#include "ir/types.h"
#include "ir/verify/function_rules.h"

#include <llvm/ADT/STLExtras.h>

#include <algorithm>

namespace weave::ir {
namespace {

llvm::Error checkDefined(const Module& module, const Inst& inst) {
  bool defined = !inst.type || isTypeDeclaration(module.def(inst.type).op);
  if (!module.isDebugRecord(inst))
    forEachId(module, inst, [&](Id id) { defined &= !module.def(id).isErased(); });
  return defined ? llvm::Error::success() : invalid(module, inst, "has a type or an operand that is not defined");
}

llvm::Error checkGlobals(const Module& module) {
  // 0 for what has not been declared yet.
  std::vector<uint32_t> depths(module.bound());
  for (const Inst& inst : module.globals) {
    if (llvm::Error failure = checkDefined(module, inst))
      return failure;
    if (inst.is(Op::OpVariable) && !isPointer(module, inst.type))
      return invalid(module, inst, "must have a pointer type");
    uint32_t depth = 0;
    // Nothing looks through a pointer, so one may close a cycle.
    if (isTypeDeclaration(inst.op) && !inst.is(Op::OpTypePointer) && !inst.is(Op::OpTypeForwardPointer))
      forEachId(module, inst, [&](Id part) {
        const bool isKnown = depths[part] || module.def(part).is(Op::OpTypePointer);
        depth = std::max<uint32_t>(depth, isKnown ? depths[part] : limits::kTypeDepth + 1);
      });
    if (depth > limits::kTypeDepth)
      return invalid(module, inst, "holds a type that is declared after it, or nests past the limit of 255 levels");
    if (inst.is(Op::OpTypeVector) && !isScalar(module, inst[0]))
      return invalid(module, inst, "must hold scalars");
    depths[inst.id] = depth + 1;
  }
  return llvm::Error::success();
}

llvm::Error checkBlock(const Module& module, const Function& function, const Block& block) {
  if (block.empty() || !isTerminator(block.terminator().op))
    return invalid(module, function.def(), "has a block without a terminator");
  for (const Inst& inst : block)
    if (llvm::Error failure = checkDefined(module, inst))
      return failure;
  const Inst& last = block.terminator();
  bool fits = true;
  forEachTargetIndex(module, last, [&](uint32_t index) {
    const Inst& label = module.def(last[index]);
    fits &= label.is(Op::OpLabel) && label.function() == &function && label.id != function.entry().id;
  });
  return fits ? llvm::Error::success()
              : invalid(module, last, "goes to what is no block of its function, or to the first one");
}

} // namespace

bool isEarlyDump(const Module& module) {
  const auto isLinked = [](const Inst& inst) {
    return inst.is(Op::OpDecorate) && inst.as<spv::Decoration>(1) == spv::Decoration::LinkageAttributes;
  };
  const auto isGeneric = [](const Inst& inst) {
    return inst.is(Op::OpTypePointer) && inst.as<spv::StorageClass>(0) == spv::StorageClass::Generic;
  };
  return findRustGpuImport(module) &&
         (llvm::any_of(module.annotations, isLinked) || llvm::any_of(module.globals, isGeneric));
}

llvm::Error verifyEarlyDump(const Module& module) {
  if (llvm::Error failure = checkGlobals(module))
    return failure;
  for (const Function* function : module.functions)
    for (const Block* block : function->blocks)
      if (llvm::Error failure = checkBlock(module, *function, *block))
        return failure;
  for (Inst& inst : module.entryPoints)
    if (const EntryPoint entry{inst};
        !module.def(entry.function()).is(Op::OpFunction) || entry.firstInterfaceIndex() > inst.size())
      return invalid(module, inst, "must have a function and a name");
  return llvm::Error::success();
}

} // namespace weave::ir
