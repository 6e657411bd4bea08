/// Converting between a texel's bits in memory and its value, as a texture unit does.
#pragma once

#include "passes/support/expression.h"
#include "target/texel_formats.h"

namespace weave::passes {

class TexelPacking {
public:
  explicit TexelPacking(const target::TexelFormat& format);

  /// The size of a texel: 8, 16, 32, 64 or 128.
  uint32_t bits() const;

  /// `stored` is a u32 that holds the texel in its low bits, or a vector of u32s. The result has the scalar or vector
  /// `type`. Channels that the format lacks are 0, and 1 for alpha.
  Expr unpack(Expr stored, ir::Id type) const;
  /// The reverse.
  Expr pack(Expr texel) const;

private:
  enum class Encoding : uint8_t { Unorm, Snorm, Uint, Sint, Float };

  Expr decode(Expr word, uint32_t shift, uint32_t width) const;
  Expr encode(Expr value, uint32_t width) const;

  Encoding encoding_ = Encoding::Float;
  /// How many bits each channel has, from the lowest bits up.
  llvm::SmallVector<uint32_t, 4> widths_;
};

} // namespace weave::passes
