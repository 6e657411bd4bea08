#include "passes/memory/clear_workgroup_memory.h"

#include "ir/analysis/workgroup_size.h"
#include "ir/constants.h"
#include "ir/decorations.h"
#include "ir/types.h"
#include "passes/control/workgroup_vote.h"
#include "passes/stages/lower_built_ins.h"
#include "passes/support/entry_functions.h"
#include "passes/support/loop_function.h"

#include <llvm/ADT/DenseMap.h>
#include <llvm/ADT/STLExtras.h>

namespace weave::passes {
namespace {

using namespace ir;

bool isInitialized(const Inst& inst) {
  return inst.is(Op::OpVariable) && inst.as<spv::StorageClass>(0) == spv::StorageClass::Workgroup && inst.size() > 1;
}

Id asU32(Builder& b, Id value) {
  const Id u32 = intType(b.module);
  return bitWidth(b.module, b.module.typeOf(value)) == 32 ? b.bitcast(u32, value)
                                                          : b.emit(Op::OpUConvert, u32, {value});
}

/// A function of an invocation's index and of the number of invocations. What is no array counts as one element.
Id addClearing(Module& module, const Inst& variable) {
  const Id u32 = intType(module);
  const Id zero = u32Constant(module, 0);
  const std::string_view name = nameOf(module, variable.id);
  const LoopFunction loop(module, "clear_" + std::string(name.empty() ? "memory" : name), voidType(module),
                          {zero, zero}, variable.loc);
  const Inst& type = module.def(pointee(module, variable.type));
  const Id next = module.newId();

  Builder header = loop.in(loop.header);
  const Id index = header.emit(Op::OpPhi, u32, {loop.parameters[0], loop.entry.id, next, loop.latch.id});
  const Id count = type.is(Op::OpTypeArray) ? asU32(header, type[1]) : header.u32(1);
  const Id isInside = header.compare(Op::OpULessThan, index, count);
  header.emit(Op::OpLoopMerge, {loop.exit.id, loop.latch.id, 0});
  header.emit(Op::OpBranchConditional, {isInside, loop.body.id, loop.exit.id});

  Builder body = loop.in(loop.body);
  const Id element = type.is(Op::OpTypeArray) ? body.accessChain(variable.id, {index}) : variable.id;
  body.store(element, nullConstant(module, pointee(module, module.typeOf(element))));
  body.emit(Op::OpBranch, {loop.latch.id});

  loop.latch.append(module.createWithId(Op::OpIAdd, u32, next, {index, loop.parameters[1]}, variable.loc));
  loop.in(loop.latch).emit(Op::OpBranch, {loop.header.id});
  loop.in(loop.exit).emit(Op::OpReturn, {});
  return loop.function.id();
}

Id countInvocations(Builder& b, const std::array<Extent, 3>& size) {
  uint32_t literals = 1;
  llvm::SmallVector<Id, 3> specialized;
  for (const Extent& extent : size) {
    if (isSpecConstant(b.module.def(extent.id).op))
      specialized.push_back(extent.id);
    else
      literals *= std::max(extent.value, 1U);
  }
  Id count = b.u32(literals);
  for (const Id extent : specialized)
    count = b.binary(Op::OpIMul, count, asU32(b, extent));
  return count;
}

} // namespace

llvm::Error clearWorkgroupMemory(Module& module) {
  const CallGraph calls(module);
  const WorkgroupSizes sizes(module);
  llvm::DenseMap<Id, Id> clearings;
  for (Function* kernel : entryFunctions(module, spv::ExecutionModel::GLCompute)) {
    std::vector<Inst*> variables = calls.reachableVariables(*kernel);
    llvm::erase_if(variables, [](const Inst* variable) { return !isInitialized(*variable); });
    if (variables.empty())
      continue;
    Builder b(module, kernel->entry(), kernel->entry().firstOrdinary(), variables.front()->loc);
    const Id input =
        builtInInput(module, spv::BuiltIn::LocalInvocationIndex, intType(module), "local_invocation_index");
    const Id index = asU32(b, b.load(input));
    const Id count = countInvocations(b, sizes.of(kernel->id()));
    for (const Inst* variable : variables) {
      Id& clearing = clearings[variable->id];
      if (!clearing)
        clearing = addClearing(module, *variable);
      callFunction(b, clearing, {index, count});
    }
    b.emit(Op::OpControlBarrier, control::workgroupBarrierOperands(module));
  }
  for (Inst& inst : module.globals)
    if (isInitialized(inst))
      inst.removeOperands(1, 1);
  completeInterfaces(module);
  return llvm::Error::success();
}

bool hasWorkgroupInitializers(const Module& module, const Features& features) {
  return features.has(spv::StorageClass::Workgroup) && llvm::any_of(module.globals, isInitialized);
}

} // namespace weave::passes
