#pragma once

#include "host/data_type.h"
#include "host/stage_plan.h"

namespace weave::host {

/// What each buffer holds, taken down before a pass gives it a type that WGSL has.
struct DeclaredTypes {
  /// Collects the types that any entry point of `module` uses.
  static DeclaredTypes collect(const ir::Module& module);

  /// The buffer that `entry` has at `slot`, or its push constants if there is no slot.
  std::optional<TypeIndex> find(const EntryKey& entry, std::optional<target::BindingSlot> slot) const;

  std::vector<DataType> types;
  /// The empty key has the first buffer of the module at each slot.
  std::map<EntryKey, std::map<std::optional<target::BindingSlot>, TypeIndex>> buffers;

  bool operator==(const DeclaredTypes&) const = default;
};

/// Copies the types that are asked for from one list to another, each after those that it holds.
class TypeSelection {
public:
  TypeSelection(const std::vector<DataType>& all, std::vector<DataType>& selected)
      : all_(all), selected_(selected), copies_(all.size()) {}

  /// From an index into `all` to one into `selected`.
  std::optional<TypeIndex> add(std::optional<TypeIndex> index);
  /// From a type in `selected` to the same with a runtime array in place of an array that it ends in.
  TypeIndex withOpenEnd(TypeIndex index);
  TypeIndex addDrawParameters();

private:
  TypeIndex intern(DataType type);

  const std::vector<DataType>& all_;
  std::vector<DataType>& selected_;
  std::vector<std::optional<TypeIndex>> copies_;
  std::map<DataType, TypeIndex> indices_;
};

/// The scalar in a scalar, a vector or a matrix.
Scalar scalarIn(const ir::Module& module, ir::Id type);

} // namespace weave::host
