#include "passes/memory/shared_accesses.h"

#include "ir/analysis/variable_uses.h"
#include "ir/constants.h"
#include "ir/decorations.h"
#include "ir/images.h"
#include "ir/types.h"
#include "passes/memory/index_origins.h"
#include "passes/memory/pointer_paths.h"
#include "target/resources.h"

#include <llvm/ADT/STLExtras.h>

#include <map>

namespace weave::passes {
namespace {

using namespace ir;
using namespace target;
using spv::Decoration;

class Finder {
public:
  explicit Finder(const Module& module)
      : module_(module), origins_(module), uses_(module), paths_(module, findVariables()) {}

  std::vector<SharedAccess> run() {
    module_.forEachBodyInst([&](Inst& inst) { visit(inst); });
    return std::move(accesses_);
  }

private:
  /// Fills `bindings_`, and returns the variables that are not images.
  std::vector<Id> findVariables() {
    std::vector<Id> variables;
    std::map<BindingSlot, Id> holders;
    for (Inst& inst : module_.globals) {
      if (!inst.is(Op::OpVariable))
        continue;
      const Resource resource = resourceOf(module_, inst);
      if (inst.as<spv::StorageClass>(0) == spv::StorageClass::Workgroup || resource.kind == ResourceKind::StorageBuffer)
        variables.push_back(inst.id);
      bindings_[inst.id] = resource.slot ? holders.try_emplace(*resource.slot, inst.id).first->second : inst.id;
    }
    return variables;
  }

  void visit(Inst& inst) {
    if (inst.is(Op::OpLoad)) {
      addPointer(inst, inst[0], {.reads = true}, inst[1]);
    } else if (inst.is(Op::OpStore)) {
      addPointer(inst, inst[0], {.writes = true}, inst[2]);
    } else if (inst.is(Op::OpCopyMemory)) {
      addPointer(inst, inst[1], {.reads = true}, inst[2]);
      addPointer(inst, inst[0], {.writes = true}, inst[2]);
    } else if (isAtomic(inst.op)) {
      addPointer(inst, inst[0],
                 {.reads = !inst.is(Op::OpAtomicStore), .writes = !inst.is(Op::OpAtomicLoad), .isCoherent = true}, 0);
    } else if (module_.extSet(inst) == ExtSet::Glsl) {
      // Modf and Frexp.
      addPointer(inst, inst[3], {.writes = true}, 0);
    } else if (inst.is(Op::OpImageRead) || inst.is(Op::OpImageWrite)) {
      addImage(inst);
    }
  }

  void start(SharedAccess& access, Inst& inst, Id variable) const {
    access.inst = &inst;
    access.place = {variable, bindings_.lookup(variable), {}};
    access.isVolatile |= hasDecoration(module_, variable, Decoration::Volatile);
    access.isCoherent |= hasDecoration(module_, variable, Decoration::Coherent);
  }

  void addImage(Inst& inst) {
    const Inst* variable = uses_.root(inst[0]);
    if (!variable)
      return;
    using Mask = spv::ImageOperandsMask;
    const uint32_t bits = ImageAccess(inst).otherBits;
    SharedAccess& access = accesses_.emplace_back();
    access.reads = inst.is(Op::OpImageRead);
    access.writes = !access.reads;
    access.indices = {inst[1]};
    access.isVolatile = (bits & word(Mask::VolatileTexel)) != 0;
    access.isCoherent = (bits & word(Mask::NonPrivateTexel)) != 0;
    access.isInvariant = origins_.isInvariant(inst[1]);
    start(access, inst, variable->id);
  }

  void addPointer(Inst& inst, Id pointer, SharedAccess access, uint32_t memoryOperands) {
    const PointerPath* path = paths_.find(pointer);
    if (!path)
      return;
    using Mask = spv::MemoryAccessMask;
    const spv::StorageClass storage = storageClass(module_, module_.typeOf(path->variable));
    start(access, inst, path->variable);
    access.indices = path->indices;
    access.inWorkgroup = storage == spv::StorageClass::Workgroup;
    access.isVolatile |= (memoryOperands & word(Mask::Volatile)) != 0;
    access.isCoherent |= !access.inWorkgroup && (memoryOperands & word(Mask::NonPrivatePointer)) != 0;
    access.isInvariant = llvm::all_of(path->indices, [&](Id index) { return origins_.isInvariant(index); });
    access.type = pointee(module_, module_.typeOf(path->variable));
    bool isRowMajor = false;
    for (const Id index : path->indices) {
      const std::optional<uint64_t> fixed = constantValue(module_, index);
      const Inst& type = module_.def(access.type);
      if (type.is(Op::OpTypeStruct)) {
        const auto has = [&](Decoration decoration) {
          return findMemberDecoration(module_, type.id, fixed.value_or(0), decoration) != nullptr;
        };
        access.isVolatile |= has(Decoration::Volatile);
        access.isCoherent |= has(Decoration::Coherent);
        isRowMajor = !access.inWorkgroup && has(Decoration::RowMajor);
      } else if (!access.vectorDepth && (type.is(Op::OpTypeVector) || (type.is(Op::OpTypeMatrix) && isRowMajor))) {
        access.vectorDepth = access.place.path.size();
      }
      access.place.path.push_back(fixed ? *fixed : origins_.isOwn(index, storage) ? Place::kOwn : Place::kAny);
      access.type = indexedType(module_, access.type, index);
    }
    accesses_.push_back(std::move(access));
  }

  const Module& module_;
  const IndexOrigins origins_;
  const VariableUses uses_;
  llvm::DenseMap<Id, Id> bindings_;
  const PointerPaths paths_;
  std::vector<SharedAccess> accesses_;
};

} // namespace

bool Place::overlaps(const Place& other) const {
  if (variable != other.variable)
    return binding == other.binding;
  return llvm::none_of(llvm::zip(path, other.path), [](const auto& indices) {
    const auto [mine, theirs] = indices;
    return (mine == kOwn && theirs == kOwn) || (mine < kOwn && theirs < kOwn && mine != theirs);
  });
}

std::vector<SharedAccess> findSharedAccesses(const Module& module) { return Finder(module).run(); }

} // namespace weave::passes
