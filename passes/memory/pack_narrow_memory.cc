#include "passes/memory/pack_narrow_memory.h"

#include "ir/analysis/uses.h"
#include "ir/constants.h"
#include "ir/operands.h"
#include "ir/types.h"
#include "passes/constants/spec_ops.h"
#include "passes/memory/buffer_access.h"
#include "target/shader_limits.h"

#include <llvm/ADT/DenseSet.h>
#include <llvm/ADT/SetVector.h>

namespace weave::passes {
namespace {

using namespace ir;
using namespace target;
using Kind = BufferType::Kind;

/// Room for the variables that later passes add.
constexpr uint32_t kReserve = 256;
/// No device has this much memory of any of the three kinds, so packing more would not help.
constexpr uint32_t kMaxPackedBytes = 4 * kMaxArrayElements;

/// A type in two layouts.
struct Packing {
  /// With no more padding than its scalars need. Null if it cannot be held in words.
  const BufferType* packed = nullptr;
  /// With 32 bits for each narrow integer.
  Layout widened;
  bool hasNarrow = false;
};

/// An array whose length can be specialized counts as one element, and is unbounded once it is packed.
class Packings {
public:
  explicit Packings(const Module& module) : bufferTypes(module), module_(module) {}

  Packing of(Id type) {
    if (const auto known = known_.find(type); known != known_.end())
      return known->second;
    Packing packing = compute(type);
    if (packing.packed && packing.packed->layout.size > kMaxPackedBytes)
      packing.packed = nullptr;
    return known_[type] = packing;
  }

  Packing ofVariable(const Inst& variable) { return of(pointee(module_, variable.type)); }

  BufferTypes bufferTypes;

private:
  Packing compute(Id type) {
    if (isScalar(module_, type)) {
      const BufferType& scalar = bufferTypes.describe(type, false);
      const bool isNarrow = scalar.extent < 4 && !isFloat(module_, type);
      return {scalar.type == type ? &scalar : nullptr, isNarrow ? Layout{4, 4} : scalar.layout, isNarrow};
    }
    if (module_.def(type).is(Op::OpTypeStruct))
      return ofStruct(type);
    return elementType(module_, type) ? ofSequence(type) : Packing{};
  }

  Packing ofSequence(Id type) {
    const Packing element = of(elementType(module_, type));
    const std::optional<uint32_t> count = elementCount(module_, type);
    const bool isVectorType = isVector(module_, type);
    Packing packing{nullptr,
                    isVectorType ? vectorLayout(element.widened.size, count.value_or(1))
                                 : arrayLayout(element.widened, count.value_or(1)),
                    element.hasNarrow};
    if (!element.packed || element.packed->isUnbounded())
      return packing;
    const uint32_t align = element.packed->minAlignment;
    const Layout layout = arrayLayout({element.packed->layout.size, align}, count.value_or(1));
    packing.packed = &types_.emplace_back(BufferType{.kind = isVectorType ? Kind::Vector : Kind::Array,
                                                     .type = type,
                                                     .extent = count ? layout.size : BufferType::kUnbounded,
                                                     .layout = layout,
                                                     .minAlignment = align,
                                                     .element = element.packed,
                                                     .count = count.value_or(0),
                                                     .stride = element.packed->layout.size});
    return packing;
  }

  Packing ofStruct(Id type) {
    BufferType packed{.kind = Kind::Struct, .type = type};
    Packing packing;
    uint64_t widenedEnd = 0;
    bool canPack = true;
    for (const Id member : module_.def(type).operands()) {
      const Packing inner = of(member);
      widenedEnd = llvm::alignTo(widenedEnd, inner.widened.align) + inner.widened.size;
      packing.widened.align = std::max(packing.widened.align, inner.widened.align);
      packing.hasNarrow |= inner.hasNarrow;
      canPack = canPack && inner.packed && !inner.packed->isUnbounded() && packed.extent <= kMaxPackedBytes;
      if (!canPack)
        continue;
      const uint32_t offset = llvm::alignTo(packed.extent, inner.packed->minAlignment);
      packed.fields.push_back({offset, inner.packed, {}});
      packed.extent = offset + inner.packed->layout.size;
      packed.minAlignment = std::max(packed.minAlignment, inner.packed->minAlignment);
    }
    packing.widened = structLayout(widenedEnd, packing.widened.align);
    packed.layout = structLayout(packed.extent, packed.minAlignment);
    packing.packed = canPack ? &types_.emplace_back(std::move(packed)) : nullptr;
    return packing;
  }

  const Module& module_;
  std::deque<BufferType> types_;
  llvm::DenseMap<Id, Packing> known_;
};

uint32_t wordsIn(const BufferType& packed) { return llvm::divideCeil(packed.layout.size, 4); }

/// The bytes that packing `variable` saves, or saves for each element if their number is an override.
uint32_t savingOf(Packings& packings, const Inst& variable) {
  const auto storage = variable.as<spv::StorageClass>(0);
  const Packing packing = packings.ofVariable(variable);
  if (storage == spv::StorageClass::Input || storage == spv::StorageClass::Output || !packing.hasNarrow ||
      !packing.packed || packing.packed->extent == 0)
    return 0;
  const uint32_t size = packing.packed->isUnbounded() ? packing.packed->stride : 4 * wordsIn(*packing.packed);
  return packing.widened.size - std::min(size, packing.widened.size);
}

std::vector<MemoryPool> findPools(const Module& module, Packings& packings, Target target) {
  std::vector<MemoryPool> pools =
      findFullPools(module, [&](Id type) { return packings.of(type).widened.size; }, kReserve);
  if (target.has(Capability::LargeShaders))
    llvm::erase_if(pools, [](const MemoryPool& pool) { return pool.storage != spv::StorageClass::Workgroup; });
  return pools;
}

/// The `variables` whose pointers go nowhere but into loads, stores and atomics.
llvm::DenseSet<Id> findFollowable(const Module& module, Words variables) {
  llvm::DenseSet<Id> followable(variables.begin(), variables.end());
  const PointerPaths paths(module, variables);
  for (const Inst* user : paths.users())
    if (!user->is(Op::OpLoad) && !user->is(Op::OpStore) && !user->is(Op::OpCopyMemory) && !isAtomic(user->op))
      forEachId(module, *user, [&](Id id) {
        if (const PointerPath* path = paths.find(id))
          followable.erase(path->variable);
      });
  return followable;
}

/// The largest variables of each pool go first, until the rest fit.
llvm::SetVector<Id> chooseVariables(const Module& module, Packings& packings, Target target) {
  std::vector<MemoryPool> pools = findPools(module, packings, target);
  for (Inst& inst : module.globals)
    if (inst.is(Op::OpVariable) && inst.as<spv::StorageClass>(0) == spv::StorageClass::Workgroup &&
        isArray(module, pointee(module, inst.type)) && !elementCount(module, pointee(module, inst.type)))
      pools.push_back({spv::StorageClass::Workgroup, nullptr, {&inst}, kMaxWorkgroupBytes});
  std::vector<Id> candidates;
  for (const MemoryPool& pool : pools)
    for (const Inst* variable : pool.variables)
      if (savingOf(packings, *variable) != 0 && !isSpecConstant(module.def((*variable)[1]).op))
        candidates.push_back(variable->id);
  llvm::SetVector<Id> chosen;
  if (candidates.empty())
    return chosen;
  const llvm::DenseSet<Id> followable = findFollowable(module, candidates);
  for (MemoryPool& pool : pools)
    for (const Inst* variable : pool.variables)
      if (followable.contains(variable->id) && pool.bytes + kReserve > limitOf(pool.storage)) {
        chosen.insert(variable->id);
        pool.bytes -= savingOf(packings, *variable);
      }
  return chosen;
}

class Packer {
public:
  Packer(Module& module, Packings& packings)
      : module_(module), packings_(packings), access_(module, packings.bufferTypes, true) {}

  llvm::Error run(Words variables) {
    PointerPaths paths(module_, variables);
    if (llvm::Error failure = paths.simplifyUsers(module_))
      return failure;
    for (const Id variable : variables)
      retype(module_.def(variable));
    const Uses uses(module_);
    llvm::DenseSet<const Inst*> done;
    for (Inst* user : paths.users()) {
      const PointerPath& path = *paths.find((*user)[0]);
      if (done.contains(user) || storesConstant(*user, path) || copiesWhole(*user, paths, uses, done))
        continue;
      if (llvm::Error failure = access_.rewrite(*user, views_[path.variable], path.indices))
        return failure;
    }
    paths.eraseChains(module_);
    access_.finish();
    return llvm::Error::success();
  }

private:
  void retype(Inst& variable) {
    const BufferType& declared = *packings_.ofVariable(variable).packed;
    const BufferType*& stored = stored_[&declared];
    if (!stored) {
      BufferTypes& types = packings_.bufferTypes;
      stored = &types.array(types.word(), declared.isUnbounded() ? 0 : wordsIn(declared), 4);
      const Id length = declared.isUnbounded() ? countWords(variable, declared) : u32Constant(module_, stored->count);
      stored->type = module_.intern(Op::OpTypeArray, 0, {BufferTypes::declare(module_, types.word()), length});
    }
    views_[variable.id] = {&declared, stored, variable.id};
    variable.type = pointerType(module_, variable.as<spv::StorageClass>(0), stored->type);
    if (variable[1])
      variable.set(1, packConstant(variable[1], views_[variable.id]));
  }

  /// A specialization constant for the words that the array `declared` fills.
  Id countWords(Inst& variable, const BufferType& declared) {
    Id count = module_.def(declared.type)[1];
    for (const auto& [op, operand] : {std::pair(Op::OpIMul, declared.stride), {Op::OpIAdd, 3}, {Op::OpUDiv, 4}}) {
      const Id u32 = intType(module_);
      count = insertSpecOp(module_, variable, op, u32, {count, u32Constant(module_, operand)});
    }
    return count;
  }

  void writeBits(Id constant, const BufferType& laidOut, uint32_t offset, std::vector<uint32_t>& words) const {
    const Inst& inst = module_.def(constant);
    if (laidOut.is(Kind::Scalar)) {
      const uint64_t bits = constantValue(module_, constant).value_or(0);
      words[offset / 4] |= llvm::Lo_32(bits) << 8 * (offset % 4);
      if (laidOut.extent == 8)
        words[offset / 4 + 1] = llvm::Hi_32(bits);
    } else if (inst.is(Op::OpConstantComposite) && laidOut.extent != 0) {
      const bool isStruct = laidOut.is(Kind::Struct);
      for (uint32_t index = 0; index < inst.size(); ++index)
        writeBits(inst[index], isStruct ? *laidOut.fields[index].laidOut : *laidOut.element,
                  offset + (isStruct ? laidOut.fields[index].offset : index * laidOut.stride), words);
    }
  }

  Id packConstant(Id constant, const BufferView& view) {
    Id& packed = constants_[constant];
    if (packed)
      return packed;
    std::vector<uint32_t> words(view.stored->count);
    if (!view.declared->isUnbounded())
      writeBits(constant, *view.declared, 0, words);
    if (llvm::all_of(words, [](uint32_t bits) { return bits == 0; }))
      return packed = nullConstant(module_, view.stored->type);
    for (uint32_t& bits : words)
      bits = u32Constant(module_, bits);
    return packed = compositeConstant(module_, view.stored->type, words);
  }

  /// Filling the variable part by part would need the constant in a variable of the widened type.
  bool storesConstant(Inst& user, const PointerPath& path) {
    if (!user.is(Op::OpStore) || !path.indices.empty() || !isConstant(module_.def(user[1]).op))
      return false;
    user.set(0, path.variable);
    user.set(1, packConstant(user[1], views_[path.variable]));
    return true;
  }

  /// A value that only goes from one packed variable to others can stay packed on the way. Adds those stores to `done`.
  bool copiesWhole(Inst& load, const PointerPaths& paths, const Uses& uses, llvm::DenseSet<const Inst*>& done) {
    const auto isWhole = [&](const Inst* access) {
      const PointerPath* path = paths.find((*access)[0]);
      return path && path->indices.empty();
    };
    if (!load.is(Op::OpLoad) || !isWhole(&load) ||
        !llvm::all_of(uses.of(load.id), [&](const Inst* user) { return user->is(Op::OpStore) && isWhole(user); }))
      return false;
    load.set(0, paths.find(load[0])->variable);
    load.type = views_[load[0]].stored->type;
    for (Inst* store : uses.of(load.id)) {
      store->set(0, paths.find((*store)[0])->variable);
      done.insert(store);
    }
    return true;
  }

  Module& module_;
  Packings& packings_;
  BufferAccess access_;
  llvm::DenseMap<Id, BufferView> views_;
  llvm::DenseMap<const BufferType*, const BufferType*> stored_;
  llvm::DenseMap<Id, Id> constants_;
};

/// Without an array, narrow values are too few to matter. Nearly every module has the type bool, but few an array of
/// it.
bool hasNarrowArrays(const Module& module, const Features& features) {
  const auto isBoolArray = [&](const Inst& inst) { return inst.is(Op::OpTypeArray) && isBool(module, inst[0]); };
  return features.has(Op::OpTypeArray) &&
         (features.hasInt(8) || features.hasInt(16) || llvm::any_of(module.globals, isBoolArray));
}

} // namespace

llvm::Error packNarrowMemory(Module& module, Target target) {
  if (!hasNarrowArrays(module, Features(module)))
    return llvm::Error::success();
  Packings packings(module);
  const llvm::SetVector<Id> variables = chooseVariables(module, packings, target);
  return variables.empty() ? llvm::Error::success() : Packer(module, packings).run(variables.getArrayRef());
}

bool hasNarrowMemoryToPack(const Module& module, const Features& features, Target target) {
  if (!hasNarrowArrays(module, features))
    return false;
  Packings packings(module);
  return !chooseVariables(module, packings, target).empty();
}

} // namespace weave::passes
