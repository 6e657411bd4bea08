#pragma once

#include "ir/module.h"

#include <bitset>

namespace weave::ir {

/// What one scan finds in a module. It tells a recipe which passes have nothing to do.
class Features {
public:
  explicit Features(const Module& module);

  /// Whether an instruction among the globals or in a function has this opcode.
  bool has(Op op) const { return word(op) < kCoreOpcodes ? coreOps_[word(op)] : ops_[word(op) % ops_.size()]; }
  /// Whether the module has any opcode from `first` to `last`.
  bool hasBetween(Op first, Op last) const;
  /// Whether a pointer type has this storage class.
  bool has(spv::StorageClass storage) const { return storages_[word(storage) % storages_.size()]; }
  /// Whether an id or a member has this decoration.
  bool has(spv::Decoration decoration) const { return decorations_[word(decoration) % decorations_.size()]; }
  /// Whether an instruction in a function is of this extended set.
  bool has(ExtSet set) const { return sets_[word(set)]; }
  bool hasGlsl(uint32_t instruction) const { return glsl_[instruction % glsl_.size()]; }
  /// Whether a type of this width, which is a power of two, is declared.
  bool hasInt(uint32_t width) const { return (intWidths_ & width) != 0; }
  bool hasFloat(uint32_t width) const { return (floatWidths_ & width) != 0; }
  bool hasFloatOtherThan(uint32_t width) const { return (floatWidths_ & ~width) != 0; }

private:
  void mark(Op op);

  /// One byte for each opcode and not one bit, because setting a bit has to wait for the one before.
  std::array<bool, kCoreOpcodes> coreOps_{};
  // Each has room for every enumerant that has a number today.
  std::bitset<8192> ops_;
  std::bitset<8192> storages_;
  std::bitset<8192> decorations_;
  std::bitset<128> glsl_;
  std::bitset<8> sets_;
  uint32_t intWidths_ = 0;
  uint32_t floatWidths_ = 0;
};

} // namespace weave::ir
