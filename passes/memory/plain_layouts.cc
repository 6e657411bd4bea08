#include "passes/memory/plain_layouts.h"

#include "ir/decorations.h"
#include "ir/types.h"
#include "passes/memory/buffer_plan.h"
#include "target/layout.h"
#include "target/resources.h"

#include <llvm/Support/MathExtras.h>

namespace weave::passes {
namespace {

using namespace ir;
using namespace target;

constexpr uint32_t kUniformAlign = 16;
constexpr uint64_t kMaxBytes = 1 << 24;

/// Gives the layout of a type that is plain. A size of 0 means that it is not.
class PlainLayout {
public:
  PlainLayout(const Module& module, bool isUniform) : module_(module), isUniform_(isUniform) {}

  Layout ofStruct(Id type, bool mayBeOpen) {
    const auto list = members(module_, type);
    uint64_t end = 0;
    uint32_t align = 1;
    for (const Member& member : list) {
      const Layout layout = of(member.type, member, mayBeOpen && &member == &list.back());
      const Op op = module_.def(member.type).op;
      const uint32_t extra = isUniform_ && (op == Op::OpTypeStruct || op == Op::OpTypeArray) ? kUniformAlign : 1;
      const uint32_t offset = member.offset.value_or(1);
      if (!layout.size || offset < end || (end == 0 && offset != 0) || offset % std::max(layout.align, extra) != 0)
        return {};
      end = offset + llvm::alignTo(layout.size, extra);
      align = std::max(align, layout.align);
    }
    return sized(llvm::alignTo(end, align), align);
  }

private:
  static Layout sized(uint64_t size, uint32_t align) {
    return size <= kMaxBytes ? Layout{static_cast<uint32_t>(size), align} : Layout{};
  }

  Layout of(Id type, const Member& member, bool mayBeOpen) {
    const Inst& inst = module_.def(type);
    // Structs can share their parts, and so take exponential time to walk.
    if (++visited_ > 256)
      return {};
    if (inst.is(Op::OpTypeStruct))
      return ofStruct(type, false);
    if (isArray(module_, type))
      return ofArray(inst, member, mayBeOpen);
    if ((!isInt(module_, type) && !isFloat(module_, type)) || bitWidth(module_, type) != 32)
      return {};
    if (!inst.is(Op::OpTypeMatrix))
      return vectorLayout(4, componentCount(module_, type));
    const uint32_t stride = vectorLayout(4, componentCount(module_, inst[0])).align;
    return !member.rowMajor && member.matrixStride == stride ? Layout{inst[1] * stride, stride} : Layout{};
  }

  Layout ofArray(const Inst& array, const Member& member, bool mayBeOpen) {
    const bool isOpen = array.is(Op::OpTypeRuntimeArray);
    const uint32_t count = elementCount(module_, array.id).value_or(0);
    // One of length 1 may stand for a runtime array.
    if (isOpen ? !mayBeOpen : count < 2)
      return {};
    const Layout element = of(array[0], member, false);
    const uint64_t stride = llvm::alignTo(element.size, element.align);
    if (decorationValue(module_, array.id, spv::Decoration::ArrayStride) != stride ||
        (isUniform_ && stride % kUniformAlign != 0))
      return {};
    return sized(stride * (isOpen ? 1 : count), element.align);
  }

  const Module& module_;
  bool isUniform_;
  uint32_t visited_ = 0;
};

} // namespace

bool hasOnlyPlainLayouts(const Module& module, const Features& features) {
  if (hasAtomics(features) || features.has(spv::Decoration::BufferBlock))
    return false;
  llvm::SmallVector<BindingSlot, 8> slots;
  for (Inst& inst : module.globals) {
    if (!inst.is(Op::OpVariable))
      continue;
    const auto storage = inst.as<spv::StorageClass>(0);
    const Id type = pointee(module, inst.type);
    if (storage == spv::StorageClass::PushConstant ||
        (storage == spv::StorageClass::Workgroup && hasDecoration(module, type, spv::Decoration::Block)))
      return false;
    if (!isBufferStorage(storage))
      continue;
    const bool isUniform = storage == spv::StorageClass::Uniform;
    const std::optional<BindingSlot> slot = resourceOf(module, inst).slot;
    if (!slot || !module.def(type).is(Op::OpTypeStruct) ||
        !PlainLayout(module, isUniform).ofStruct(type, !isUniform).size)
      return false;
    slots.push_back(*slot);
  }
  llvm::sort(slots);
  return std::ranges::adjacent_find(slots) == slots.end();
}

} // namespace weave::passes
