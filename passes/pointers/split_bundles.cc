#include "passes/pointers/split_bundles.h"

#include "ir/analysis/entry_points.h"
#include "ir/analysis/uses.h"
#include "ir/builder.h"
#include "ir/constants.h"
#include "ir/decorations.h"
#include "ir/operands.h"
#include "ir/types.h"
#include "passes/pointers/leaves.h"
#include "passes/support/budget.h"

#include <unordered_map>

namespace weave::passes {
namespace {

using namespace ir;
using Ids = llvm::SmallVector<Id, 4>;
using In = Leaves::In;

class Splitter {
public:
  explicit Splitter(Module& module) : module_(module), leaves_(module), replacements_(module) {}

  llvm::Error run() {
    for (Function* function : module_.functions)
      if (llvm::Error failure = split(*function))
        return failure;
    for (Inst& inst : module_.globals)
      if (inst.is(Op::OpVariable) && isSplitValue(inst.id))
        obsolete_.push_back(&inst);
    for (Inst* inst : obsolete_)
      module_.erase(*inst);
    replacements_.apply();
    completeInterfaces(module_);
    return llvm::Error::success();
  }

private:
  /// A run of leaves, and the rest of a path that goes on inside the only one.
  struct Selection {
    uint32_t first = 0;
    uint32_t count = 0;
    Words rest;
  };

  bool isSplitValue(Id id) const { return id < firstNewId_ && leaves_.isSplit(module_.typeOf(id)); }

  Ids typesOf(Id type) {
    Ids types;
    leaves_.appendTypes(type, In::Value, types);
    budget_.spend(types.size());
    return types;
  }

  llvm::Error admit(const Inst& at, Id type) {
    const uint32_t count = leaves_.count(type, In::Value);
    if (count > limits::kExpandedScalars)
      return error(at, "cannot take apart " + describeType(module_, type) + ", which holds pointers")
          .note("it must have a fixed number of parts, within the limit of " + llvm::Twine(limits::kExpandedScalars));
    return budget_.check(at);
  }

  llvm::Error split(Function& function) {
    if (llvm::Error failure = splitParameters(function))
      return failure;
    std::vector<Inst*> work;
    function.forEachInst([&](Inst& inst) {
      bool isInvolved = leaves_.isSplit(inst.type);
      forEachId(module_, inst, [&](Id id) { isInvolved |= isSplitValue(id); });
      if (isInvolved && !module_.isDebugRecord(inst))
        work.push_back(&inst);
    });
    for (Inst* inst : work) {
      Ids types{inst->type};
      forEachId(module_, *inst, [&](Id id) { types.push_back(module_.typeOf(id)); });
      for (const Id type : types)
        if (leaves_.isSplit(type))
          if (llvm::Error failure = admit(*inst, type))
            return failure;
      if (inst->is(Op::OpPhi))
        spendOnIds(size_t{inst->size()} * leaves_.count(inst->type, In::Value));
      if (llvm::Error failure = budget_.check(*inst))
        return failure;
      if (!split(*inst))
        return error(*inst, llvm::Twine(opName(inst->op)) + " cannot be used like this on a value that holds pointers");
    }
    for (const Inst* inst : work)
      if (inst->is(Op::OpPhi) && !fillPhis(*inst))
        return error(*inst, "invalid SPIR-V: the operands of an OpPhi do not have its type");
    return llvm::Error::success();
  }

  llvm::Error splitParameters(Function& function) {
    if (llvm::none_of(function.parameters(), [&](const Inst& inst) { return leaves_.isSplit(inst.type); }))
      return llvm::Error::success();
    Ids signature;
    for (Inst& parameter : function.parameters()) {
      if (!leaves_.isSplit(parameter.type)) {
        signature.push_back(parameter.type);
        continue;
      }
      if (llvm::Error failure = admit(function.def(), parameter.type))
        return failure;
      Ids parts;
      for (const Id type : typesOf(parameter.type)) {
        Inst& part = module_.create(Op::OpFunctionParameter, type, {}, parameter.loc);
        function.header.insert(&parameter, part);
        parts.push_back(part.id);
        signature.push_back(type);
      }
      nameParts(parameter.id, parts);
      define(parameter, parts);
    }
    function.def().set(1, functionType(module_, function.def().type, signature));
    return llvm::Error::success();
  }

  void nameParts(Id whole, Words parts) {
    const std::string name(nameOf(module_, whole));
    for (size_t index = 0; index < parts.size() && !name.empty(); ++index)
      setName(module_, parts[index], parts.size() == 1 ? name : name + "_" + std::to_string(index));
  }

  /// The leaves of `value`, which is its own if it is not split.
  const Ids& partsOf(Id value) {
    if (const auto known = parts_.find(value); known != parts_.end())
      return known->second;
    const Inst& def = module_.def(value);
    Ids parts;
    if (!isSplitValue(value)) {
      parts.push_back(value);
    } else if (def.is(Op::OpConstantComposite) || def.is(Op::OpSpecConstantComposite)) {
      parts = concatenated(def.operands());
    } else {
      for (const Id type : typesOf(def.type)) {
        if (def.is(Op::OpVariable) && !def.function())
          parts.push_back(addGlobal(module_, Op::OpVariable, type, {def[0]}, def.loc).id);
        else // A value that is used before it is defined lies in a block that cannot be reached.
          parts.push_back(def.is(Op::OpConstantNull) ? nullConstant(module_, type) : undef(module_, type));
      }
      if (def.is(Op::OpVariable))
        nameParts(value, parts);
    }
    return parts_[value] = parts;
  }

  Ids concatenated(Words values) {
    Ids parts;
    for (const Id value : values)
      llvm::append_range(parts, partsOf(value));
    spendOnIds(parts.size());
    return parts;
  }

  /// Copying an id costs far less than making an instruction.
  void spendOnIds(size_t count) { budget_.spend(count / 16); }

  /// False if `parts` are not those of the type of `inst`.
  bool define(Inst& inst, const Ids& parts) {
    if (parts.size() != leaves_.count(inst.type, In::Value))
      return false;
    if (leaves_.isSplit(inst.type)) {
      parts_[inst.id] = parts;
      spendOnIds(parts.size());
      obsolete_.push_back(&inst);
    } else {
      replacements_.replace(inst, parts.front());
    }
    return true;
  }

  /// Defines `inst` by what `make(position, type)` gives for each leaf.
  template <class Make>
  bool defineEach(Inst& inst, Make make) {
    Ids parts;
    for (const Id type : typesOf(inst.type))
      parts.push_back(make(parts.size(), type));
    return define(inst, parts);
  }

  bool hasLeavesOf(Id value, Id type) { return partsOf(value).size() == leaves_.count(type, In::Value); }

  /// False if `inst` cannot be split.
  bool split(Inst& inst) {
    Builder b(module_, inst);
    if (isCopy(module_, inst))
      return define(inst, partsOf(inst[0]));
    if (isAccessChain(inst.op) || isPtrAccessChain(inst.op))
      return splitChain(b, inst);
    switch (inst.op) {
    case Op::OpUndef: return define(inst, partsOf(inst.id));
    case Op::OpCompositeConstruct: return define(inst, concatenated(inst.operands()));
    case Op::OpCompositeExtract: return splitExtract(b, inst);
    case Op::OpCompositeInsert: return splitInsert(b, inst);
    case Op::OpPhi: return defineEach(inst, [&](size_t, Id type) { return b.emit(Op::OpPhi, type, {}); });
    case Op::OpVariable:
      defineEach(inst, [&](size_t, Id type) { return b.emit(Op::OpVariable, type, {inst[0]}); });
      nameParts(inst.id, partsOf(inst.id));
      return true;
    case Op::OpSelect:
      return hasLeavesOf(inst[1], inst.type) && hasLeavesOf(inst[2], inst.type) && defineEach(inst, [&](size_t at, Id) {
               return select(b, inst[0], partsOf(inst[1])[at], partsOf(inst[2])[at]);
             });
    case Op::OpCopyLogical:
      return hasLeavesOf(inst[0], inst.type) && defineEach(inst, [&](size_t at, Id type) {
               const Id part = partsOf(inst[0])[at];
               return module_.typeOf(part) == type || isReference(module_, type) ? part : b.emit(inst.op, type, {part});
             });
    case Op::OpLoad: return define(inst, load(b, inst[0]));
    case Op::OpStore: return store(b, inst, partsOf(inst[1]));
    case Op::OpCopyMemory: return store(b, inst, load(b, inst[1]));
    case Op::OpFunctionCall:
      module_.setOperands(inst, concatenated(inst.operands()));
      return !leaves_.isSplit(inst.type);
    case Op::OpPtrEqual:
    case Op::OpPtrNotEqual:
    case Op::OpPtrDiff: module_.setOperands(inst, {partsOf(inst[0]).front(), partsOf(inst[1]).front()}); return true;
    default: return false;
    }
  }

  static Id select(Builder& b, Id condition, Id ifTrue, Id ifFalse) {
    return ifTrue == ifFalse ? ifTrue : b.select(condition, ifTrue, ifFalse);
  }

  bool fillPhis(const Inst& phi) {
    for (uint32_t index = 0; index < phi.size(); index += 2)
      if (!hasLeavesOf(phi[index], phi.type))
        return false;
    const Ids& parts = partsOf(phi.id);
    for (size_t at = 0; at < parts.size(); ++at) {
      Ids incoming;
      for (uint32_t index = 0; index < phi.size(); index += 2)
        incoming.append({partsOf(phi[index])[at], phi[index + 1]});
      module_.setOperands(module_.def(parts[at]), incoming);
    }
    return true;
  }

  /// No leaves if an index is out of range.
  Selection selectByLiterals(Id type, Words indices) {
    uint32_t first = 0;
    for (; !indices.empty() && leaves_.types().isBundle(type); indices = indices.drop_front()) {
      if (indices.front() >= elementCount(module_, type).value_or(0))
        return {};
      first += leaves_.offset(type, indices.front(), In::Value);
      type = elementType(module_, type, indices.front());
    }
    return {first, leaves_.count(type, In::Value), indices};
  }

  bool splitExtract(Builder& b, Inst& inst) {
    const Id type = module_.typeOf(inst[0]);
    const Selection chosen = selectByLiterals(type, inst.operands(1));
    if (chosen.count == 0 || !hasLeavesOf(inst[0], type))
      return false;
    Ids parts;
    for (const Id part : Words(partsOf(inst[0])).slice(chosen.first, chosen.count))
      parts.push_back(b.extract(part, chosen.rest));
    return define(inst, parts);
  }

  bool splitInsert(Builder& b, Inst& inst) {
    const Selection chosen = selectByLiterals(inst.type, inst.operands(2));
    if (partsOf(inst[0]).size() != chosen.count || !hasLeavesOf(inst[1], inst.type))
      return false;
    Ids parts = partsOf(inst[1]);
    if (chosen.rest.empty()) {
      llvm::copy(partsOf(inst[0]), parts.begin() + chosen.first);
    } else {
      Id& leaf = parts[chosen.first];
      Ids operands{inst[0], leaf};
      llvm::append_range(operands, chosen.rest);
      leaf = b.emit(inst.op, module_.typeOf(leaf), operands);
    }
    return define(inst, parts);
  }

  /// The members of bundles pick leaves, and the other indices apply to each leaf that is left.
  bool splitChain(Builder& b, Inst& inst) {
    if (!isSplitValue(inst[0]))
      return false;
    const bool hasElement = isPtrAccessChain(inst.op);
    Id type = pointee(module_, module_.typeOf(inst[0]));
    uint32_t first = 0;
    Ids indices;
    for (const Id index : inst.operands(hasElement ? 2 : 1)) {
      const Id inner = indexedType(module_, type, index);
      if (!inner)
        return false;
      if (leaves_.types().isBundle(type) && !isArray(module_, type))
        first += leaves_.offset(type, *constantValue(module_, index), In::Memory);
      else
        indices.push_back(index);
      type = inner;
    }
    const uint32_t count = leaves_.count(type, In::Memory);
    if (first + count > partsOf(inst[0]).size())
      return false;
    Ids parts;
    for (Id leaf : Words(partsOf(inst[0])).slice(first, count)) {
      if (hasElement)
        leaf = b.emit(inst.op, module_.typeOf(leaf), {leaf, inst[1]});
      parts.push_back(b.accessChain(leaf, indices));
    }
    return define(inst, parts);
  }

  /// Appends a pointer to each leaf of the value of `type` that lies at `path`. `bases` are the leaves of a pointer
  /// that is split, or else the one pointer to a group of resources.
  void pointToLeaves(Builder& b, Id type, Words bases, bool isSplit, Ids& path, Ids& out) {
    if (!leaves_.types().isBundle(type)) {
      for (const Id base : bases)
        out.push_back(b.accessChain(base, path));
      return;
    }
    for (uint32_t index = 0; index < *elementCount(module_, type); ++index) {
      const Id inner = elementType(module_, type, index);
      if (isSplit && !isArray(module_, type)) {
        const uint32_t count = leaves_.count(inner, In::Memory);
        pointToLeaves(b, inner, bases.take_front(count), isSplit, path, out);
        bases = bases.drop_front(count);
      } else {
        path.push_back(b.u32(index));
        pointToLeaves(b, inner, bases, isSplit, path, out);
        path.pop_back();
      }
    }
  }

  /// Empty if `pointer` cannot be taken apart.
  Ids pointersToLeaves(Builder& b, Id pointer) {
    const Id type = module_.typeOf(pointer);
    const uint32_t count = leaves_.count(pointee(module_, type), In::Value);
    const bool isSplit = isSplitValue(pointer);
    Ids pointers;
    Ids path;
    if (isPointer(module_, type) && count <= limits::kExpandedScalars && hasLeavesOf(pointer, type) &&
        (isSplit || storageClass(module_, type) == spv::StorageClass::UniformConstant))
      pointToLeaves(b, pointee(module_, type), partsOf(pointer), isSplit, path, pointers);
    budget_.spend(pointers.size());
    return pointers;
  }

  Ids load(Builder& b, Id pointer) {
    Ids parts = pointersToLeaves(b, pointer);
    for (Id& part : parts)
      part = b.load(part);
    return parts;
  }

  bool store(Builder& b, Inst& inst, const Ids& parts) {
    const Ids pointers = pointersToLeaves(b, inst[0]);
    if (pointers.empty() || pointers.size() != parts.size())
      return false;
    for (size_t at = 0; at < parts.size(); ++at)
      b.store(pointers[at], parts[at]);
    obsolete_.push_back(&inst);
    return true;
  }

  Module& module_;
  Leaves leaves_;
  Replacements replacements_;
  const Id firstNewId_ = module_.bound();
  /// References to its entries stay valid.
  std::unordered_map<Id, Ids> parts_;
  std::vector<Inst*> obsolete_;
  Budget budget_{"taking apart the values that hold pointers", "pass indices around in place of references"};
};

} // namespace

llvm::Error splitBundles(ir::Module& module) { return Splitter(module).run(); }

} // namespace weave::passes
