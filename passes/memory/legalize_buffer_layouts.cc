#include "passes/memory/legalize_buffer_layouts.h"

#include "ir/analysis/entry_points.h"
#include "ir/constants.h"
#include "ir/decorations.h"
#include "ir/types.h"
#include "passes/arithmetic/widen_half_floats.h"
#include "passes/memory/buffer_access.h"
#include "passes/memory/buffer_plan.h"
#include "passes/memory/plain_layouts.h"
#include "passes/memory/shared_vectors.h"

namespace weave::passes {
namespace {

using namespace ir;
using namespace target;

uint32_t countMembersWith(const Module& module, Id type, spv::Decoration decoration) {
  uint32_t count = 0;
  module.forEachAttached(type, [&](const Inst& inst) {
    count += word(inst.is(Op::OpMemberDecorate) && inst.as<spv::Decoration>(2) == decoration);
  });
  return count;
}

/// The new block has other members, and speaks for all the variables, so what they say about access moves to the first.
void mergeAccessDecorations(Module& module, Words variables) {
  const auto onAnyPart = [&](Id variable, spv::Decoration decoration) {
    return hasDecoration(module, variable, decoration) ||
           countMembersWith(module, blockType(module, variable), decoration) > 0;
  };
  const auto onWhole = [&](Id variable, spv::Decoration decoration) {
    const Inst& block = module.def(blockType(module, variable));
    return hasDecoration(module, variable, decoration) ||
           countMembersWith(module, block.id, decoration) >= std::max(block.size(), 1U);
  };
  for (const spv::Decoration promise : {spv::Decoration::NonWritable, spv::Decoration::NonReadable})
    if (llvm::all_of(variables, [&](Id variable) { return onWhole(variable, promise); }))
      decorate(module, variables[0], promise);
    else
      removeDecoration(module, variables[0], promise);
  for (const spv::Decoration demand : {spv::Decoration::Coherent, spv::Decoration::Volatile})
    if (llvm::any_of(variables, [&](Id variable) { return onAnyPart(variable, demand); }))
      decorate(module, variables[0], demand);
}

uint32_t bindingIndices(const Module& module, Id variable) {
  const Id block = blockType(module, variable);
  uint32_t count = 0;
  for (Id type = pointee(module, module.typeOf(variable)); type != block; type = elementType(module, type))
    ++count;
  return count;
}

/// `type` with `block` under its first `depth` arrays.
Id replaceBlock(Module& module, Id type, uint32_t depth, Id block) {
  if (depth == 0)
    return block;
  const Inst& array = module.def(type);
  llvm::SmallVector<Id, 2> operands(array.operands().begin(), array.operands().end());
  operands[0] = replaceBlock(module, array[0], depth - 1, block);
  return module.intern(array.op, 0, operands);
}

void retype(Module& module, const PlannedBuffer& buffer) {
  Inst& variable = module.def(buffer.variables[0]);
  mergeAccessDecorations(module, buffer.variables);
  const Id block = BufferTypes::declare(module, *buffer.stored);
  if (buffer.stored != buffer.declared[0])
    decorate(module, block, spv::Decoration::Block);
  const Id type = replaceBlock(module, pointee(module, variable.type), bindingIndices(module, variable.id), block);
  variable.type = pointerType(module, variable.as<spv::StorageClass>(0), type);
  if (variable[1])
    variable.set(1, nullConstant(module, type));
}

} // namespace

llvm::Error legalizeBufferLayouts(ir::Module& module, const target::WgslOptions& options) {
  const bool packsHalves = holdsHalvesInF32(module, options);
  BufferPlan plan(module, {.int64 = options.target.has(Capability::Int64), .f16 = !packsHalves});
  llvm::Expected<std::vector<PlannedBuffer>> buffers = plan.changes();
  if (!buffers || buffers->empty())
    return buffers.takeError();

  std::vector<Id> variables;
  llvm::DenseMap<Id, BufferView> views;
  for (const PlannedBuffer& buffer : *buffers)
    for (const auto& [variable, declared] : llvm::zip(buffer.variables, buffer.declared)) {
      variables.push_back(variable);
      views[variable] = {declared, buffer.stored, buffer.variables[0], bindingIndices(module, variable)};
      if (views[variable].bindingIndices != views[buffer.variables[0]].bindingIndices)
        return error(module.def(variable), "arrays of buffers that share a binding differ in their dimensions");
    }
  PointerPaths paths(module, variables);
  if (llvm::Error failure = paths.simplifyUsers(module))
    return failure;
  for (const PlannedBuffer& buffer : *buffers)
    retype(module, buffer);

  BufferAccess access(module, plan.bufferTypes(), packsHalves);
  llvm::Error failures = llvm::Error::success();
  for (Inst* user : paths.users()) {
    const PointerPath& path = *paths.find((*user)[0]);
    if (llvm::Error failure = access.rewrite(*user, views.find(path.variable)->second, path.indices)) {
      failures = llvm::joinErrors(std::move(failures), std::move(failure));
      if (access.isExhausted())
        return failures;
      dropAccess(module, *user);
    }
  }
  paths.eraseChains(module);
  access.finish();

  if (variables.size() > buffers->size()) {
    for (const PlannedBuffer& buffer : *buffers)
      for (const Id alias : Words(buffer.variables).drop_front())
        module.erase(module.def(alias));
    completeInterfaces(module);
  }
  return failures;
}

bool hasBufferLayoutsToLegalize(const ir::Module& module, const ir::Features& features) {
  return !hasOnlyPlainLayouts(module, features) ||
         !findSharedComponentStores(module, spv::StorageClass::StorageBuffer).empty();
}

} // namespace weave::passes
