/// Types with the place of every byte. The same form describes what a SPIR-V buffer declares, and the WGSL type that
/// will hold those bytes. Where the declared type can stay, the two are one object.
#pragma once

#include "target/layout.h"

#include <deque>
#include <map>
#include <string>
#include <tuple>

namespace weave::target {

struct BufferType;

struct Field {
  uint32_t offset = 0;
  const BufferType* laidOut = nullptr;
  std::string name;
};

struct BufferType {
  enum class Kind : uint8_t { Scalar, Vector, Matrix, Array, Struct };

  /// The `extent` of what runs to the end of the buffer. Any other is far less.
  static constexpr uint64_t kUnbounded = uint64_t{1} << 40;

  Kind kind = Kind::Scalar;
  /// 0 until `BufferTypes::declare`, if the module does not have it yet.
  mutable ir::Id type = 0;
  /// From its start to the end of its last scalar.
  uint64_t extent = 0;
  /// Its size and alignment in WGSL. Meaningless for a buffer type that WGSL cannot hold.
  Layout layout;
  /// What its address must be a multiple of, so that no scalar lies across words that it does not fill.
  uint32_t minAlignment = 1;

  /// For a vector, a matrix or an array. A column of a row-major matrix is a vector with a wide stride.
  const BufferType* element = nullptr;
  uint32_t count = 0;
  uint32_t stride = 0;
  /// For a row-major matrix: the same bytes as a column-major one.
  const BufferType* transposed = nullptr;
  /// For an array where WGSL allows none: its type is a struct with a member for each element.
  bool isSpread = false;

  std::vector<Field> fields;
  /// For a new struct.
  std::string name;

  bool is(Kind other) const { return kind == other; }
  bool isUnbounded() const { return extent >= kUnbounded; }
};

/// Owns buffer types. Equal scalars, vectors and matrices are the same object.
class BufferTypes {
public:
  explicit BufferTypes(const ir::Module& module);

  /// What the decorations say about `type`. With `openEnded`, its `trailingArray` runs to the end of the buffer. After
  /// a `failure`, the result means nothing.
  const BufferType& describe(ir::Id type, bool openEnded) { return describe(type, {.openEnded = openEnded}); }
  /// Why a layout could not be described, if one could not.
  const std::string& failure() const { return failure_; }
  void fail(std::string reason);

  /// u32.
  const BufferType& word() const { return *word_; }
  const BufferType& vector(const BufferType& element, uint32_t count);
  /// A count of 0 makes a runtime array.
  const BufferType& array(const BufferType& element, uint32_t count, uint32_t stride);
  const BufferType& spreadArray(const BufferType& scalar, uint32_t count);
  /// `fields` are in order. It is padded to `size`, if that is more than it needs.
  const BufferType& structure(std::vector<Field> fields, std::string name, uint32_t size = 0);

  /// The type of a buffer type that WGSL can hold, which is added with its decorations if it is new.
  static ir::Id declare(ir::Module& module, const BufferType& laidOut);

private:
  /// What a type inherits from the struct member that it is in.
  struct Setting {
    uint32_t matrixStride = 0;
    bool rowMajor = false;
    bool openEnded = false;

    auto operator<=>(const Setting&) const = default;
  };

  const BufferType& describe(ir::Id type, Setting setting);
  const BufferType& describeScalar(ir::Id type);
  const BufferType& describeMatrix(ir::Id type, Setting setting);
  const BufferType& describeArray(ir::Id type, Setting setting);
  const BufferType& describeStruct(ir::Id type, bool openEnded);
  const BufferType& intern(BufferType::Kind kind, const BufferType& element, uint32_t count, uint32_t stride,
                           ir::Id type = 0, const BufferType* transposed = nullptr);
  BufferType& sequence(BufferType::Kind kind, const BufferType& element, uint32_t count, uint32_t stride);
  const BufferType& failed(ir::Id type, std::string_view reason);

  const ir::Module& module_;
  Layouts layouts_;
  std::deque<BufferType> bufferTypes_;
  BufferType* word_;
  std::map<std::pair<ir::Id, Setting>, const BufferType*> described_;
  std::map<std::tuple<const BufferType*, uint32_t, uint32_t>, const BufferType*> interned_;
  std::string failure_;
};

/// The array with which the bytes of `type` end, through any structs, or 0.
ir::Id trailingArray(const ir::Module& module, ir::Id type);

} // namespace weave::target
