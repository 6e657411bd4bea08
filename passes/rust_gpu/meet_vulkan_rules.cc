#include "passes/rust_gpu/meet_vulkan_rules.h"

#include "ir/analysis/entry_points.h"
#include "ir/analysis/features.h"
#include "ir/constants.h"
#include "ir/debug/lift.h"
#include "ir/decorations.h"
#include "ir/types.h"

#include <llvm/ADT/DenseSet.h>
#include <llvm/ADT/STLExtras.h>

namespace weave::passes {
namespace {

using namespace ir;
using spv::Capability;
using spv::Decoration;
using spv::StorageClass;

struct ScalarCapability {
  Capability capability;
  bool isFloat;
  uint32_t width;

  bool isUsed(const Features& features) const { return isFloat ? features.hasFloat(width) : features.hasInt(width); }
};

constexpr ScalarCapability kScalarCapabilities[] = {
    {Capability::Int8, false, 8},    {Capability::Int16, false, 16},  {Capability::Int64, false, 64},
    {Capability::Float16, true, 16}, {Capability::Float64, true, 64},
};

/// What an instruction can do for the order of memory accesses.
struct Fence {
  bool canAcquire = true;
  bool canRelease = true;
  bool isBarrier = false;
};

/// An ordering acts only on the storage classes that are named with it, and Vulkan wants both halves or neither. Rust's
/// orderings cover all memory, so one that names no storage class gets them all. A barrier that names storage was
/// surely meant to order it, and is made to. An atomic that names only storage is relaxed.
uint32_t repairedSemantics(uint32_t semantics, Fence fence) {
  using Mask = spv::MemorySemanticsMask;
  constexpr uint32_t kBoth = word(Mask::AcquireRelease) | word(Mask::SequentiallyConsistent);
  constexpr uint32_t kOrders = word(Mask::Acquire) | word(Mask::Release) | kBoth;
  constexpr uint32_t kAllMemory = word(Mask::UniformMemory) | word(Mask::WorkgroupMemory) | word(Mask::ImageMemory);
  const bool namesStorage = semantics & (kAllMemory | word(Mask::OutputMemory));
  if (fence.isBarrier && namesStorage && !(semantics & kOrders))
    semantics |= word(Mask::AcquireRelease);

  const bool acquires = fence.canAcquire && (semantics & (word(Mask::Acquire) | kBoth));
  const bool releases = fence.canRelease && (semantics & (word(Mask::Release) | kBoth));
  if (!acquires && !releases)
    return semantics & word(Mask::Volatile);
  const Mask order = !releases ? Mask::Acquire : !acquires ? Mask::Release : Mask::AcquireRelease;
  semantics &= ~(kOrders | (acquires ? 0 : word(Mask::MakeVisible)) | (releases ? 0 : word(Mask::MakeAvailable)));
  return semantics | word(order) | (namesStorage ? 0 : kAllMemory);
}

void repairSemantics(Module& module, Inst& inst) {
  const auto repair = [&](uint32_t scope, uint32_t index, Fence fence) {
    // An invocation's own accesses are in order already.
    if (constantValue(module, inst[scope]) == word(spv::Scope::Invocation))
      fence.canAcquire = fence.canRelease = false;
    if (const std::optional<uint64_t> given = constantValue(module, inst[index]))
      if (const uint32_t repaired = repairedSemantics(*given, fence); repaired != *given)
        inst.set(index, u32Constant(module, repaired));
  };
  if (isAtomic(inst.op))
    repair(1, 2, {.canAcquire = !inst.is(Op::OpAtomicStore), .canRelease = !inst.is(Op::OpAtomicLoad)});
  if (inst.is(Op::OpAtomicCompareExchange) || inst.is(Op::OpAtomicCompareExchangeWeak)) {
    repair(1, 3, {.canRelease = false});
    // Rust lets failure be the stronger of the two, and SPIR-V does not.
    const std::optional<uint64_t> success = constantValue(module, inst[2]);
    if (const uint64_t failure = constantValue(module, inst[3]).value_or(0); success && (failure & ~*success))
      inst.set(2, u32Constant(module, repairedSemantics(*success | failure, {})));
  }
  if (inst.is(Op::OpControlBarrier))
    repair(1, 2, {.isBarrier = true});
  if (inst.is(Op::OpMemoryBarrier)) {
    repair(0, 1, {.isBarrier = true});
    if (constantValue(module, inst[1]) == 0U)
      module.erase(inst);
  }
}

/// Whether each component is known to be zero, whether it is spelled as a constant or built from some.
bool isOrigin(const Module& module, const Inst& coordinate) {
  return coordinate.is(Op::OpConstantNull) ||
         ((coordinate.is(Op::OpConstantComposite) || coordinate.is(Op::OpCompositeConstruct)) &&
          llvm::all_of(coordinate.operands(), [&](Id id) { return constantValue(module, id) == 0U; }));
}

llvm::Error checkSubpassRead(Module& module, Inst& read) {
  if (module.def(module.typeOf(read[0])).as<spv::Dim>(1) != spv::Dim::SubpassData)
    return llvm::Error::success();
  const Inst& coordinate = module.def(read[1]);
  if (!isOrigin(module, coordinate))
    return error(read, "Vulkan reads a subpass input only at the constant coordinate (0, 0)")
        .help("the coordinate is relative to the current fragment: call `read_subpass` with IVec2::ZERO");
  if (coordinate.is(Op::OpCompositeConstruct))
    read.set(1, nullConstant(module, coordinate.type));
  return llvm::Error::success();
}

class InterfaceRepair {
public:
  explicit InterfaceRepair(Module& module) : module_(module) {}

  void run(Inst& inst) {
    const EntryPoint entry{inst};
    std::vector<uint32_t> operands = inst.operands().take_front(entry.firstInterfaceIndex()).vec();
    llvm::SmallDenseSet<Id, 16> listed;
    for (const Id id : entry.interface()) {
      const auto storage = module_.def(id).as<StorageClass>(0);
      const bool isStageVariable = storage == StorageClass::Input || storage == StorageClass::Output;
      if ((isStageVariable || module_.version >= version(1, 4)) && listed.insert(id).second)
        operands.push_back(id);
      if (isStageVariable && isTessellationLevel(id))
        require(id, Decoration::Patch);
      if (storage == StorageClass::Input && entry.model() == spv::ExecutionModel::Fragment &&
          !hasDecoration(module_, id, Decoration::PerVertexKHR) && needsFlat(pointee(module_, module_.typeOf(id))))
        require(id, Decoration::Flat);
    }
    module_.setOperands(inst, operands);
  }

private:
  void require(Id variable, Decoration decoration) {
    if (!hasDecoration(module_, variable, decoration))
      decorate(module_, variable, decoration);
  }

  bool isTessellationLevel(Id variable) const {
    const std::optional<uint32_t> builtIn = decorationValue(module_, variable, Decoration::BuiltIn);
    return builtIn == word(spv::BuiltIn::TessLevelOuter) || builtIn == word(spv::BuiltIn::TessLevelInner);
  }

  /// A struct is left alone: Flat on the whole would stop its floats from being interpolated.
  bool needsFlat(Id type) const {
    while (isArray(module_, type))
      type = elementType(module_, type);
    return isInt(module_, type) || (isFloat(module_, type) && bitWidth(module_, type) == 64);
  }

  Module& module_;
};

/// The capabilities for 8 and 16-bit storage also allow their types to be declared.
void declareScalarTypes(Module& module) {
  const bool hasNarrowStorage = llvm::any_of(module.capabilities, [](const Inst& inst) {
    return (inst[0] >= word(Capability::StorageBuffer16BitAccess) &&
            inst[0] <= word(Capability::StorageInputOutput16)) ||
           (inst[0] >= word(Capability::StorageBuffer8BitAccess) && inst[0] <= word(Capability::StoragePushConstant8));
  });
  const Features features(module);
  for (const ScalarCapability& scalar : kScalarCapabilities)
    if (scalar.isUsed(features) && (scalar.width == 64 || !hasNarrowStorage))
      module.addCapability(scalar.capability);
}

/// rust-gpu marks every access to a descriptor array, and takes the marks off again unless the capability was asked
/// for.
void removeUndeclaredNonUniform(Module& module) {
  const bool declared = llvm::any_of(module.capabilities, [](const Inst& inst) {
    return inst[0] == word(Capability::ShaderNonUniform) ||
           (inst[0] >= word(Capability::UniformBufferArrayNonUniformIndexing) &&
            inst[0] <= word(Capability::StorageTexelBufferArrayNonUniformIndexing));
  });
  for (Inst& inst : module.annotations)
    if (!declared && inst.is(Op::OpDecorate) && inst.as<Decoration>(1) == Decoration::NonUniform)
      module.erase(inst);
}

/// rust-gpu keeps spans and zombies in UserTypeGOOGLE, without the extension, until after its post-split dump. By then
/// it has reported every zombie that matters.
void removeLinkerDecorations(Module& module) {
  if (llvm::any_of(module.extensions, [](const Inst& inst) { return inst.string(0) == "SPV_GOOGLE_user_type"; }))
    return;
  for (Inst& inst : module.annotations)
    if (rustGpuDecoration(inst, 'L') || rustGpuDecoration(inst, 'Z'))
      module.erase(inst);
}

} // namespace

llvm::Error meetVulkanRules(Module& module) {
  llvm::Error failures = llvm::Error::success();
  module.forEachBodyInst([&](Inst& inst) {
    repairSemantics(module, inst);
    if (inst.is(Op::OpImageRead))
      failures = llvm::joinErrors(std::move(failures), checkSubpassRead(module, inst));
  });
  completeInterfaces(module);
  for (Inst& inst : module.entryPoints)
    InterfaceRepair(module).run(inst);
  declareScalarTypes(module);
  removeUndeclaredNonUniform(module);
  removeLinkerDecorations(module);
  return failures;
}

void removeUnusedTypeCapabilities(Module& module) {
  const Features features(module);
  for (const ScalarCapability& scalar : kScalarCapabilities)
    if (!scalar.isUsed(features))
      module.removeCapability(scalar.capability);
}

} // namespace weave::passes
