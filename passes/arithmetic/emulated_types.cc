#include "passes/arithmetic/emulated_types.h"

#include "ir/decorations.h"
#include "ir/operands.h"
#include "ir/types.h"
#include "passes/arithmetic/expand_arithmetic.h"
#include "passes/arithmetic/lower_subgroups.h"

namespace weave::passes {

using namespace ir;
using namespace target;

namespace {

/// Stage inputs and outputs pass numbers, not bytes.
bool showsBytes(spv::StorageClass storage) {
  using enum spv::StorageClass;
  return storage != Function && storage != Private && storage != Workgroup && storage != Input && storage != Output;
}

} // namespace

EmulatedTypes::EmulatedTypes(const Module& module, uint32_t widths) : module_(module), isEmulated_(module.bound()) {
  for (const Inst& inst : module.globals)
    if ((inst.is(Op::OpTypeInt) && (inst[0] & widths) != 0) || (inst.is(Op::OpTypeVector) && has(inst[0])))
      isEmulated_[inst.id] = true;
}

bool EmulatedTypes::touches(const Inst& inst) const {
  bool found = has(inst.type);
  forEachId(module_, inst, [&](Id id) { found |= has(module_.typeOf(id)); });
  return found;
}

llvm::Error EmulatedTypes::check() const {
  llvm::Error failure = checkGlobals();
  module_.forEachBodyInst([&](const Inst& inst) {
    const bool suspect = isAtomic(inst.op) || needsExpansion(module_, inst, Target::web()) ||
                         needsSubgroupLowering(module_, inst, Target::web());
    if (suspect && touches(inst))
      failure = llvm::joinErrors(std::move(failure), checkOperation(inst));
  });
  return failure;
}

llvm::Error EmulatedTypes::checkGlobals() const {
  // For each type, an emulated type in it.
  std::vector<Id> held(module_.bound());
  for (const Inst& inst : module_.globals) {
    if (has(inst.id))
      held[inst.id] = inst.id;
    else if (isTypeDeclaration(inst.op))
      forEachId(module_, inst, [&](Id part) { held[inst.id] = std::max(held[inst.id], held[module_.def(part).id]); });

    const bool isResource = inst.is(Op::OpVariable) && showsBytes(inst.as<spv::StorageClass>(0));
    const bool isDeviceAddress =
        inst.is(Op::OpTypePointer) && inst.as<spv::StorageClass>(0) == spv::StorageClass::PhysicalStorageBuffer;
    if (const Id type = held[isResource ? inst.type : inst.id]; type && (isResource || isDeviceAddress))
      return error(inst, "cannot emulate " + describeType(module_, type) + " in " + describe(module_, inst.id) +
                             ", whose bytes the application sees")
          .help("make its memory a buffer of 32-bit words first, as WGSL output does");
    if (isSpecConstant(inst.op) && !inst.is(Op::OpSpecConstantComposite) && touches(inst))
      return error(inst, "cannot emulate the integers of the specialization constant " + describe(module_, inst.id))
          .help("compute it with 32-bit integers");
  }
  return llvm::Error::success();
}

llvm::Error EmulatedTypes::checkOperation(const Inst& inst) const {
  if (isAtomic(inst.op)) {
    const Id type = pointee(module_, module_.typeOf(inst[0]));
    return error(inst, "WGSL has no atomic operations on " + describeType(module_, type))
        .help(bitWidth(module_, type) == 64
                  ? "use 32-bit atomics, or pass --wgsl-target=wgpu if this only runs natively"
                  : "use 32-bit atomics");
  }
  const bool expands = needsExpansion(module_, inst, Target::web());
  return error(inst, "cannot emulate the integers of this " + std::string(opName(inst.op)))
      .help(llvm::Twine("run --pass=") + (expands ? "expand-arithmetic" : "lower-subgroups") + " first");
}

} // namespace weave::passes
