#include "passes/memory/plain_layouts.h"

#include "ir/decorations.h"
#include "ir/types.h"
#include "passes/memory/buffer_plan.h"
#include "target/layout.h"
#include "target/resources.h"

#include <llvm/ADT/STLExtras.h>

namespace weave::passes {
namespace {

using namespace ir;
using namespace target;

/// Tells the types that a buffer can keep if their offsets fit: those that hold nothing to emulate, open or pad.
class PlainTypes {
public:
  PlainTypes(const Module& module, const Layouts& layouts) : module_(module), layouts_(layouts) {}

  bool isPlain(Id type, bool mayBeOpen) {
    const Inst& inst = module_.def(type);
    // Structs can share their parts, and so take exponential time to walk.
    if (++visited_ > kMaxParts)
      return false;
    if (inst.is(Op::OpTypeStruct))
      return inst.size() > 0 && llvm::all_of(inst.operands(), [&](const Id& member) {
               return isPlain(member, mayBeOpen && &member == &inst.operands().back() && isArray(module_, member));
             });
    if (!isArray(module_, type))
      return (isInt(module_, type) || isFloat(module_, type)) && bitWidth(module_, type) == 32;
    // An array of length 1 may stand for a runtime array.
    if (inst.is(Op::OpTypeRuntimeArray) ? !mayBeOpen : elementCount(module_, type).value_or(0) < 2)
      return false;
    return isPlain(inst[0], false) &&
           !(module_.def(inst[0]).is(Op::OpTypeStruct) && layouts_.memberSizes(inst[0]).back());
  }

private:
  static constexpr uint32_t kMaxParts = 256;

  const Module& module_;
  const Layouts& layouts_;
  uint32_t visited_ = 0;
};

} // namespace

bool hasOnlyPlainLayouts(const Module& module, const Features& features) {
  constexpr uint32_t kMaxBytes = 1 << 24;
  if (hasAtomics(features) || features.has(spv::Decoration::BufferBlock))
    return false;
  const auto isWorkgroupBlock = [&](const Inst& inst) {
    return inst.is(Op::OpVariable) && inst.as<spv::StorageClass>(0) == spv::StorageClass::Workgroup &&
           hasDecoration(module, pointee(module, inst.type), spv::Decoration::Block);
  };
  if (features.has(spv::StorageClass::Workgroup) && llvm::any_of(module.globals, isWorkgroupBlock))
    return false;
  const Layouts layouts(module);
  llvm::SmallVector<BindingSlot, 8> slots;
  for (Inst* buffer : layouts.buffers()) {
    const Resource resource = resourceOf(module, *buffer);
    const Id type = pointee(module, buffer->type);
    if (resource.kind == ResourceKind::PushConstants || !resource.slot || !module.def(type).is(Op::OpTypeStruct) ||
        !PlainTypes(module, layouts).isPlain(type, resource.kind == ResourceKind::StorageBuffer) ||
        layouts.findMismatch(*buffer) || layouts.of(type).size > kMaxBytes)
      return false;
    slots.push_back(*resource.slot);
  }
  llvm::sort(slots);
  return std::ranges::adjacent_find(slots) == slots.end();
}

} // namespace weave::passes
