#include "passes/stages/derive_subgroup_ids.h"

#include "ir/analysis/entry_points.h"
#include "ir/analysis/variable_uses.h"
#include "ir/analysis/workgroup_size.h"
#include "ir/decorations.h"
#include "ir/types.h"
#include "passes/support/emitter.h"
#include "target/stage_interface.h"

#include <llvm/ADT/DenseMap.h>
#include <llvm/ADT/STLExtras.h>
#include <llvm/ADT/SetVector.h>

namespace weave::passes {
namespace {

using namespace ir;
using spv::BuiltIn;

/// How many bits an index into the largest subgroup has.
constexpr uint32_t kIndexBits = 7;

bool isSubgroupId(std::optional<BuiltIn> builtIn) {
  return builtIn == BuiltIn::SubgroupLocalInvocationId || builtIn == BuiltIn::SubgroupId;
}

class Derivation {
public:
  explicit Derivation(Module& module) : module_(module), uses_(module), sizes_(module), e_(module) {}

  void run() {
    llvm::SmallSetVector<const Function*, 4> shaders;
    for (Inst& inst : module_.entryPoints)
      shaders.insert(&module_.function(EntryPoint{inst}.function()));
    for (const Function* shader : shaders)
      if (hasSeveralDimensions(*shader))
        for (const VariableUse& use : uses_.below(*shader))
          if (isSubgroupId(target::builtInOf(module_, use.variable->id)))
            addCopy(*use.variable);
    if (copies_.empty())
      return;
    module_.forEachBodyInst([&](Inst& inst) {
      if (const Id copy = inst.is(Op::OpLoad) ? copies_.lookup(uses_.root(inst[0])) : 0)
        inst.set(0, copy);
      else if (inst.is(Op::OpCopyMemory) && copies_.lookup(uses_.root(inst[1])))
        inst.set(1, copies_.lookup(uses_.root(inst[1])));
    });
    for (const Function* shader : shaders)
      fill(*shader);
    e_.finish();
    module_.addCapability(spv::Capability::GroupNonUniformBallot);
    module_.addCapability(spv::Capability::GroupNonUniformArithmetic);
    completeInterfaces(module_);
  }

private:
  bool hasSeveralDimensions(const Function& shader) const {
    return llvm::any_of(llvm::drop_begin(sizes_.of(shader.id())), [&](const Extent& extent) {
      return extent.value > 1 || isSpecConstant(module_.def(extent.id).op);
    });
  }

  void addCopy(const Inst& variable) {
    Id& copy = copies_[&variable];
    if (copy)
      return;
    copy = addGlobalVariable(module_, spv::StorageClass::Private, pointee(module_, variable.type), variable.loc).id;
    setName(module_, copy, nameOf(module_, variable.id));
  }

  /// At the start of an entry point, every invocation is active.
  void fill(const Function& shader) {
    Inst& start = *shader.entry().firstOrdinary();
    llvm::SmallDenseMap<uint32_t, Id, 2> values;
    for (const VariableUse& use : uses_.below(shader)) {
      const Id copy = copies_.lookup(use.variable);
      if (!copy)
        continue;
      e_.moveTo(start, use.first->loc);
      const Id type = pointee(module_, use.variable->type);
      const BuiltIn builtIn = *target::builtInOf(module_, use.variable->id);
      Id& value = values[word(builtIn)];
      if (!value && !hasSeveralDimensions(shader))
        value = e_.emit(apply(Op::OpLoad, type, {e_.value(use.variable->id)}));
      else if (!value)
        value = e_.emit(builtIn == BuiltIn::SubgroupId ? drawSubgroupId(start, use.first->loc) : findInvocationId());
      e_.store(copy, bitcast(e_.value(value), type));
    }
  }

  Expr scope(spv::Scope scope) { return e_.u32(word(scope)); }
  Expr ballot(Expr vote) {
    return apply(Op::OpGroupNonUniformBallot, vectorType(module_, intType(module_), 4),
                 {scope(spv::Scope::Subgroup), vote});
  }

  /// A subgroup need not be filled from its first place on, so counting the invocations before this one is not enough.
  /// But that count is this invocation's alone, and so is the bit of those that vote alike on each of its digits.
  Expr findInvocationId() {
    return e_.call("find_subgroup_invocation_id", {}, [&](auto) {
      const Expr rank =
          apply(Op::OpGroupNonUniformIAdd, intType(module_),
                {scope(spv::Scope::Subgroup), e_.literal(word(spv::GroupOperation::ExclusiveScan)), e_.u32(1)});
      Expr own = ballot(e_.constant(boolType(module_), 1));
      for (uint32_t bit = 0; bit < kIndexBits; ++bit) {
        const Expr digit = (rank >> bit) & 1;
        own = own & (ballot(equal(digit, 1)) ^ splat(digit - 1, own.count()));
      }
      // A word without a bit gives the largest number.
      const Expr positions = glsl(GLSLstd450FindILsb, {own});
      Expr lowest = positions[0];
      for (uint32_t at = 1; at < positions.count(); ++at)
        lowest = min(lowest, positions[at] | 32 * at);
      return lowest;
    });
  }

  Expr drawSubgroupId(Inst& start, Loc loc) {
    if (!counter_) {
      counter_ = addGlobalVariable(module_, spv::StorageClass::Workgroup, intType(module_), loc).id;
      setName(module_, counter_, "subgroups_counted");
    }
    Builder b(module_, *start.block(), &start, loc);
    const Id workgroup = b.u32(word(spv::Scope::Workgroup));
    b.emit(Op::OpAtomicStore, {counter_, workgroup, b.u32(0), b.u32(0)});
    b.emit(Op::OpControlBarrier,
           {workgroup, workgroup,
            b.u32(word(spv::MemorySemanticsMask::AcquireRelease) | word(spv::MemorySemanticsMask::WorkgroupMemory))});
    const Expr isFirst = apply(Op::OpGroupNonUniformElect, boolType(module_), {scope(spv::Scope::Subgroup)});
    const Expr drawn = apply(Op::OpAtomicIAdd, intType(module_),
                             {e_.value(counter_), e_.value(workgroup), e_.u32(0), fromBool(isFirst, intType(module_))});
    return apply(Op::OpGroupNonUniformBroadcastFirst, drawn.type(), {scope(spv::Scope::Subgroup), drawn});
  }

  Module& module_;
  const VariableUses uses_;
  const WorkgroupSizes sizes_;
  Emitter e_;
  /// The private variable for each built-in that some workgroup lacks.
  llvm::SmallDenseMap<const Inst*, Id> copies_;
  Id counter_ = 0;
};

} // namespace

llvm::Error deriveSubgroupIds(Module& module, target::Target target) {
  if (mayLackSubgroupIds(module, target))
    Derivation(module).run();
  return llvm::Error::success();
}

bool mayLackSubgroupIds(const Module& module, target::Target target) {
  return !target.has(target::Capability::SubgroupIdsInAnyWorkgroup) &&
         llvm::any_of(module.annotations, [](const Inst& inst) {
           return inst.is(Op::OpDecorate) && inst[1] == word(spv::Decoration::BuiltIn) &&
                  isSubgroupId(inst.as<BuiltIn>(2));
         });
}

} // namespace weave::passes
