#include "pipeline/recipe_check.h"

#include "ir/clone.h"
#include "ir/normalize.h"
#include "ir/verify/verifier.h"
#include "passes/cleanup/remove_dead_code.h"

#include <llvm/ADT/STLExtras.h>

namespace weave::pipeline {
namespace {

ir::Diagnostic broken(const PassInfo& pass, const llvm::Twine& claim) {
  return ir::error("internal error: the pass `" + llvm::StringRef(pass.name) + "` " + claim);
}

llvm::Error because(ir::Diagnostic diagnostic, llvm::Error cause) {
  for (const ir::Diagnostic& each : ir::takeDiagnostics(std::move(cause)))
    diagnostic.notes.push_back(each.message);
  return diagnostic;
}

using Listing = std::vector<std::vector<uint32_t>>;

/// The instructions that the entry points of `module` need, which is all that is left of it afterwards. Those outside
/// functions are sorted, since their order means nothing.
llvm::Expected<Listing> listLiveCode(ir::Module& module) {
  ir::normalize(module);
  ir::mergeDuplicateTypes(module);
  if (llvm::Error failure = passes::removeDeadCode(module))
    return failure;
  ir::normalize(module);
  Listing listing;
  const auto add = [&](const ir::Inst& inst) {
    llvm::append_range(listing.emplace_back(std::vector{ir::word(inst.op), inst.type, inst.id}), inst.operands());
  };
  for (const ir::InstList* section :
       {&module.entryPoints, &module.executionModes, &module.annotations, &module.globals})
    llvm::for_each(*section, add);
  llvm::sort(listing);
  for (const ir::Function* function : module.functions) {
    llvm::for_each(function->header, add);
    function->forEachInst(add);
  }
  return listing;
}

size_t countFunctionsAndResources(const ir::Module& module) {
  const auto isVariable = [](const ir::Inst& inst) { return inst.is(ir::Op::OpVariable); };
  return module.functions.size() + llvm::count_if(module.globals, isVariable);
}

} // namespace

llvm::Error checkAfterPass(const PassInfo& pass, const Invocation& call) {
  ir::Module copy;
  ir::cloneModule(call.module, copy);
  if (llvm::Error failure = ir::verify(copy))
    return because(broken(pass, "left a malformed module"), std::move(failure));

  passes::AnalysisCache fresh(copy);
  if (!call.analyses.mayHaveDeadCode())
    fresh.markAllLive();
  // On a copy of the cache, so that checking does not change which analyses the recipe has at hand.
  passes::AnalysisCache cached = call.analyses;
  for (const PassInfo& other : registry())
    if (other.needed && other.needed({copy, call.context, fresh}) && !other.needed({call.module, call.context, cached}))
      return broken(pass,
                    "claims to preserve an analysis that now hides the need for `" + llvm::StringRef(other.name) + "`");

  if (call.analyses.mayHaveDeadCode())
    return llvm::Error::success();
  if (llvm::Error failure = passes::removeDeadCode(copy))
    return failure;
  if (countFunctionsAndResources(copy) != countFunctionsAndResources(call.module))
    return broken(pass, "claims to preserve liveness, but left a function or a variable unused");
  return llvm::Error::success();
}

llvm::Error checkSkippedPass(const PassInfo& pass, const Invocation& call) {
  ir::Module skipped;
  ir::Module ran;
  ir::cloneModule(call.module, skipped);
  ir::cloneModule(call.module, ran);
  Context context = call.context;
  passes::AnalysisCache analyses(ran);
  if (llvm::Error failure = pass.run({ran, context, analyses, call.argument}))
    return because(broken(pass, "was skipped, but would have failed"), std::move(failure));
  if (!ran.warnings.empty() || context.host != call.context.host)
    return broken(pass, "was skipped, but had something to tell the user or the host");

  Listing before;
  Listing after;
  if (llvm::Error failure = llvm::joinErrors(listLiveCode(skipped).moveInto(before), listLiveCode(ran).moveInto(after)))
    return failure;
  if (before != after)
    return broken(pass, "was skipped, but would have changed the module");
  return llvm::Error::success();
}

} // namespace weave::pipeline
