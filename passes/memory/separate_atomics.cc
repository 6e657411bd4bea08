#include "passes/memory/separate_atomics.h"

#include "ir/constants.h"
#include "ir/decorations.h"
#include "ir/operands.h"
#include "ir/types.h"
#include "passes/memory/atomic_ops.h"
#include "passes/memory/composites.h"
#include "passes/memory/shared_vectors.h"

#include <llvm/ADT/DenseSet.h>
#include <llvm/ADT/MapVector.h>

#include <deque>

namespace weave::passes {
namespace {

using namespace ir;
using namespace target;

bool isShared(spv::StorageClass storage) {
  return storage == spv::StorageClass::StorageBuffer || storage == spv::StorageClass::Workgroup;
}

/// Whether the storage class rules out that another invocation writes what `atomic` reaches.
bool isAlone(const Module& module, const Inst& atomic) {
  const spv::StorageClass storage = storageClass(module, module.typeOf(atomic[0]));
  if (storage == spv::StorageClass::Uniform || storage == spv::StorageClass::PushConstant)
    return atomic.is(Op::OpAtomicLoad);
  return storage == spv::StorageClass::Function || storage == spv::StorageClass::Private;
}

/// A part of a variable that must be a scalar of its own, or that holds some.
struct Part {
  /// The type that the module declared for this part.
  Id type = 0;
  /// The parts inside it, by member index. All elements of an array, a matrix or a vector are the one part 0.
  std::map<uint32_t, Part*> inner;
  bool isAtomic = false;
  bool needsSigned = false;
  bool needsUnsigned = false;
};

class Separator {
public:
  Separator(Module& module, Target target) : module_(module), target_(target), values_(module), mover_(module) {}

  llvm::Error separateAtomics() {
    if (llvm::Error failure = findPlaces())
      return failure;
    return rebuild();
  }

  llvm::Error separateComponents() {
    for (const PointerPath& path : findSharedComponentStores(module_, spv::StorageClass::Workgroup))
      addPart(path);
    return rebuild();
  }

private:
  llvm::Error rebuild() {
    llvm::SmallVector<Id> variables;
    for (const auto& [variable, root] : roots_)
      variables.push_back(variable);
    PointerPaths paths(module_, variables);
    if (llvm::Error failure = paths.simplifyUsers(module_))
      return failure;
    for (const auto& [variable, root] : roots_)
      retypeVariable(module_.def(variable), *root);
    for (Inst* user : paths.users()) {
      rewrite(*user, *paths.find((*user)[0]));
      if (llvm::Error failure = values_.checkGrowth(*user))
        return failure;
    }
    paths.eraseChains(module_);
    values_.finish();
    return llvm::Error::success();
  }

  llvm::Error findPlaces() {
    llvm::SmallVector<Id> shared;
    for (const Inst& inst : module_.globals)
      if (inst.is(Op::OpVariable) && isShared(inst.as<spv::StorageClass>(0)))
        shared.push_back(inst.id);
    const PointerPaths paths(module_, shared);
    const llvm::DenseSet<Id> written = writtenVariables(paths);
    std::vector<Inst*> atomics;
    module_.forEachBodyInst([&](Inst& inst) {
      if (isAtomic(inst.op))
        atomics.push_back(&inst);
    });
    llvm::Error failures = llvm::Error::success();
    for (Inst* atomic : atomics) {
      const PointerPath* path = paths.find((*atomic)[0]);
      if (path ? !written.contains(path->variable) : isAlone(module_, *atomic)) {
        demoteAtomic(module_, *atomic);
      } else if (llvm::Error failure = addPlace(*atomic, path)) {
        failures = llvm::joinErrors(std::move(failures), std::move(failure));
        dropAccess(module_, *atomic);
      }
    }
    return failures;
  }

  llvm::DenseSet<Id> writtenVariables(const PointerPaths& paths) const {
    llvm::DenseSet<Id> written;
    for (const Inst* user : paths.users())
      if (!user->is(Op::OpLoad) && !user->is(Op::OpAtomicLoad) && !user->is(Op::OpArrayLength))
        forEachId(module_, *user, [&](Id id) {
          if (const PointerPath* path = paths.find(id); path && (!user->is(Op::OpCopyMemory) || id == (*user)[0]))
            written.insert(path->variable);
        });
    return written;
  }

  uint32_t keyOf(const Part& part, Id index) const {
    return module_.def(part.type).is(Op::OpTypeStruct) ? constantValue(module_, index).value_or(0) : 0;
  }

  /// Null if `path` leads into a matrix in a buffer.
  Part* addPart(const PointerPath& path) {
    const auto partOf = [&](Part*& slot, Id type) {
      return slot ? slot : slot = &parts_.emplace_back(Part{.type = type});
    };
    const Id variableType = module_.typeOf(path.variable);
    Part* part = partOf(roots_[path.variable], pointee(module_, variableType));
    for (const Id index : path.indices) {
      if (module_.def(part->type).is(Op::OpTypeMatrix) &&
          storageClass(module_, variableType) == spv::StorageClass::StorageBuffer)
        return nullptr;
      part = partOf(part->inner[keyOf(*part, index)], indexedType(module_, part->type, index));
    }
    return part;
  }

  llvm::Error addPlace(const Inst& atomic, const PointerPath* path) {
    if (!path) {
      if (storageClass(module_, module_.typeOf(atomic[0])) == spv::StorageClass::Image)
        return llvm::Error::success();
      return error(atomic, "an atomic operation must reach a storage buffer or workgroup memory by an access chain");
    }
    Part* part = addPart(*path);
    if (!part)
      return error(atomic, "an atomic operation reaches into a matrix")
          .help("run --pass=legalize-buffer-layouts first");
    part->isAtomic = isScalar(module_, part->type);
    const uint32_t width = isScalar(module_, part->type) ? bitWidth(module_, part->type) : 0;
    if (width != 32 && (width != 64 || !target_.has(Capability::Int64Atomics)))
      return unsupportedAtomic(module_, atomic);
    if (const std::optional<bool> isSigned = neededSignedness(atomic.op))
      (*isSigned ? part->needsSigned : part->needsUnsigned) = true;
    return llvm::Error::success();
  }

  void retypeVariable(Inst& variable, const Part& root) {
    const auto storage = variable.as<spv::StorageClass>(0);
    const Id type = retype(root, storage == spv::StorageClass::StorageBuffer);
    variable.type = pointerType(module_, storage, type);
    // The only initializer that shared memory can have is zero.
    if (variable[1])
      variable.set(1, nullConstant(module_, type));
  }

  /// The new type keeps the buffer type of the old, so that the same indices reach the same bytes.
  Id retype(const Part& part, bool isBuffer) {
    const Inst& old = module_.def(part.type);
    if (part.inner.empty() && !part.isAtomic)
      return part.type;
    if (part.isAtomic)
      return intType(module_, old[0],
                     part.needsSigned == part.needsUnsigned ? isSigned(module_, part.type) : part.needsSigned);
    llvm::SmallVector<Id, 8> operands(old.operands().begin(), old.operands().end());
    std::vector<uint32_t> key{part.type, word(isBuffer)};
    for (const auto& [index, inner] : part.inner) {
      operands[index] = retype(*inner, isBuffer);
      key.insert(key.end(), {index, operands[index]});
    }
    if (isArray(module_, part.type) && operands[0] == old[0])
      return part.type;
    Id& type = types_[key];
    if (type)
      return type;
    if (old.is(Op::OpTypeStruct) || isArray(module_, part.type)) {
      type = addGlobal(module_, old.op, 0, operands, old.loc).id;
      copyAttached(module_, part.type, type);
    } else {
      type = addGlobal(module_, Op::OpTypeArray, 0, {operands[0], u32Constant(module_, old[1])}).id;
      if (isBuffer)
        decorate(module_, type, spv::Decoration::ArrayStride, {bitWidth(module_, part.type) / 8});
    }
    return type;
  }

  /// Null once the path has left everything that changes.
  const Part* partAt(const PointerPath& path) const {
    const Part* part = roots_.lookup(path.variable);
    for (const Id index : path.indices) {
      const auto inner = part->inner.find(keyOf(*part, index));
      if (inner == part->inner.end())
        return nullptr;
      part = inner->second;
    }
    return part;
  }

  void rewrite(Inst& user, const PointerPath& path) {
    const Part* part = partAt(path);
    if (isAtomic(user.op) && part && part->isAtomic)
      return mover_.move(user, path);
    Builder b(module_, user);
    if (user.is(Op::OpArrayLength) || !part || (part->inner.empty() && !part->isAtomic)) {
      user.set(0, b.accessChain(path.variable, path.indices));
    } else if (user.is(Op::OpLoad)) {
      values_.replace(user, load(b, path));
    } else {
      store(b, path, user[1]);
      module_.erase(user);
    }
  }

  /// The indices of `path` that a loop function must be given.
  llvm::SmallVector<Id, 4> captures(const PointerPath& path) const {
    llvm::SmallVector<Id, 4> captured;
    llvm::copy_if(path.indices, std::back_inserter(captured), [&](Id index) { return !constantValue(module_, index); });
    return captured;
  }

  PointerPath extend(PointerPath path, Words captured, Id last) const {
    const Id* next = captured.begin();
    for (Id& index : path.indices)
      if (!constantValue(module_, index))
        index = *next++;
    path.indices.push_back(last);
    return path;
  }

  Id load(Builder& b, const PointerPath& path) {
    const Part* part = partAt(path);
    if (part && !part->inner.empty())
      return values_.build(b, part->type, captures(path), [&](Builder& at, Words captured, Id index) {
        return load(at, extend(path, captured, index));
      });
    const Id pointer = b.accessChain(path.variable, path.indices);
    return part && part->isAtomic ? b.bitcast(part->type, emitRelaxed(b, Op::OpAtomicLoad, pointer, {}))
                                  : b.load(pointer);
  }

  void store(Builder& b, const PointerPath& path, Id value) {
    const Part* part = partAt(path);
    if (part && !part->inner.empty())
      return values_.takeApart(b, value, captures(path), [&](Builder& at, Words captured, Id index, Id inner) {
        store(at, extend(path, captured, index), inner);
      });
    const Id pointer = b.accessChain(path.variable, path.indices);
    if (part && part->isAtomic)
      emitRelaxed(b, Op::OpAtomicStore, pointer, {castBits(b, pointee(module_, module_.typeOf(pointer)), value)});
    else
      b.store(pointer, value);
  }

  Module& module_;
  Target target_;
  Composites values_;
  AtomicMover mover_;
  std::deque<Part> parts_;
  llvm::MapVector<Id, Part*> roots_;
  /// Variables that are used alike share their new types.
  std::map<std::vector<uint32_t>, Id> types_;
};

} // namespace

llvm::Error separateAtomics(ir::Module& module, target::Target target) {
  return Separator(module, target).separateAtomics();
}

llvm::Error separateComponents(ir::Module& module, target::Target target) {
  return Separator(module, target).separateComponents();
}

bool hasComponentsToSeparate(const ir::Module& module) {
  return !findSharedComponentStores(module, spv::StorageClass::Workgroup).empty();
}

} // namespace weave::passes
