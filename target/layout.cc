#include "target/layout.h"

#include "ir/decorations.h"
#include "ir/types.h"

#include <algorithm>
#include <utility>

namespace weave::target {

using namespace ir;

namespace {

uint32_t saturate(uint64_t size) { return std::min<uint64_t>(size, UINT32_MAX); }

} // namespace

Layout arrayLayout(Layout element, uint64_t count) {
  return {saturate(saturate(element.stride()) * count), element.align};
}

Layout structLayout(uint64_t end, uint32_t align) { return {saturate(llvm::alignTo(end, align)), align}; }

Layouts::Layouts(const Module& module) : module_(module) {
  for (Inst& inst : module.globals) {
    if (inst.is(Op::OpVariable) && isBufferStorage(inst.as<spv::StorageClass>(0))) {
      buffers_.push_back(&inst);
      markInBuffer(blockType(module, inst.id));
    }
  }
}

void Layouts::markInBuffer(Id type) {
  const Inst& inst = module_.def(type);
  if (!(inst.is(Op::OpTypeStruct) || isArray(module_, type)) || std::exchange(composites_[type].isInBuffer, true))
    return;
  if (inst.is(Op::OpTypeStruct)) {
    for (const Id member : inst.operands())
      markInBuffer(member);
    return;
  }
  markInBuffer(inst[0]);
  if (module_.def(inst[0]).is(Op::OpTypeStruct) && composites_[inst[0]].stride == 0)
    composites_[inst[0]].stride = decorationValue(module_, type, spv::Decoration::ArrayStride).value_or(0);
}

Layout Layouts::of(Id type) const {
  if (module_.def(type).op <= Op::OpTypeMatrix)
    return compute(type);
  if (const std::optional<Layout> known = composites_.lookup(type).layout)
    return *known;
  const Layout layout = compute(type);
  composites_[type].layout = layout;
  return layout;
}

template <class Place>
Layout Layouts::layOutStruct(Id type, llvm::ArrayRef<Member> members, Place&& place) const {
  const Composite known = composites_.lookup(type);
  uint64_t end = 0;
  uint32_t align = 1;
  for (size_t index = 0; index < members.size(); ++index) {
    const Layout member = of(members[index].type);
    const uint64_t padded = known.isInBuffer && index > 0 ? members[index].offset.value_or(0) : 0;
    const uint64_t offset = llvm::alignTo(std::max(end, padded), member.align);
    place(index, member, offset);
    end = offset + member.size;
    align = std::max(align, member.align);
  }
  return structLayout(!members.empty() && known.stride % align == 0 ? std::max<uint64_t>(end, known.stride) : end,
                      align);
}

Layout Layouts::compute(Id type) const {
  const Inst& inst = module_.def(type);
  switch (inst.op) {
  case Op::OpTypeInt:
  case Op::OpTypeFloat: return vectorLayout(std::max(inst[0] / 8, 1U), 1);
  case Op::OpTypeVector: return vectorLayout(of(inst[0]).size, std::clamp(inst[1], 1U, 4U));
  case Op::OpTypeMatrix:
  case Op::OpTypeArray:
  case Op::OpTypeRuntimeArray: return arrayLayout(of(inst[0]), elementCount(module_, type).value_or(1));
  case Op::OpTypeStruct: return layOutStruct(type, members(module_, type), [](size_t, Layout, uint64_t) {});
  default: return {4, 4};
  }
}

MemberSizes Layouts::memberSizes(Id structType) const {
  MemberSizes sizes(module_.def(structType).size());
  if (!composites_.lookup(structType).isInBuffer || sizes.empty())
    return sizes;
  uint64_t start = 0;
  uint64_t end = 0;
  const Layout whole =
      layOutStruct(structType, members(module_, structType), [&](size_t index, Layout member, uint64_t offset) {
        if (offset > llvm::alignTo(end, member.align))
          sizes[index - 1] = offset - start;
        start = offset;
        end = offset + member.size;
      });
  if (whole.size > structLayout(end, whole.align).size)
    sizes.back() = whole.size - start;
  return sizes;
}

Id Layouts::findMismatch(const Inst& buffer) const {
  return findMismatch(blockType(module_, buffer.id), {}, buffer.as<spv::StorageClass>(0) == spv::StorageClass::Uniform);
}

Id Layouts::findMismatch(Id type, const Member& member, bool isUniform) const {
  const Inst& inst = module_.def(type);
  if (inst.is(Op::OpTypeStruct))
    return findMismatchInStruct(type, isUniform);
  if (inst.is(Op::OpTypeMatrix))
    return member.rowMajor || member.matrixStride != of(inst[0]).stride() ? type : 0;
  if (!isArray(module_, type))
    return 0;
  if (const Id inner = findMismatch(inst[0], member, isUniform))
    return inner;
  const uint64_t stride = of(inst[0]).stride();
  const bool matches = decorationValue(module_, type, spv::Decoration::ArrayStride) == stride;
  return matches && (!isUniform || stride % kUniformAlign == 0) ? 0 : type;
}

Id Layouts::findMismatchInStruct(Id type, bool isUniform) const {
  if (composites_.lookup(type).matches[isUniform])
    return 0;
  const auto list = members(module_, type);
  for (const Member& member : list)
    if (const Id inner = findMismatch(member.type, member, isUniform))
      return inner;
  bool matches = true;
  uint64_t free = 0;
  const Layout layout = layOutStruct(type, list, [&](size_t index, Layout member, uint64_t offset) {
    const Id part = list[index].type;
    const bool isStruct = module_.def(part).is(Op::OpTypeStruct);
    matches &= list[index].offset == offset && offset >= free &&
               (!isUniform || !(isStruct || isArray(module_, part)) || offset % kUniformAlign == 0);
    free = offset + roomTaken(member, isUniform && isStruct);
  });
  Composite& known = composites_[type];
  known.layout = layout;
  known.matches[isUniform] = matches;
  return matches ? 0 : type;
}

uint32_t Layouts::minBindingSize(Id variable) const { return of(blockType(module_, variable)).size; }

Id blockType(const Module& module, Id variable) {
  const Id whole = pointee(module, module.typeOf(variable));
  Id type = whole;
  while (isArray(module, type))
    type = elementType(module, type);
  const bool isBlock = type == whole || hasDecoration(module, type, spv::Decoration::Block) ||
                       hasDecoration(module, type, spv::Decoration::BufferBlock);
  return isBlock ? type : whole;
}

} // namespace weave::target
