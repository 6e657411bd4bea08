#include "host/code/value_types.h"

#include <algorithm>

namespace weave::host {

using Kind = DataType::Kind;

TypeIndex ValueTypes::intern(DataType type) {
  const auto [entry, isNew] = indices_.try_emplace(std::move(type), static_cast<TypeIndex>(types_.size()));
  if (!isNew)
    return entry->second;
  const DataType& added = types_.emplace_back(entry->first);
  uint32_t stride = added.kind == Kind::Array && added.count == 0 ? added.stride : 0;
  for (const DataMember& member : added.members)
    stride = std::max(stride, tailStrides_[member.type]);
  tailStrides_.push_back(stride);
  return entry->second;
}

TypeIndex ValueTypes::repeat(Kind kind, TypeIndex element, uint32_t count, uint32_t stride) {
  const uint32_t size = count == 0 ? 0 : (count - 1) * stride + types_[element].size;
  return intern({.kind = kind, .size = size, .count = count, .stride = stride, .element = element});
}

TypeIndex ValueTypes::scalarOrVector(Scalar scalar, uint32_t count) {
  const TypeIndex component = intern({.size = sizeOf(scalar), .scalar = scalar});
  return count == 1 ? component : repeat(Kind::Vector, component, count, sizeOf(scalar));
}

TypeIndex ValueTypes::runtimeArray(TypeIndex element, uint32_t stride) {
  return repeat(Kind::Array, element, 0, std::max(stride, 1U));
}

TypeIndex ValueTypes::structOf(std::string name, std::vector<DataMember> members) {
  std::erase_if(members, [&](const DataMember& member) { return endOf(member) == member.offset; });
  uint32_t size = 0;
  for (const DataMember& member : members)
    size = std::max(size, member.offset + types_[member.type].size);
  return intern({.kind = Kind::Struct, .size = size, .name = std::move(name), .members = std::move(members)});
}

TypeIndex ValueTypes::simplify(const DataType& type, std::span<const TypeIndex> earlier) {
  switch (type.kind) {
  case Kind::Scalar: return scalarOrVector(type.scalar);
  case Kind::Vector: return scalarOrVector(type.scalar, type.count);
  case Kind::Matrix: {
    const uint32_t step = sizeOf(type.scalar);
    const TypeIndex scalar = scalarOrVector(type.scalar);
    const TypeIndex column = repeat(Kind::Vector, scalar, type.rows, type.rowMajor ? type.stride : step);
    return repeat(Kind::Vector, column, type.count, type.rowMajor ? step : type.stride);
  }
  case Kind::Array:
    return type.count == 0 ? runtimeArray(earlier[type.element], type.stride)
                           : repeat(Kind::Array, earlier[type.element], type.count, type.stride);
  case Kind::Struct: break;
  }
  std::vector<DataMember> members = type.members;
  for (DataMember& member : members)
    member.type = earlier[member.type];
  const bool isWrapper = members.size() == 1 && members[0].name.empty() && members[0].offset == 0;
  return isWrapper ? members[0].type : structOf(type.name, std::move(members));
}

std::vector<TypeIndex> ValueTypes::import(std::span<const DataType> declared) {
  std::vector<TypeIndex> indices;
  indices.reserve(declared.size());
  for (const DataType& type : declared)
    indices.push_back(simplify(type, indices));
  return indices;
}

uint64_t ValueTypes::endOf(const DataMember& member) const {
  return tailStrides_[member.type] ? UINT64_MAX : uint64_t{member.offset} + types_[member.type].size;
}

void ValueTypes::addMember(std::vector<DataMember>& members, const DataMember& added) {
  const auto overlaps = [&](const DataMember& own) { return own.offset < endOf(added) && added.offset < endOf(own); };
  const auto own = std::ranges::find_if(members, overlaps);
  if (own == members.end())
    members.push_back(added);
  else if (own->offset == added.offset && std::ranges::count_if(members, overlaps) == 1)
    own->type = merge(own->type, added.type);
}

TypeIndex ValueTypes::merge(TypeIndex first, TypeIndex second) {
  if (endOf({.type = first}) < endOf({.type = second}))
    std::swap(first, second);
  if (first == second || types_[first].kind != Kind::Struct || types_[second].kind != Kind::Struct)
    return first;
  if (const auto known = merged_.find({first, second}); known != merged_.end())
    return known->second;
  // Copies, since merging members adds types.
  DataType result = types_[first];
  const std::vector<DataMember> others = types_[second].members;
  for (const DataMember& member : others)
    addMember(result.members, member);
  if (result.members.size() > types_[first].members.size())
    std::ranges::stable_sort(result.members, {}, &DataMember::offset);
  const TypeIndex index = structOf(std::move(result.name), std::move(result.members));
  merged_[{first, second}] = index;
  return index;
}

} // namespace weave::host
