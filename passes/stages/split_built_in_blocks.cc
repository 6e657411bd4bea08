#include "passes/stages/split_built_in_blocks.h"

#include "ir/analysis/entry_points.h"
#include "ir/analysis/uses.h"
#include "ir/builder.h"
#include "ir/constants.h"
#include "ir/decorations.h"
#include "ir/types.h"

#include <llvm/ADT/DenseMap.h>
#include <llvm/ADT/STLExtras.h>
#include <llvm/ADT/SmallVector.h>

namespace weave::passes {
namespace {

using namespace ir;
using spv::Decoration;

/// More than there are built-ins of one stage.
constexpr uint32_t kMaxMembers = 64;

class BlockSplitter {
public:
  BlockSplitter(Module& module, Inst& variable, Replacements& replacements)
      : module_(module), variable_(variable), type_(module.def(pointee(module, variable.type))),
        replacements_(replacements) {}

  bool canSplit(std::span<Inst* const> users) const {
    if (!type_.is(Op::OpTypeStruct) || type_.size() == 0 || type_.size() > kMaxMembers)
      return false;
    const Inst& initial = module_.def(variable_[1]);
    if (initial.id && !initial.is(Op::OpConstantNull) && !initial.is(Op::OpConstantComposite))
      return false;
    for (uint32_t member = 0; member < type_.size(); ++member)
      if (!findMemberDecoration(module_, type_.id, member, Decoration::BuiltIn))
        return false;
    return llvm::all_of(users, [&](const Inst* user) {
      if (isAccessChain(user->op))
        return constantValue(module_, (*user)[1]).value_or(UINT64_MAX) < type_.size();
      return user->is(Op::OpLoad) || (user->is(Op::OpStore) && (*user)[1] != variable_.id);
    });
  }

  /// Returns the new variables.
  llvm::SmallVector<Id, 4> split(std::span<Inst* const> users) {
    parts_.resize(type_.size());
    for (uint32_t member = 0; member < type_.size(); ++member)
      if (mattersUnused(member))
        part(member);
    for (Inst* user : users)
      rewrite(*user);
    module_.erase(variable_);
    llvm::erase_if(parts_, [](Id id) { return id == 0; });
    return parts_;
  }

private:
  /// 0 if the variable has no initializer.
  Id initialValue(uint32_t member) const {
    const Inst& initial = module_.def(variable_[1]);
    return initial.is(Op::OpConstantNull) ? nullConstant(module_, type_[member]) : initial[member];
  }

  bool isAllZero(Id value) const {
    const Inst& constant = module_.def(value);
    if (constant.is(Op::OpConstantComposite))
      return llvm::all_of(constant.operands(), [&](Id element) { return isAllZero(element); });
    return constant.is(Op::OpConstantNull) || constantValue(module_, value) == 0U;
  }

  /// A zero that only an initializer gives is as good as no value: such a distance clips nothing, and such a point size
  /// is undefined.
  bool mattersUnused(uint32_t member) const {
    const Inst& builtIn = *findMemberDecoration(module_, type_.id, member, Decoration::BuiltIn);
    return builtIn[3] == word(spv::BuiltIn::Position) || (variable_.size() > 1 && !isAllZero(initialValue(member)));
  }

  Id part(uint32_t member) {
    Id& id = parts_[member];
    if (id)
      return id;
    id = addGlobalVariable(module_, variable_.as<spv::StorageClass>(0), type_[member], variable_.loc).id;
    if (const Id initial = initialValue(member))
      module_.addOperands(module_.def(id), {initial});
    llvm::SmallVector<const Inst*> attached;
    module_.forEachAttached(type_.id, [&](const Inst& inst) { attached.push_back(&inst); });
    for (const Inst* inst : attached) {
      if (inst->is(Op::OpMemberName) && (*inst)[1] == member)
        setName(module_, id, inst->string(2));
      else if (inst->is(Op::OpMemberDecorate) && (*inst)[1] == member)
        decorate(module_, id, inst->as<Decoration>(2), inst->operands(3));
    }
    if (hasDecoration(module_, variable_.id, Decoration::Invariant))
      decorate(module_, id, Decoration::Invariant);
    return id;
  }

  void rewrite(Inst& user) {
    Builder b(module_, user);
    if (isAccessChain(user.op)) {
      user.set(0, part(*constantValue(module_, user[1])));
      user.removeOperands(1, 1);
      if (user.size() == 1)
        replacements_.replace(user, user[0]);
    } else if (user.is(Op::OpLoad)) {
      llvm::SmallVector<Id, 4> values;
      for (uint32_t member = 0; member < type_.size(); ++member)
        values.push_back(b.load(part(member)));
      module_.rewrite(user, Op::OpCompositeConstruct, values);
    } else {
      for (uint32_t member = 0; member < type_.size(); ++member)
        b.store(part(member), b.extract(user[1], {member}));
      module_.erase(user);
    }
  }

  Module& module_;
  Inst& variable_;
  const Inst& type_;
  Replacements& replacements_;
  llvm::SmallVector<Id, 4> parts_;
};

} // namespace

llvm::Error splitBuiltInBlocks(Module& module) {
  const Uses uses(module);
  Replacements replacements(module);
  llvm::SmallDenseMap<Id, llvm::SmallVector<Id, 4>> parts;
  const Id firstNew = module.bound();
  for (Inst& inst : module.globals) {
    const auto storage = inst.as<spv::StorageClass>(0);
    if (!inst.is(Op::OpVariable) || inst.id >= firstNew ||
        (storage != spv::StorageClass::Input && storage != spv::StorageClass::Output))
      continue;
    if (BlockSplitter splitter(module, inst, replacements); splitter.canSplit(uses.of(inst.id)))
      parts[inst.id] = splitter.split(uses.of(inst.id));
  }
  for (Inst& inst : module.entryPoints) {
    llvm::SmallVector<Id, 4> added;
    for (const Id id : EntryPoint{inst}.interface())
      llvm::append_range(added, parts.lookup(id));
    module.addOperands(inst, added);
  }
  replacements.apply();
  return llvm::Error::success();
}

bool hasBuiltInBlocks(const Module& module) {
  return llvm::any_of(module.annotations, [](const Inst& inst) {
    return inst.is(Op::OpMemberDecorate) && inst[2] == word(Decoration::BuiltIn);
  });
}

} // namespace weave::passes
