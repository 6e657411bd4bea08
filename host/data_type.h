/// The bytes of a buffer as the SPIR-V declares them, whatever the WGSL uses to reach them.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

namespace weave::host {

/// A bool takes one byte, as in Rust. A physical pointer is `U64`.
enum class Scalar : uint8_t { Bool, U8, I8, U16, I16, U32, I32, U64, I64, F16, F32, F64 };

/// As Rust spells it: "u8".
std::string_view nameOf(Scalar scalar);
/// In bytes.
uint32_t sizeOf(Scalar scalar);

/// An index into a list of `DataType`, in which each type comes after those that it holds, and no two are equal.
using TypeIndex = uint32_t;

struct DataMember {
  /// Any text, and empty if the module has none. Two members may have one name.
  std::string name;
  uint32_t offset = 0;
  TypeIndex type = 0;

  auto operator<=>(const DataMember&) const = default;
};

struct DataType {
  enum class Kind : uint8_t { Scalar, Vector, Matrix, Array, Struct };

  Kind kind = Kind::Scalar;
  /// The bytes from its start to the end of its last scalar, with no element in a runtime array.
  uint32_t size = 0;
  /// What a scalar, a vector or a matrix is made of.
  Scalar scalar = Scalar::U32;
  /// The components of a vector, the columns of a matrix, or the elements of an array: 0 for a runtime array.
  uint32_t count = 0;
  /// The rows of a matrix.
  uint32_t rows = 0;
  /// The bytes from one element of an array to the next, or from one column of a matrix (one row, if `rowMajor`).
  uint32_t stride = 0;
  bool rowMajor = false;
  /// The type of an array's elements.
  TypeIndex element = 0;
  /// The name of a struct: any text, and empty if the module has none.
  std::string name;
  /// The members of a struct as declared, which need not be the order of their offsets.
  std::vector<DataMember> members;

  auto operator<=>(const DataType&) const = default;
};

} // namespace weave::host
