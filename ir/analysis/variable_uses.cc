#include "ir/analysis/variable_uses.h"

#include "ir/images.h"
#include "ir/kept_use.h"

#include <llvm/ADT/STLExtras.h>
#include <llvm/ADT/SmallPtrSet.h>
#include <spirv/unified1/GLSL.std.450.h>

namespace weave::ir {

void VariableUse::merge(const VariableUse& other) {
  first = first ? first : other.first;
  firstWrite = firstWrite ? firstWrite : other.firstWrite;
  firstEscape = firstEscape ? firstEscape : other.firstEscape;
  read |= other.read;
  atomic |= other.atomic;
  compares |= other.compares;
  samples |= other.samples;
}

namespace {

/// Arithmetic and branches never see a pointer or a handle.
bool mayUseVariable(Op op) {
  return (!isBetween(op, Op::OpSNegate, Op::OpFwidthCoarse) || op == Op::OpSelect) &&
         !isBetween(op, Op::OpLoopMerge, Op::OpReturn);
}

} // namespace

class VariableUses::Scanner {
public:
  Scanner(const Module& module, VariableUses& result)
      : module_(module), result_(result), positions_(result.uses_.size()) {}

  void scan(const Function& function, Body& body) {
    body.firstUse = result_.bodyUses_.size();
    body.firstCallee = result_.callees_.size();
    function.forEachInst([&](Inst& inst) {
      if (mayUseVariable(inst.op))
        visit(inst);
    });
    body.uses = result_.bodyUses_.size() - body.firstUse;
    body.callees = result_.callees_.size() - body.firstCallee;
    for (const VariableUse& use : result_.in(function)) {
      const uint32_t index = rootOf(use.variable->id);
      result_.uses_[index].merge(use);
      positions_[index] = 0;
    }
  }

private:
  uint32_t rootOf(Id value) const { return result_.rootIndex(value); }

  /// The current function's record of the variable behind `value`.
  VariableUse& use(Id value, Inst& user) {
    const uint32_t index = rootOf(value);
    if (index == 0)
      return ignored_;
    if (positions_[index] == 0) {
      result_.bodyUses_.push_back({.variable = result_.uses_[index].variable, .first = &user});
      positions_[index] = result_.bodyUses_.size();
    }
    return result_.bodyUses_[positions_[index] - 1];
  }

  static void keepFirst(Inst*& first, Inst& inst) { first = first ? first : &inst; }
  void write(Id value, Inst& user) { keepFirst(use(value, user).firstWrite, user); }
  void escape(Id value, Inst& user) { keepFirst(use(value, user).firstEscape, user); }

  void derive(Inst& inst) {
    if (const uint32_t root = rootOf(inst[0])) {
      result_.indices_[inst.id] = root;
      use(inst[0], inst);
    }
  }

  void visit(Inst& inst) {
    switch (inst.op) {
    case Op::OpAccessChain:
    case Op::OpInBoundsAccessChain:
    case Op::OpPtrAccessChain:
    case Op::OpInBoundsPtrAccessChain:
    case Op::OpImageTexelPointer:
    case Op::OpImage: return derive(inst);
    case Op::OpCopyObject:
      if (const Id sampler = result_.samplers_.lookup(inst[0]))
        result_.samplers_[inst.id] = sampler;
      return derive(inst);
    case Op::OpSampledImage: result_.samplers_[inst.id] = inst[1]; return derive(inst);
    case Op::OpLoad: return load(inst);
    case Op::OpStore: write(inst[0], inst); return escape(inst[1], inst);
    case Op::OpCopyMemory:
    case Op::OpCopyMemorySized: use(inst[1], inst).read = true; return write(inst[0], inst);
    case Op::OpArrayLength: use(inst[0], inst); return;
    case Op::OpExtInst: return extended(inst);
    case Op::OpFunctionCall:
      if (const Function* callee = module_.def(inst[0]).function()) {
        result_.callees_.push_back(callee);
        result_.bodies_[result_.indices_[callee->id()] & ~kIsBody].called = true;
      }
      [[fallthrough]];
    case Op::OpPhi:
    case Op::OpSelect:
    case Op::OpCompositeConstruct:
    case Op::OpReturnValue:
      for (const Id operand : inst.operands())
        if (rootOf(operand))
          escape(operand, inst);
      return;
    case Op::OpBitcast:
    case Op::OpCompositeExtract:
    case Op::OpCompositeInsert: return rootOf(inst[0]) ? escape(inst[0], inst) : void();
    default: break;
    }
    if (usesImage(inst.op))
      image(inst);
    else if (isAtomic(inst.op))
      atomic(inst);
  }

  void load(Inst& inst) {
    const uint32_t root = rootOf(inst[0]);
    if (root == 0)
      return;
    if (result_.uses_[root].variable->as<spv::StorageClass>(0) == spv::StorageClass::UniformConstant)
      derive(inst);
    else
      use(inst[0], inst).read = true;
  }

  void atomic(Inst& inst) {
    result_.hasAtomics_ = true;
    VariableUse& place = use(inst[0], inst);
    place.atomic = true;
    place.read |= !inst.is(Op::OpAtomicStore);
    if (!inst.is(Op::OpAtomicLoad))
      write(inst[0], inst);
  }

  void extended(Inst& inst) {
    if (const std::optional<VariableUse> kept = keptUseOf(module_, inst))
      return use(kept->variable->id, inst).merge(*kept);
    if (module_.extSet(inst) != ExtSet::Glsl)
      return;
    if (inst[1] == GLSLstd450Modf || inst[1] == GLSLstd450Frexp)
      write(inst[3], inst);
    else if (inst[1] >= GLSLstd450InterpolateAtCentroid && inst[1] <= GLSLstd450InterpolateAtOffset)
      use(inst[2], inst).read = true;
  }

  void image(Inst& inst) {
    if (!ImageAccess::describes(inst.op))
      return;
    const ImageAccess access(inst);
    if (access.kind == ImageAccess::Kind::Write)
      return write(access.image, inst);
    use(access.image, inst).read = true;
    if (access.hasSampler())
      for (const Id handle : {access.image, result_.samplers_.lookup(access.image)})
        use(handle, inst).*(access.reference ? &VariableUse::compares : &VariableUse::samples) = true;
  }

  const Module& module_;
  VariableUses& result_;
  /// For each variable, one more than its position in `bodyUses_`, if the current function uses it.
  llvm::SmallVector<uint32_t, 16> positions_;
  VariableUse ignored_;
};

VariableUses::VariableUses(const Module& module)
    : indices_(module.bound()), uses_(1), bodies_(module.functions.size()), summaries_(module) {
  for (Inst& inst : module.globals) {
    if (inst.is(Op::OpVariable)) {
      indices_[inst.id] = uses_.size();
      uses_.push_back({.variable = &inst});
    }
  }
  for (uint32_t index = 0; index < bodies_.size(); ++index)
    indices_[module.functions[index]->id()] = index | kIsBody;
  Scanner scanner(module, *this);
  for (uint32_t index = 0; index < bodies_.size(); ++index)
    scanner.scan(*module.functions[index], bodies_[index]);
}

llvm::SmallVector<const Function*, 8> VariableUses::reachable(llvm::ArrayRef<const Function*> roots) const {
  llvm::SmallVector<const Function*, 8> list;
  llvm::SmallPtrSet<const Function*, 8> seen;
  const auto add = [&](const Function* function) {
    if (seen.insert(function).second)
      list.push_back(function);
  };
  llvm::for_each(roots, add);
  for (size_t next = 0; next < list.size(); ++next) { // It grows.
    const Body& body = bodyOf(*list[next]);
    std::for_each_n(callees_.begin() + body.firstCallee, body.callees, add);
  }
  return list;
}

struct VariableUses::Graph {
  static constexpr bool kCalleesFirst = false;
  const VariableUses& uses;

  llvm::ArrayRef<const Function*> callees(const Function& function) const {
    const Body& body = uses.bodyOf(function);
    return llvm::ArrayRef<const Function*>(uses.callees_).slice(body.firstCallee, body.callees);
  }
  llvm::ArrayRef<VariableUse> items(const Function& function) const { return uses.in(function); }
  static const Inst* keyOf(const VariableUse& use) { return use.variable; }
  static void merge(VariableUse& use, const VariableUse& other) { use.merge(other); }
};

llvm::SmallVector<VariableUse, 16> VariableUses::below(const Function& function) const {
  if (bodyOf(function).callees == 0)
    return llvm::to_vector<16>(in(function));
  return summaries_.below(Graph{*this}, function);
}

} // namespace weave::ir
