#include "passes/extensions/type_pointers.h"

#include "ir/analysis/entry_points.h"
#include "ir/decorations.h"
#include "ir/extension_ops.h"
#include "ir/normalize.h"
#include "ir/types.h"
#include "ir/verify/verifier.h"

#include <llvm/ADT/DenseMap.h>

namespace weave::passes {
namespace {

using namespace ir;
using spv::StorageClass;

class PointerTyping {
public:
  explicit PointerTyping(Module& module) : module_(module) {}

  llvm::Error run() {
    for (Inst& inst : module_.globals)
      if (inst.is(kOpUntypedVariable))
        typeVariable(inst);
    for (const Function* function : module_.functions)
      for (const Block* block : function->blocks)
        for (Inst& inst : *block)
          if (!visit(inst))
            return refuse(error(inst, ""));
    completeInterfaces(module_);
    normalize(module_);
    // What is left over is a load, a store or a call whose type is not that of its pointer.
    std::vector<Diagnostic> mismatches = takeDiagnostics(verify(module_));
    return mismatches.empty() ? llvm::Error::success() : refuse(std::move(mismatches.front()));
  }

private:
  llvm::Error refuse(Diagnostic place) const {
    const bool hasHeaps = module_.hasCapability(kCapabilityDescriptorHeap);
    place.message = hasHeaps ? "WGSL has no descriptor heaps"
                             : "this use of an untyped pointer is unsupported in WGSL, where memory has one type";
    return std::move(place).help(hasHeaps ? "give each resource a descriptor set and a binding"
                                          : "access the memory by the type that it was declared with, and bitcast");
  }

  bool isUntyped(Id type) const { return module_.def(type).is(kOpTypeUntypedPointer); }

  void typeVariable(Inst& variable) {
    if (variable.size() < 2)
      return;
    variable.op = Op::OpVariable;
    variable.type = pointerType(module_, variable.as<StorageClass>(0), variable[1]);
    variable.removeOperands(1, 1);
  }

  /// `pointer` as a pointer to `type`, or 0.
  Id view(Id pointer, Id type) {
    const Inst& variable = module_.def(pointer);
    if (pointee(module_, variable.type) == type)
      return pointer;
    if (!variable.is(Op::OpVariable) || !hasDecoration(module_, pointer, spv::Decoration::Binding) ||
        !module_.def(pointee(module_, variable.type)).is(Op::OpTypeStruct) ||
        !hasDecoration(module_, type, spv::Decoration::Block))
      return 0;
    Id& alias = aliases_[{pointer, type}];
    if (!alias) {
      alias = addGlobalVariable(module_, variable.as<StorageClass>(0), type, variable.loc).id;
      copyAttached(module_, pointer, alias);
    }
    return alias;
  }

  /// Turns an instruction whose first operands are a type and a pointer into `op`, which takes the pointer alone.
  bool dropBaseType(Inst& inst, Op op) {
    inst.set(1, view(inst[1], inst[0]));
    inst.removeOperands(0, 1);
    inst.op = op;
    return inst[0] != 0;
  }

  bool typeChain(Inst& chain) {
    Id type = chain[0];
    for (const Id index : chain.operands(2))
      type = indexedType(module_, type, index);
    if (!type)
      return false;
    chain.type = pointerType(module_, storageClass(module_, chain.type), type);
    return dropBaseType(chain, Op::OpAccessChain);
  }

  bool visit(Inst& inst) {
    if (inst.is(kOpUntypedAccessChain) || inst.is(kOpUntypedInBoundsAccessChain))
      return typeChain(inst);
    if (inst.is(kOpUntypedArrayLength))
      return dropBaseType(inst, Op::OpArrayLength);
    if (inst.is(kOpUntypedVariable))
      typeVariable(inst);
    else if (isUntyped(inst.type) && (inst.is(Op::OpCopyObject) || inst.is(Op::OpSelect)))
      inst.type = module_.typeOf(inst[inst.size() - 1]);
    return !isUntyped(inst.type);
  }

  Module& module_;
  llvm::DenseMap<std::pair<Id, Id>, Id> aliases_;
};

} // namespace

llvm::Error typePointers(Module& module) { return PointerTyping(module).run(); }

bool mayHaveUntypedPointers(const Module& module) {
  return module.hasCapability(kCapabilityUntypedPointers) || module.hasCapability(kCapabilityDescriptorHeap);
}

} // namespace weave::passes
