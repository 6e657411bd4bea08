/// The inputs and outputs of an entry point, taken apart into the scalars and vectors that WGSL passes between stages.
#pragma once

#include "ir/analysis/entry_points.h"
#include "ir/analysis/variable_uses.h"
#include "target/built_ins.h"

namespace weave::target {

/// A built-in, or a scalar or vector with a location: all of a stage variable, or a part of it.
struct StageValue {
  ir::Inst* variable = nullptr;
  /// The members, elements and columns that lead to it from the variable.
  llvm::SmallVector<uint32_t, 2> path;
  ir::Id type = 0;
  uint32_t component = 0;
};

/// What WGSL says of a parameter or a result of an entry point.
struct SlotAttributes {
  enum class Interpolation : uint8_t { Perspective, Linear, Flat };
  enum class Sampling : uint8_t { Center, Centroid, Sample };

  /// Null if it has a location.
  const BuiltInValue* builtIn = nullptr;
  uint32_t location = 0;
  std::optional<uint32_t> blendSource;
  Interpolation interpolation = Interpolation::Perspective;
  Sampling sampling = Sampling::Center;
  bool invariant = false;
  /// A fragment input with a value for each vertex of the triangle. The path of each starts with that vertex.
  bool perVertex = false;
  /// With a location: how many components it has, and whether they are signed integers. Its values may differ in both.
  uint32_t width = 0;
  bool isSigned = false;
};

struct StageSlot : SlotAttributes {
  explicit StageSlot(const SlotAttributes& attributes) : SlotAttributes(attributes) {}

  /// More than one if they share the location by Component, or if several variables are one built-in.
  llvm::SmallVector<StageValue, 1> values;
};

using StageSlots = llvm::SmallVector<StageSlot, 8>;

/// Built-ins and fragment inputs that the entry point never uses are left out, except Position. A color output has four
/// components, since WebGPU wants as many as its target has.
struct StageInterface {
  /// `used` is `VariableUses::below` of the entry point's function.
  StageInterface(const ir::Module& module, ir::EntryPoint entry, llvm::ArrayRef<ir::VariableUse> used);

  StageBit stage;
  /// Each list has the slots with a location, in that order, and then the built-ins.
  StageSlots inputs;
  StageSlots outputs;
  /// What no WGSL can express. It is missing from the lists above.
  std::vector<ir::Diagnostic> problems;
};

/// The BuiltIn decoration of a variable.
std::optional<spv::BuiltIn> builtInOf(const ir::Module& module, ir::Id variable);

} // namespace weave::target
