/// Three steps, each of which leaves less for the next:
///
/// 1. Inlining removes the ways that a reference can travel up from a callee: results, pointers to references, and
///    Private variables.
/// 2. `splitBundles` takes apart the composites that hold references.
/// 3. `resolvePointers` goes from callers to callees, turning references into numbers and specializing functions.
#include "passes/pointers/flatten_pointer_structs.h"

#include "ir/analysis/entry_points.h"
#include "ir/decorations.h"
#include "ir/normalize.h"
#include "ir/operands.h"
#include "ir/types.h"
#include "passes/pointers/leaves.h"
#include "passes/pointers/resolve_pointers.h"
#include "passes/pointers/split_bundles.h"
#include "passes/support/initializers.h"
#include "passes/support/inline_call.h"

#include <llvm/ADT/DenseSet.h>

namespace weave::passes {
namespace {

using namespace ir;

/// Past this many, a function is inlined. Each leaf may yet become several parameters, and 255 is the limit.
constexpr uint32_t kMaxLeavesPassed = 64;

bool hasPlainArguments(const Module& module, const Inst& call) {
  llvm::SmallDenseSet<Id, 8> seen;
  return llvm::all_of(call.operands(1), [&](Id argument) {
    const Inst& def = module.def(argument);
    return !isReference(module, def.type) ||
           (def.function() && (def.is(Op::OpVariable) || def.is(Op::OpFunctionParameter)) &&
            seen.insert(argument).second);
  });
}

inline bool needsWork(const Module& module, const PointerTypes& types, const Inst& inst) {
  switch (inst.op) {
  case Op::OpPhi:
  case Op::OpSelect:
  case Op::OpUndef:
  case Op::OpConstantNull:
  case Op::OpConstantComposite:
  case Op::OpSpecConstantComposite:
  case Op::OpCompositeConstruct:
  case Op::OpPtrAccessChain:
  case Op::OpInBoundsPtrAccessChain: return types.holdsReference(inst.type);
  case Op::OpLoad: return types.isBundle(inst.type);
  case Op::OpBitcast: return types.holdsReference(inst.type) && isCopy(module, inst);
  case Op::OpPtrEqual:
  case Op::OpPtrNotEqual:
  case Op::OpPtrDiff: return isReference(module, module.typeOf(inst[0]));
  case Op::OpFunctionCall: return !hasPlainArguments(module, inst);
  case Op::OpTypePointer: return types.pointsToReferences(inst.id);
  case Op::OpTypeArray:
  case Op::OpTypeStruct:
    return llvm::any_of(inst.operands(), [&](Id part) { return isPointer(module, part) && isReference(module, part); });
  case Op::OpTypeFunction:
    return types.holdsReference(inst[0]) ||
           llvm::any_of(inst.operands(1), [&](Id type) { return types.isBundle(type); });
  default: return false;
  }
}

/// Decides which calls are inlined.
class InliningRule {
public:
  explicit InliningRule(Module& module) : module_(module), leaves_(module) {
    const CallGraph graph(module);
    for (const Function* function : graph.reachable(rootFunctions(module))) {
      const auto holdsReferences = [&](const Inst* variable) { return types().pointsToReferences(variable->type); };
      const auto usesThem = [&](const Function* callee) { return usesPrivateCells_.contains(callee); };
      if (llvm::any_of(graph.variables(*function), holdsReferences) || llvm::any_of(graph.callees(*function), usesThem))
        usesPrivateCells_.insert(function);
    }
  }

  bool cannotStay(const Function& function) {
    if (usesPrivateCells_.contains(&function) || types().holdsReference(function.def().type))
      return true;
    uint32_t leaves = 0;
    for (const Inst& parameter : function.parameters()) {
      if (!leaves_.isSplit(parameter.type))
        continue;
      if (leaves += leaves_.count(parameter.type, Leaves::In::Value); leaves > kMaxLeavesPassed)
        return true;
      llvm::SmallVector<Id, 8> parts;
      leaves_.appendTypes(parameter.type, Leaves::In::Value, parts);
      if (llvm::any_of(parts, [&](Id part) { return pointsToReferences(part); }))
        return true;
    }
    return false;
  }

  bool operator()(const Inst& call) {
    return cannotStay(module_.function(call[0])) ||
           llvm::any_of(call.operands(1), [&](Id argument) { return derivesHandle(module_.def(argument).op); });
  }

private:
  const PointerTypes& types() const { return leaves_.types(); }

  /// Whether `type` points to memory that holds references. It takes a leaf's type, which may be newer than `types()`.
  bool pointsToReferences(Id type) const {
    if (!pointsToOwnMemory(module_, type))
      return false;
    for (type = pointee(module_, type); isArray(module_, type);)
      type = elementType(module_, type);
    return isReference(module_, type);
  }

  Module& module_;
  Leaves leaves_;
  llvm::DenseSet<const Function*> usesPrivateCells_;
};

llvm::Error checkVariables(const Module& module, const PointerTypes& types) {
  for (const Inst& inst : module.globals)
    if (inst.is(Op::OpVariable) && types.holdsReference(pointee(module, inst.type)) &&
        !pointsToOwnMemory(module, inst.type) && inst.as<spv::StorageClass>(0) != spv::StorageClass::UniformConstant)
      return error(inst, describe(module, inst.id) + " keeps a pointer, an image or a sampler in " +
                             enumName("StorageClass", inst[0]) + " storage")
          .help("store an index in its place");
  return llvm::Error::success();
}

llvm::Error inlineWhatCannotStay(Module& module, const PointerTypes& types) {
  InliningRule rule(module);
  for (const Function* function : module.functions) {
    const auto isBundle = [&](const Inst& parameter) { return types.isBundle(parameter.type); };
    if ((function->blocks.empty() || hasDecoration(module, function->id(), spv::Decoration::LinkageAttributes)) &&
        (rule.cannotStay(*function) || llvm::any_of(function->parameters(), isBundle)))
      return error(function->def(), "cannot change how the imported or exported function " +
                                        describe(module, function->id()) + " passes pointers")
          .help("link the module first");
  }
  return inlineCalls(module, rule);
}

/// Removes the types that hold references, and the constants of those types, once nothing uses them.
void removeUnusedTypes(Module& module) {
  normalize(module);
  const PointerTypes types(module);
  std::vector<bool> used(module.bound());
  const auto use = [&](const Inst& inst) {
    used[inst.type] = true;
    if (!module.isDebugRecord(inst))
      forEachId(module, inst, [&](Id id) { used[id] = true; });
  };
  for (const Function* function : module.functions) {
    llvm::for_each(function->header, use);
    function->forEachInst(use);
  }
  llvm::for_each(module.trailer, use);
  for (Inst* at = module.globals.last(); at;) {
    Inst& inst = *std::exchange(at, at->previous());
    const bool isRemovable = inst.is(Op::OpTypeFunction) || types.holdsReference(inst.id) ||
                             (types.holdsReference(inst.type) && !inst.is(Op::OpVariable));
    if (isRemovable && !used[inst.id])
      module.erase(inst);
    else
      use(inst);
  }
}

void removeVariablePointers(Module& module) {
  const bool hadThem = module.hasCapability(spv::Capability::VariablePointers) ||
                       module.hasCapability(spv::Capability::VariablePointersStorageBuffer);
  module.removeCapability(spv::Capability::VariablePointers);
  module.removeCapability(spv::Capability::VariablePointersStorageBuffer);
  if (!hadThem)
    return;
  // Both imply Shader, and their extension also brings the StorageBuffer class.
  module.addCapability(spv::Capability::Shader);
  module.removeExtension("SPV_KHR_variable_pointers");
  if (module.version < version(1, 3))
    module.addExtension("SPV_KHR_storage_buffer_storage_class");
  for (const Inst& inst : module.globals)
    if (inst.is(Op::OpTypePointer) && isReference(module, inst.id))
      removeDecoration(module, inst.id, spv::Decoration::ArrayStride);
}

bool hasLogicalPointers(const Module& module) {
  return llvm::none_of(module.memoryModel, [](const Inst& inst) {
    const auto addressing = inst.as<spv::AddressingModel>(0);
    return addressing == spv::AddressingModel::Physical32 || addressing == spv::AddressingModel::Physical64;
  });
}

} // namespace

bool hasPointersToFlatten(const ir::Module& module) {
  const PointerTypes types(module);
  const auto anyNeedsWork = [&](const InstList* list) {
    for (const Inst* inst = list->first(); inst; inst = inst->next())
      if (needsWork(module, types, *inst))
        return true;
    return false;
  };
  return anyNeedsWork(&module.globals) || llvm::any_of(module.functions, [&](const Function* function) {
           return llvm::any_of(function->blocks, anyNeedsWork);
         });
}

llvm::Error flattenPointerStructs(ir::Module& module) {
  if (!hasLogicalPointers(module))
    return llvm::Error::success();
  if (hasPointersToFlatten(module)) {
    const PointerTypes types(module);
    if (llvm::Error failure = checkVariables(module, types))
      return failure;
    if (llvm::Error failure = inlineWhatCannotStay(module, types))
      return failure;
    if (llvm::Error failure =
            storeInitializers(module, [&](const Inst& variable) { return types.pointsToReferences(variable.type); }))
      return failure;
    for (const auto step : {splitBundles, resolvePointers}) {
      normalize(module);
      if (llvm::Error failure = step(module))
        return failure;
    }
    removeUnusedTypes(module);
  }
  if (!module.hasCapability(spv::Capability::Linkage))
    removeVariablePointers(module);
  return llvm::Error::success();
}

} // namespace weave::passes
