#include "target/layout.h"

#include "ir/decorations.h"
#include "ir/types.h"

#include <llvm/Support/MathExtras.h>

#include <algorithm>

namespace weave::target {

using namespace ir;

namespace {

uint32_t saturate(uint64_t size) { return std::min<uint64_t>(size, UINT32_MAX); }

Layout repeat(Layout element, uint64_t count) {
  return {saturate(saturate(llvm::alignTo(uint64_t{element.size}, element.align)) * count), element.align};
}

} // namespace

Layouts::Layouts(const Module& module) : module_(module) {
  for (const Inst& inst : module.globals)
    if (inst.is(Op::OpVariable) && isBufferStorage(inst.as<spv::StorageClass>(0)))
      markHeld(blockType(module, inst.id));
}

void Layouts::markHeld(Id type) {
  const Inst& inst = module_.def(type);
  if (!(inst.is(Op::OpTypeStruct) || isArray(module_, type)) || !held_.try_emplace(type, 0).second)
    return;
  if (inst.is(Op::OpTypeStruct)) {
    for (const Id member : inst.operands())
      markHeld(member);
    return;
  }
  markHeld(inst[0]);
  if (module_.def(inst[0]).is(Op::OpTypeStruct) && held_[inst[0]] == 0)
    held_[inst[0]] = decorationValue(module_, type, spv::Decoration::ArrayStride).value_or(0);
}

Layout Layouts::of(Id type) const {
  if (module_.def(type).op <= Op::OpTypeMatrix)
    return compute(type);
  if (const auto known = layouts_.find(type); known != layouts_.end())
    return known->second;
  const Layout layout = compute(type);
  layouts_[type] = layout;
  return layout;
}

Layout Layouts::compute(Id type) const {
  const Inst& inst = module_.def(type);
  switch (inst.op) {
  case Op::OpTypeInt:
  case Op::OpTypeFloat: return vectorLayout(std::max(inst[0] / 8, 1U), 1);
  case Op::OpTypeVector: return vectorLayout(of(inst[0]).size, std::clamp(inst[1], 1U, 4U));
  case Op::OpTypeMatrix:
  case Op::OpTypeArray:
  case Op::OpTypeRuntimeArray: return repeat(of(inst[0]), elementCount(module_, type).value_or(1));
  case Op::OpTypeStruct: {
    StructAttributes unused;
    return layOutStruct(type, unused);
  }
  default: return {4, 4};
  }
}

Layout Layouts::layOutStruct(Id type, StructAttributes& attributes) const {
  const auto list = members(module_, type);
  const auto held = held_.find(type);
  attributes.assign(list.size(), {});
  uint64_t start = 0;
  uint64_t end = 0;
  uint32_t align = 1;
  for (size_t index = 0; index < list.size(); ++index) {
    const Layout member = of(list[index].type);
    uint64_t offset = llvm::alignTo(end, member.align);
    if (held != held_.end() && index > 0 && list[index].offset.value_or(0) > offset) {
      offset = *list[index].offset;
      attributes[index - 1].size = offset - start;
    }
    start = offset;
    end = offset + member.size;
    align = std::max(align, member.align);
  }
  uint64_t size = llvm::alignTo(end, align);
  if (held != held_.end() && !list.empty() && held->second > size && held->second % align == 0) {
    size = held->second;
    attributes.back().size = size - start;
  }
  return {saturate(size), align};
}

StructAttributes Layouts::attributes(Id structType) const {
  StructAttributes attributes(module_.def(structType).size());
  // NOLINTNEXTLINE(readability-container-contains): LLVM 14's maps have no `contains`.
  if (held_.count(structType) != 0)
    layOutStruct(structType, attributes);
  return attributes;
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
