#include "passes/optimize/inline_trivial_calls.h"

#include "ir/builder.h"
#include "ir/decorations.h"
#include "ir/operands.h"
#include "passes/optimize/instructions.h"

#include <llvm/ADT/DenseMap.h>

namespace weave::passes::optimize {
namespace {

using namespace ir;

constexpr uint32_t kMaxInstructions = 10;
/// How many of its instructions may do more than move values. A function with more says something by its name.
constexpr uint32_t kMaxOperations = 2;

bool isTrivial(const Module& module, const Function& callee) {
  if (callee.blocks.size() != 1 || (callee.def()[0] & word(spv::FunctionControlMask::DontInline)) != 0)
    return false;
  uint32_t instructions = 0;
  uint32_t operations = 0;
  for (const Inst& inst : callee.entry()) {
    if (inst.is(Op::OpReturn) || inst.is(Op::OpReturnValue))
      return true;
    const bool moves = isBetween(inst.op, Op::OpVectorShuffle, Op::OpCopyObject) || isAccessChain(inst.op) ||
                       inst.is(Op::OpLoad) || inst.is(Op::OpStore);
    operations += moves ? 0 : 1;
    if (++instructions > kMaxInstructions || operations > kMaxOperations ||
        !(moves || isPure(module, inst) || inst.is(Op::OpFunctionCall)) || (inst.id && isDecorated(module, inst)))
      return false;
    // Other passes make functions to keep the uses of a global variable in one place.
    bool usesGlobal = false;
    forEachId(module, inst, [&](Id id) { usesGlobal |= module.def(id).is(Op::OpVariable); });
    if (usesGlobal)
      return false;
  }
  return false;
}

void inlineCall(Workspace& workspace, Inst& call, const Function& callee) {
  Module& module = workspace.module;
  llvm::SmallDenseMap<Id, Id, 16> copies;
  uint32_t argument = 0;
  for (const Inst& parameter : callee.parameters())
    copies[parameter.id] = call[++argument];
  const auto copyOf = [&](Id id) { return copies.count(id) ? copies.lookup(id) : id; };

  const std::string name(nameOf(module, callee.id()));
  Builder builder(module, call);
  for (const Inst* inst = callee.entry().first(); inst->next(); inst = inst->next()) {
    builder.loc = module.locations.inlined(inst->loc, name, call.loc);
    Inst& copy = builder.insert(inst->op, inst->type, inst->operands());
    remapIds(module, copy, copyOf);
    if (inst->id)
      copies[inst->id] = copy.id;
  }
  if (const Inst& last = callee.entry().terminator(); last.is(Op::OpReturnValue))
    module.rewrite(call, Op::OpCopyObject, {copyOf(last[0])});
  else
    module.erase(call);
}

} // namespace

bool inlineTrivialCalls(Workspace& workspace, Function& function) {
  bool changed = false;
  function.forEachInst([&](Inst& inst) {
    if (inst.is(Op::OpFunctionCall) && isTrivial(workspace.module, workspace.module.function(inst[0]))) {
      inlineCall(workspace, inst, workspace.module.function(inst[0]));
      changed = workspace.mayHaveLostUses = true;
    }
  });
  return changed;
}

} // namespace weave::passes::optimize
