#include "passes/memory/strip_stale_layouts.h"

#include "ir/decorations.h"
#include "ir/types.h"
#include "passes/memory/composites.h"
#include "target/layout.h"

#include <llvm/ADT/DenseSet.h>

namespace weave::passes {
namespace {

using namespace ir;
using namespace target;

bool isLayoutDecoration(const Inst& inst) {
  if (!inst.is(Op::OpDecorate) && !inst.is(Op::OpMemberDecorate))
    return false;
  switch (inst.as<spv::Decoration>(inst.is(Op::OpDecorate) ? 1 : 2)) {
  case spv::Decoration::Offset:
  case spv::Decoration::ArrayStride:
  case spv::Decoration::MatrixStride:
  case spv::Decoration::RowMajor:
  case spv::Decoration::ColMajor: return true;
  default: return false;
  }
}

class Stripper {
public:
  explicit Stripper(Module& module)
      : module_(module), values_(module), stagesHaveLayouts_(module.hasCapability(spv::Capability::TransformFeedback) ||
                                                             module.hasCapability(spv::Capability::MeshShadingNV)),
        workgroupHasLayout_(module.hasCapability(spv::Capability::WorkgroupMemoryExplicitLayoutKHR)),
        resultsArePlain_(!toleratesLayout(spv::StorageClass::Function) &&
                         !module.hasCapability(spv::Capability::Linkage)) {}

  llvm::Error run() {
    std::vector<Inst*> pointers;
    std::vector<Inst*> signatures;
    for (Inst& inst : module_.globals) {
      if (inst.is(Op::OpVariable) && isBufferStorage(inst.as<spv::StorageClass>(0)))
        stripBindingArrays(inst);
      if (inst.is(Op::OpTypeFunction) && resultsArePlain_)
        signatures.push_back(&inst);
      if (!inst.is(Op::OpTypePointer))
        continue;
      const auto storage = inst.as<spv::StorageClass>(0);
      if (needsLayout(storage))
        markLaidOut(inst[1]);
      else if (!toleratesLayout(storage))
        pointers.push_back(&inst);
    }
    bool split = false;
    const auto makePlain = [&](Inst& user, uint32_t index) {
      const Id type = plain(user[index]);
      split |= type != user[index];
      user.set(index, type);
    };
    for (Inst* pointer : pointers)
      makePlain(*pointer, 1);
    for (Inst* signature : signatures)
      makePlain(*signature, 0);
    module_.forgetInterned();
    return split ? convertValues() : llvm::Error::success();
  }

private:
  bool needsLayout(spv::StorageClass storage) const {
    switch (storage) {
    case spv::StorageClass::Function:
    case spv::StorageClass::Private:
    case spv::StorageClass::UniformConstant: return false;
    case spv::StorageClass::Input:
    case spv::StorageClass::Output: return stagesHaveLayouts_;
    case spv::StorageClass::Workgroup: return workgroupHasLayout_;
    default: return true;
    }
  }

  bool toleratesLayout(spv::StorageClass storage) const {
    return module_.version <= version(1, 4) &&
           (storage == spv::StorageClass::Function || storage == spv::StorageClass::Private);
  }

  Words partsOf(Id type) const {
    const Inst& inst = module_.def(type);
    return inst.is(Op::OpTypeStruct) ? inst.operands() : inst.operands().take_front(isArray(module_, type) ? 1 : 0);
  }

  void stripBindingArrays(const Inst& variable) {
    const Id block = blockType(module_, variable.id);
    for (Id type = pointee(module_, variable.type); type != block; type = elementType(module_, type))
      removeDecoration(module_, type, spv::Decoration::ArrayStride);
  }

  void markLaidOut(Id type) {
    if (laidOut_.insert(type).second)
      for (const Id part : partsOf(type))
        markLaidOut(part);
  }

  bool hasLayout(Id type) const {
    bool found = false;
    module_.forEachAttached(type, [&](const Inst& inst) { found |= isLayoutDecoration(inst); });
    return found;
  }

  /// `type` without a layout. Where nothing needs that, it is the same type.
  Id plain(Id type) {
    const Inst& inst = module_.def(type);
    if (partsOf(type).empty())
      return type;
    if (const Id known = plain_.lookup(type))
      return known;
    llvm::SmallVector<Id, 8> operands(inst.operands().begin(), inst.operands().end());
    for (size_t index = 0; index < partsOf(type).size(); ++index)
      operands[index] = plain(inst[index]);
    Id result = type;
    if (Words(operands) != inst.operands() || (laidOut_.contains(type) && hasLayout(type))) {
      result = addGlobal(module_, inst.op, 0, operands, inst.loc).id;
      copyAttached(module_, type, result);
      if (laidOut_.contains(type)) {
        removeDecoration(module_, result, spv::Decoration::Block);
        removeDecoration(module_, result, spv::Decoration::BufferBlock);
      }
    }
    module_.forEachAttached(result, [&](Inst& decoration) {
      if (isLayoutDecoration(decoration))
        module_.erase(decoration);
    });
    return plain_[type] = result;
  }

  Id pointeeOf(Id pointer) const { return pointee(module_, module_.typeOf(pointer)); }
  Id resultOf(const Function& function) const { return module_.def(function.def()[1])[0]; }

  llvm::Error convertValues() {
    std::vector<Inst*> work;
    const auto collect = [&](Inst& inst) {
      if (inst.is(Op::OpVariable) || isBetween(inst.op, Op::OpLoad, Op::OpCopyMemory) || passesResult(inst))
        work.push_back(&inst);
    };
    for (const Function* function : module_.functions)
      function->def().type = resultOf(*function);
    llvm::for_each(module_.globals, collect);
    module_.forEachBodyInst(collect);
    for (Inst* inst : work) {
      if (passesResult(*inst))
        convertResult(*inst);
      else if (!inst->is(Op::OpVariable))
        convertAccess(*inst);
      else if ((*inst)[1])
        inst->set(1, plainConstant((*inst)[1], pointeeOf(inst->id)));
      if (llvm::Error failure = values_.checkGrowth(*inst))
        return failure;
    }
    values_.finish();
    return llvm::Error::success();
  }

  /// Whether one of the two was split from the other.
  bool differ(Id a, Id b) const { return a != b && (plain_.lookup(a) == b || plain_.lookup(b) == a); }

  void convertAccess(Inst& inst) {
    Builder b(module_, inst);
    const Id memory = pointeeOf(inst[0]);
    if (inst.is(Op::OpLoad) && differ(memory, inst.type))
      values_.replace(inst, convert(b, b.emit(Op::OpLoad, memory, inst.operands()), inst.type));
    else if (inst.is(Op::OpStore) && differ(memory, module_.typeOf(inst[1])))
      inst.set(1, convert(b, inst[1], memory));
    else if (inst.is(Op::OpCopyMemory) && differ(memory, pointeeOf(inst[1])))
      module_.rewrite(inst, Op::OpStore, {inst[0], convert(b, b.load(inst[1]), memory)});
  }

  static bool passesResult(const Inst& inst) { return inst.is(Op::OpFunctionCall) || inst.is(Op::OpReturnValue); }

  void convertResult(Inst& inst) {
    Builder b(module_, inst);
    if (inst.is(Op::OpReturnValue)) {
      if (const Id result = resultOf(*inst.function()); differ(result, module_.typeOf(inst[0])))
        inst.set(0, convert(b, inst[0], result));
    } else if (const Id result = resultOf(module_.function(inst[0])); differ(result, inst.type)) {
      values_.replace(inst, convert(b, b.emit(Op::OpFunctionCall, result, inst.operands()), inst.type));
    }
  }

  Id convert(Builder& b, Id value, Id type) {
    if (module_.typeOf(value) == type)
      return value;
    if (module_.version >= version(1, 4))
      return b.emit(Op::OpCopyLogical, type, {value});
    return values_.convert(b, value, type, [&](Builder& at, Id part, Id to) { return convert(at, part, to); });
  }

  Id plainConstant(Id value, Id type) {
    const Inst& inst = module_.def(value);
    if (!differ(inst.type, type))
      return value;
    if (const Id known = plain_.lookup(value))
      return known;
    llvm::SmallVector<Id, 8> operands(inst.operands().begin(), inst.operands().end());
    if (inst.is(Op::OpConstantComposite) || inst.is(Op::OpSpecConstantComposite))
      for (uint32_t index = 0; index < operands.size(); ++index)
        operands[index] = plainConstant(inst[index], elementType(module_, type, index));
    return plain_[value] = addGlobal(module_, inst.op, type, operands, inst.loc).id;
  }

  Module& module_;
  Composites values_;
  bool stagesHaveLayouts_;
  bool workgroupHasLayout_;
  /// An inliner keeps a function's result in a Function variable.
  bool resultsArePlain_;
  llvm::DenseSet<Id> laidOut_;
  /// For a type or a constant, its counterpart without layout decorations.
  llvm::DenseMap<Id, Id> plain_;
};

} // namespace

llvm::Error stripStaleLayouts(ir::Module& module) { return Stripper(module).run(); }

} // namespace weave::passes
