#include "passes/memory/buffer_plan.h"

#include "ir/analysis/entry_points.h"
#include "ir/constants.h"
#include "ir/decorations.h"
#include "ir/types.h"
#include "passes/memory/shared_vectors.h"

#include <llvm/ADT/IntEqClasses.h>

#include <set>

namespace weave::passes {

using namespace ir;
using namespace target;

namespace {

spv::StorageClass storageOf(const Module& module, Id variable) { return module.def(variable).as<spv::StorageClass>(0); }

/// Variables with the same key are the same bytes: a binding, the push constants, or the workgroup's explicit layout.
using AliasKey = std::tuple<spv::StorageClass, uint32_t, uint32_t>;

AliasKey aliasKey(const Module& module, Id variable) {
  const spv::StorageClass storage = storageOf(module, variable);
  if (storage == spv::StorageClass::PushConstant || storage == spv::StorageClass::Workgroup)
    return {storage, 0, 0};
  const std::optional<uint32_t> binding = decorationValue(module, variable, spv::Decoration::Binding);
  if (!binding)
    return {spv::StorageClass::Max, variable, 0};
  return {spv::StorageClass::Uniform, decorationValue(module, variable, spv::Decoration::DescriptorSet).value_or(0),
          *binding};
}

bool isBindingArray(const Module& module, Id variable) {
  return blockType(module, variable) != pointee(module, module.typeOf(variable));
}

} // namespace

bool hasAtomics(const Features& features) {
  return features.hasBetween(Op::OpAtomicLoad, Op::OpAtomicXor) || features.has(Op::OpAtomicFAddEXT) ||
         features.hasBetween(Op::OpAtomicFMinEXT, Op::OpAtomicFMaxEXT);
}

BufferPlan::BufferPlan(const Module& module, NativeScalars native)
    : module_(module), native_(native), bufferTypes_(module) {
  module.forEachBodyInst([&](const Inst& inst) { hasAtomics_ |= isAtomic(inst.op); });
  for (const Inst& inst : module.globals) {
    const auto storage = inst.as<spv::StorageClass>(0);
    if (inst.is(Op::OpVariable) &&
        (isBufferStorage(storage) || (storage == spv::StorageClass::Workgroup &&
                                      hasDecoration(module, pointee(module, inst.type), spv::Decoration::Block))))
      variables_.push_back(inst.id);
  }
  for (const PointerPath& store : findSharedComponentStores(module, spv::StorageClass::StorageBuffer))
    sharedComponents_.insert(store.variable);
}

const BufferPlan::Usage& BufferPlan::usage() {
  if (usage_)
    return *usage_;
  Usage& usage = usage_.emplace(Usage{});
  const PointerPaths paths(module_, variables_);
  llvm::DenseSet<Id> components;
  for (const Inst* chain : paths.chains()) {
    bool isComponent = components.contains((*chain)[0]);
    Id type = pointee(module_, module_.typeOf((*chain)[0]));
    for (const Id index : chain->operands(1)) {
      const std::optional<uint64_t> fixed = constantValue(module_, index);
      if (!isArray(module_, type)) {
        usage.indexesComponents |= !fixed;
      } else if (!fixed || *fixed >= elementCount(module_, type).value_or(0)) {
        usage.indexed.insert(type);
        usage.indexedIn.insert({paths.find(chain->id)->variable, type});
      }
      isComponent = isVector(module_, type);
      type = indexedType(module_, type, index);
    }
    if (isComponent)
      components.insert(chain->id);
  }
  for (const Inst* user : paths.users())
    if (isAtomic(user->op) && components.contains((*user)[0]))
      usage.atomicComponents.insert(paths.find((*user)[0])->variable);
  return usage;
}

/// WGSL lets variables share a binding only if no entry point uses two of them.
llvm::Expected<std::vector<PlannedBuffer>> BufferPlan::groupAliases() const {
  std::vector<AliasKey> keys;
  llvm::DenseMap<Id, unsigned> positions;
  for (const Id variable : variables_) {
    positions[variable] = keys.size();
    keys.push_back(aliasKey(module_, variable));
  }
  llvm::IntEqClasses groups(variables_.size());
  if (std::set(keys.begin(), keys.end()).size() < keys.size()) {
    const CallGraph calls(module_);
    for (Inst& entry : module_.entryPoints) {
      std::map<AliasKey, unsigned> used;
      for (const Inst* variable : calls.reachableVariables(module_.function(EntryPoint{entry}.function())))
        if (const auto at = positions.find(variable->id); at != positions.end())
          groups.join(used.try_emplace(keys[at->second], at->second).first->second, at->second);
    }
  }
  groups.compress();
  std::vector<PlannedBuffer> buffers(groups.getNumClasses());
  for (unsigned position = 0; position < variables_.size(); ++position) {
    const Id variable = variables_[position];
    auto& group = buffers[groups[position]].variables;
    if (!group.empty() && (storageOf(module_, variable) != storageOf(module_, group[0]) ||
                           isBindingArray(module_, variable) != isBindingArray(module_, group[0])))
      return error(module_.def(variable), describe(module_, group[0]) + " and " + describe(module_, variable) +
                                              " share a binding, but are different kinds of buffer")
          .help("give each its own binding");
    group.push_back(variable);
  }
  return buffers;
}

/// Some compilers declare a runtime array with length 1, and index past that.
bool BufferPlan::isOpenEnded(Id variable) {
  if (storageOf(module_, variable) != spv::StorageClass::StorageBuffer)
    return false;
  const Id array = trailingArray(module_, blockType(module_, variable));
  return elementCount(module_, array) == 1U && usage().indexedIn.contains({variable, array});
}

BufferRules BufferPlan::rulesFor(const PlannedBuffer& buffer) {
  const spv::StorageClass storage = storageOf(module_, buffer.variables[0]);
  if (storage == spv::StorageClass::Uniform)
    return BufferRules::Uniform;
  if (storage == spv::StorageClass::PushConstant)
    return BufferRules::Immediate;
  const auto needsScalars = [&](Id variable) {
    return sharedComponents_.contains(variable) || (hasAtomics_ && usage().atomicComponents.contains(variable));
  };
  return llvm::any_of(buffer.variables, needsScalars) ? BufferRules::StorageScalars : BufferRules::Storage;
}

llvm::Error BufferPlan::plan(PlannedBuffer& buffer) {
  const auto check = [&](Id variable) -> llvm::Error {
    if (bufferTypes_.failure().empty())
      return llvm::Error::success();
    return error(module_.def(variable),
                 "cannot lay out buffer " + describe(module_, variable) + ": " + bufferTypes_.failure());
  };
  for (const Id variable : buffer.variables) {
    const Id block = blockType(module_, variable);
    if (hasDecoration(module_, block, spv::Decoration::BufferBlock))
      return error(module_.def(variable), "buffer " + describe(module_, variable) + " is a BufferBlock")
          .help("run --pass=upgrade-buffer-blocks first");
    buffer.declared.push_back(&bufferTypes_.describe(block, isOpenEnded(variable)));
    if (llvm::Error failure = check(variable))
      return failure;
  }
  const auto isIndexed = [this](const BufferType& laidOut) {
    return laidOut.is(BufferType::Kind::Array) ? usage().indexed.contains(laidOut.type) : usage().indexesComponents;
  };
  const BufferRules rules = rulesFor(buffer);
  buffer.stored = &planners_.try_emplace(rules, module_, bufferTypes_, rules, native_, isIndexed)
                       .first->second.plan(buffer.declared);
  return check(buffer.variables[0]);
}

llvm::Expected<std::vector<PlannedBuffer>> BufferPlan::changes() {
  llvm::Expected<std::vector<PlannedBuffer>> buffers = groupAliases();
  if (!buffers)
    return buffers;
  std::vector<PlannedBuffer> changed;
  for (PlannedBuffer& buffer : *buffers) {
    const bool isAliased = buffer.variables.size() > 1;
    // Through one variable, nobody can tell where the bytes of workgroup memory are.
    if (!isAliased && storageOf(module_, buffer.variables[0]) == spv::StorageClass::Workgroup)
      continue;
    if (llvm::Error failure = plan(buffer))
      return failure;
    if (isAliased || buffer.stored != buffer.declared[0])
      changed.push_back(std::move(buffer));
  }
  return changed;
}

} // namespace weave::passes
