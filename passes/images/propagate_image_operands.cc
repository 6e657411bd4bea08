#include "passes/images/propagate_image_operands.h"

#include "ir/analysis/uses.h"
#include "ir/constants.h"
#include "ir/images.h"
#include "ir/types.h"

#include <llvm/ADT/DenseMap.h>
#include <llvm/ADT/STLExtras.h>

namespace weave::passes {
namespace {

using namespace ir;
using Kind = ImageAccess::Kind;

/// Bounds the recursion. A level rarely passes through more than a few functions.
constexpr uint32_t kMaxDepth = 32;

/// The operands of `access` that are no constants, and with which WGSL could do more if they were.
llvm::SmallVector<Id*, 4> variableOperands(const Module& module, const Inst& inst, ImageAccess& access) {
  llvm::SmallVector<Id*, 4> operands;
  if (access.hasSampler())
    operands = {&access.offset, &access.component, &access.minLod};
  const bool takesAnyLevel =
      access.kind == Kind::Fetch || (access.kind == Kind::Sample && !access.reference && !isInt(module, inst.type) &&
                                     !access.offset && !access.constOffset);
  if (!takesAnyLevel)
    operands.append({&access.lod, &access.bias, &access.gradientX, &access.gradientY});
  llvm::erase_if(operands, [&](const Id* id) { return !*id || !module.def(*id).function(); });
  return operands;
}

/// Finds the one constant that a value has wherever it is defined. 0 stands for "none".
class ConstantFinder {
public:
  explicit ConstantFinder(Module& module) : module_(module), uses_(module) {}

  /// For a pointer, the constant that it always points to.
  Id find(Id value, uint32_t depth = 0) {
    if (isConstant(module_.def(value).op))
      return value;
    // The entry stands at 0 during the search, which ends a cycle.
    if (const auto [entry, isNew] = found_.try_emplace(value, 0); !isNew || depth > kMaxDepth)
      return entry->second;
    const Id constant = search(module_.def(value), depth + 1);
    return found_[value] = constant;
  }

private:
  Id search(const Inst& inst, uint32_t depth) {
    llvm::SmallVector<Id, 4> sources;
    switch (inst.op) {
    case Op::OpLoad: return find(inst[0], depth);
    case Op::OpCopyObject: return find(inst[0], depth);
    case Op::OpCompositeConstruct: return construct(inst, depth);
    case Op::OpVariable:
      if (const auto storage = inst.as<spv::StorageClass>(0);
          (storage != spv::StorageClass::Function && storage != spv::StorageClass::Private) ||
          !collectStores(inst.id, sources, depth))
        return 0;
      llvm::append_range(sources, inst.operands(1));
      break;
    case Op::OpFunctionParameter: {
      const auto parameters = inst.function()->parameters();
      const auto index = std::distance(parameters.begin(), InstList::Iterator(&module_.def(inst.id)));
      for (const Inst* call : uses_.of(inst.function()->id()))
        sources.push_back(call->is(Op::OpFunctionCall) ? (*call)[1 + index] : 0);
      break;
    }
    default: return 0;
    }
    const Id first = sources.empty() ? 0 : find(sources.front(), depth);
    return first && llvm::all_of(sources, [&](Id source) { return find(source, depth) == first; }) ? first : 0;
  }

  Id construct(const Inst& inst, uint32_t depth) {
    llvm::SmallVector<Id, 4> parts;
    if (!isVector(module_, inst.type) || inst.size() != componentCount(module_, inst.type))
      return 0;
    for (const Id part : inst.operands())
      parts.push_back(find(part, depth));
    return llvm::is_contained(parts, 0U) ? 0 : compositeConstant(module_, inst.type, parts);
  }

  /// Adds the values that are stored through `pointer`. False if anything else could change what it points to.
  bool collectStores(Id pointer, llvm::SmallVectorImpl<Id>& stored, uint32_t depth) {
    if (depth > kMaxDepth || ++visits_ > module_.bound())
      return false;
    return llvm::all_of(uses_.of(pointer), [&](const Inst* user) {
      if (user->is(Op::OpStore) && (*user)[1] != pointer) {
        stored.push_back((*user)[1]);
        return true;
      }
      if (!user->is(Op::OpFunctionCall))
        return user->is(Op::OpLoad);
      const Function& callee = module_.function((*user)[0]);
      uint32_t index = 1;
      return !callee.blocks.empty() && llvm::all_of(callee.parameters(), [&](const Inst& parameter) {
        return (*user)[index++] != pointer || collectStores(parameter.id, stored, depth + 1);
      });
    });
  }

  Module& module_;
  const Uses uses_;
  llvm::DenseMap<Id, Id> found_;
  /// Keeps the time linear where many paths of calls lead to one parameter.
  size_t visits_ = 0;
};

} // namespace

llvm::Error propagateImageOperands(Module& module) {
  ConstantFinder constants(module);
  module.forEachBodyInst([&](Inst& inst) {
    if (!ImageAccess::describes(inst.op))
      return;
    ImageAccess access(inst);
    bool changed = false;
    for (Id* operand : variableOperands(module, inst, access)) {
      if (const Id constant = constants.find(*operand)) {
        *operand = constant;
        changed = true;
      }
    }
    if (changed)
      module.rewrite(inst, access.op(), access.operands());
  });
  return llvm::Error::success();
}

bool hasImageOperandsToPropagate(const Module& module, const Features& features) {
  bool found = false;
  if (features.has(Op::OpTypeImage)) {
    module.forEachBodyInst([&](const Inst& inst) {
      if (found || !ImageAccess::describes(inst.op))
        return;
      ImageAccess access(inst);
      found = !variableOperands(module, inst, access).empty();
    });
  }
  return found;
}

} // namespace weave::passes
