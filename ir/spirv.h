/// The vocabulary that every other header uses.
#pragma once

#include <llvm/ADT/ArrayRef.h>
#include <spirv/unified1/spirv.hpp11>

#include <cstdint>

namespace weave::ir {

using spv::Op;

/// A SPIR-V id. 0 means none.
using Id = uint32_t;

/// A view of operand words. It can be written in place: `{a, b}`.
using Words = llvm::ArrayRef<uint32_t>;

/// A handle to an interned `Location`.
enum class Loc : uint32_t { None };

/// An enumerant as an operand word.
template <class Enum>
constexpr uint32_t word(Enum value) {
  return static_cast<uint32_t>(value);
}

/// A SPIR-V version as the header holds it.
constexpr uint32_t version(uint32_t major, uint32_t minor) { return major << 16 | minor << 8; }

} // namespace weave::ir
