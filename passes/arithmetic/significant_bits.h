#pragma once

#include "ir/analysis/uses.h"

namespace weave::passes {

/// A snapshot of how many low bits of each 64-bit scalar can be set. It follows values through phis, but not through
/// memory or calls.
class SignificantBits {
public:
  SignificantBits(const ir::Module& module, const ir::Uses& uses);

  /// Whether `value` is a 64-bit scalar whose high word is zero.
  bool fitsWord(ir::Id value) const { return of(value) <= 32; }

private:
  uint32_t of(ir::Id value) const { return value < bits_.size() ? bits_[value] : 64; }
  uint32_t compute(const ir::Inst& inst) const;

  const ir::Module& module_;
  std::vector<uint8_t> bits_;
};

} // namespace weave::passes
