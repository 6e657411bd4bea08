#include "passes/pointers/places.h"

#include "ir/builder.h"
#include "ir/constants.h"
#include "ir/decorations.h"
#include "ir/types.h"

namespace weave::passes {

using namespace ir;

Place Places::intern(const Node& node, uint32_t key) {
  const auto [entry, added] = index_.try_emplace({word(node.parent), key}, static_cast<Place>(nodes_.size()));
  if (added)
    nodes_.push_back(node);
  return entry->second;
}

Place Places::root(Id value) { return intern({.root = value, .type = pointee(module_, module_.typeOf(value))}, value); }

std::optional<Place> Places::step(Place place, uint32_t step) {
  if (place == Place::Null)
    return place;
  const Node parent = node(place);
  const Id type = elementType(module_, parent.type, step);
  if (!type)
    return std::nullopt;
  return intern({parent.root, place, step, type, parent.indexCount + (step == kElement ? 1 : 0)}, step);
}

std::optional<Place> Places::chain(Place place, Words indices) {
  std::optional<Place> at = place;
  for (size_t index = 0; at && index < indices.size(); ++index) {
    const bool isMember = module_.def(node(*at).type).is(Op::OpTypeStruct);
    at = step(*at, isMember ? constantValue(module_, indices[index]).value_or(kElement) : kElement);
  }
  return at;
}

Places::Steps Places::stepsOf(Place place) const {
  Steps steps;
  for (; node(place).parent != Place::Null; place = node(place).parent)
    steps.push_back(node(place).step);
  std::reverse(steps.begin(), steps.end());
  return steps;
}

bool Places::isReadOnly(Place place) const {
  const Id root = rootOf(place);
  bool isBufferBlock = false;
  for (; node(place).parent != Place::Null; place = node(place).parent) {
    const Id outer = node(node(place).parent).type;
    if (findMemberDecoration(module_, outer, node(place).step, spv::Decoration::NonWritable))
      return true;
    isBufferBlock |= hasDecoration(module_, outer, spv::Decoration::BufferBlock);
  }
  isBufferBlock |= hasDecoration(module_, node(place).type, spv::Decoration::BufferBlock);
  return hasDecoration(module_, root, spv::Decoration::NonWritable) ||
         (storageClass(module_, module_.typeOf(root)) == spv::StorageClass::Uniform && !isBufferBlock);
}

Id Places::pointTo(Builder& b, Place place, Words indices) const {
  Steps operands = stepsOf(place);
  for (uint32_t& operand : llvm::reverse(operands)) {
    if (operand != kElement || indices.empty()) {
      operand = b.u32(operand == kElement ? 0 : operand);
    } else {
      operand = indices.back();
      indices = indices.drop_back();
    }
  }
  return b.accessChain(rootOf(place), operands);
}

} // namespace weave::passes
