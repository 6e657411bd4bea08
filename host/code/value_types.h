/// The types of the values that generated code reads and writes.
#pragma once

#include "host/data_type.h"

#include <map>
#include <span>

namespace weave::host {

/// A list of types in a form that is simpler than the declared one:
///
/// - A vector has an `element` and a `stride`, as an array has. A matrix is a vector of its columns.
/// - A struct has no member without bytes, and one that only wraps a nameless member is that member.
/// - The `size` of a type that ends in a runtime array is the offset of that array.
class ValueTypes {
public:
  const DataType& operator[](TypeIndex index) const { return types_[index]; }
  size_t size() const { return types_.size(); }

  /// The stride of the runtime array that the type ends in, or 0.
  uint32_t tailStride(TypeIndex index) const { return tailStrides_[index]; }

  /// Adds the simple form of each of `declared`, and returns where they are.
  std::vector<TypeIndex> import(std::span<const DataType> declared);

  /// `count` scalars without gaps.
  TypeIndex scalarOrVector(Scalar scalar, uint32_t count = 1);
  TypeIndex runtimeArray(TypeIndex element, uint32_t stride);
  TypeIndex structOf(std::string name, std::vector<DataMember> members);

  /// One type for two declarations of a buffer: the larger, with those members of the other that it has room for.
  TypeIndex merge(TypeIndex first, TypeIndex second);

private:
  TypeIndex intern(DataType type);
  TypeIndex repeat(DataType::Kind kind, TypeIndex element, uint32_t count, uint32_t stride);
  TypeIndex simplify(const DataType& type, std::span<const TypeIndex> earlier);
  /// Where a member ends. One with a runtime array does not.
  uint64_t endOf(const DataMember& member) const;
  void addMember(std::vector<DataMember>& members, const DataMember& added);

  std::vector<DataType> types_;
  std::vector<uint32_t> tailStrides_;
  std::map<DataType, TypeIndex> indices_;
  std::map<std::pair<TypeIndex, TypeIndex>, TypeIndex> merged_;
};

} // namespace weave::host
