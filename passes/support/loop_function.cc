#include "passes/support/loop_function.h"

#include "ir/decorations.h"
#include "ir/types.h"

namespace weave::passes {

using namespace ir;

namespace {

Function& declare(Module& module, Id resultType, Words arguments, Loc loc) {
  llvm::SmallVector<Id, 4> types;
  for (const Id argument : arguments)
    types.push_back(module.typeOf(argument));
  return module.createFunction(
      module.create(Op::OpFunction, resultType, {0, functionType(module, resultType, types)}, loc));
}

} // namespace

LoopFunction::LoopFunction(Module& module, std::string_view name, Id resultType, Words arguments, Loc loc)
    : module(module), loc(loc), function(declare(module, resultType, arguments, loc)),
      entry(module.createBlock(function)), header(module.createBlock(function)), body(module.createBlock(function)),
      latch(module.createBlock(function)), exit(module.createBlock(function)) {
  setName(module, function.id(), name);
  for (const Id argument : arguments) {
    Inst& parameter = module.create(Op::OpFunctionParameter, module.typeOf(argument), {}, loc);
    function.header.append(parameter);
    parameters.push_back(parameter.id);
  }
  function.blocks = {&entry, &header, &body, &latch, &exit};
  in(entry).emit(Op::OpBranch, {header.id});
}

Id callFunction(Builder& b, Id function, Words arguments) {
  llvm::SmallVector<Id, 8> operands{function};
  operands.append(arguments.begin(), arguments.end());
  return b.emit(Op::OpFunctionCall, b.module.typeOf(function), operands);
}

} // namespace weave::passes
