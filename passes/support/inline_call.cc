#include "passes/support/inline_call.h"

#include "ir/analysis/entry_points.h"
#include "ir/analysis/loop_nest.h"
#include "ir/builder.h"
#include "ir/decorations.h"
#include "passes/support/blocks.h"
#include "passes/support/merge_returns.h"

#include <llvm/ADT/DenseSet.h>
#include <llvm/ADT/SmallVector.h>

namespace weave::passes {
namespace {

using namespace ir;

/// Such a function is how a continue construct comes to end the invocation, so it cannot be inlined there.
bool onlyKills(const Function& function) {
  const Op first = function.entry().first()->op;
  return first == Op::OpKill || first == Op::OpTerminateInvocation;
}

/// Works from the roots down, so that code is copied only to where it will stay.
class Inliner {
public:
  Inliner(Module& module, llvm::function_ref<bool(const Inst&)> wanted) : module_(module), wanted_(wanted) {}

  llvm::Error run() {
    for (const Function* root : rootFunctions(module_))
      called_.insert(root->id());
    for (Function* function : pruneFunctions(module_))
      if (called_.contains(function->id()))
        if (llvm::Error failure = inlineInto(*function))
          return failure;
    pruneFunctions(module_);
    return llvm::Error::success();
  }

private:
  struct CallSite {
    Inst* call;
    bool isInContinueConstruct;
  };

  std::vector<CallSite> sitesOf(const Function& function) const {
    std::vector<CallSite> sites;
    std::optional<LoopNest> loops;
    function.forEachInst([&](Inst& inst) {
      if (!inst.is(Op::OpFunctionCall))
        return;
      if (!loops)
        loops.emplace(module_, function);
      sites.push_back({&inst, loops->isInContinueConstruct(*inst.block())});
    });
    return sites;
  }

  llvm::Error inlineInto(Function& caller) {
    const size_t blockCount = caller.blocks.size();
    std::vector<CallSite> sites = sitesOf(caller);
    while (!sites.empty()) {
      const CallSite site = sites.back();
      sites.pop_back();
      Function& callee = module_.function((*site.call)[0]);
      if (callee.blocks.empty() || (site.isInContinueConstruct && onlyKills(callee)) || !wanted_(*site.call)) {
        called_.insert(callee.id());
        continue;
      }
      mergeReturns(module_, callee, site.isInContinueConstruct);
      IdMap ids;
      if (llvm::Error failure = splice(*site.call, callee, ids))
        return failure;
      for (const CallSite& inner : sitesOf(callee))
        sites.push_back({&module_.def(ids[inner.call->id]), site.isInContinueConstruct || inner.isInContinueConstruct});
    }
    if (caller.blocks.size() != blockCount)
      finishCutting(module_, caller);
    return llvm::Error::success();
  }

  /// `callee` has one return.
  llvm::Error splice(Inst& call, const Function& callee, IdMap& ids) {
    Function& caller = *call.function();
    uint32_t argument = 0;
    for (const Inst& parameter : callee.parameters())
      ids[parameter.id] = call[++argument];
    Block& head = cutBefore(module_, call);
    const size_t firstCopy = caller.blocks.size();
    if (llvm::Error failure = copyBody(module_, callee, caller, ids, budget_))
      return failure;
    Builder(module_, head, nullptr, call.loc).emit(Op::OpBranch, {caller.blocks[firstCopy]->id});

    const std::string name(nameOf(module_, callee.id()));
    Id result = 0;
    for (const Block* block : llvm::drop_begin(caller.blocks, firstCopy)) {
      for (Inst& inst : *block)
        inst.loc = module_.locations.inlined(inst.loc, name, call.loc);
      if (Inst& last = block->terminator(); last.is(Op::OpReturn) || last.is(Op::OpReturnValue)) {
        result = last[0];
        module_.rewrite(last, Op::OpBranch, {call.block()->id});
      }
    }
    hoistVariables(*caller.blocks[firstCopy], caller.entry());
    if (result)
      module_.rewrite(call, Op::OpCopyObject, {result});
    else
      module_.erase(call);
    return llvm::Error::success();
  }

  /// An initializer stays behind as a store, since it applies to each call.
  void hoistVariables(Block& from, Block& entry) {
    Inst* const position = entry.first();
    for (Inst* at = from.first(); at;) {
      Inst& inst = *std::exchange(at, at->next());
      if (isFunctionDefinitionRecord(module_, inst))
        module_.erase(inst);
      if (!inst.is(Op::OpVariable))
        continue;
      if (inst.size() > 1) {
        Builder(module_, inst).store(inst.id, inst[1]);
        inst.removeOperands(1, 1);
      }
      entry.insert(position, inst);
    }
  }

  Module& module_;
  llvm::function_ref<bool(const Inst&)> wanted_;
  /// The functions that will stay.
  llvm::DenseSet<Id> called_;
  Budget budget_{"inlining", "pass indices around in place of references"};
};

} // namespace

llvm::Error inlineCalls(ir::Module& module, llvm::function_ref<bool(const ir::Inst& call)> wanted) {
  return Inliner(module, wanted).run();
}

std::vector<ir::Function*> rootFunctions(const ir::Module& module) {
  std::vector<Function*> roots;
  for (Inst& inst : module.entryPoints)
    roots.push_back(&module.function(EntryPoint{inst}.function()));
  for (Function* function : module.functions)
    if (hasDecoration(module, function->id(), spv::Decoration::LinkageAttributes))
      roots.push_back(function);
  return roots;
}

std::vector<ir::Function*> pruneFunctions(ir::Module& module) {
  std::vector<Function*> order = CallGraph(module).reachable(rootFunctions(module));
  const llvm::DenseSet<const Function*> live(order.begin(), order.end());
  std::erase_if(module.functions, [&](Function* function) {
    if (live.contains(function))
      return false;
    module.erase(*function);
    return true;
  });
  std::reverse(order.begin(), order.end());
  return order;
}

} // namespace weave::passes
