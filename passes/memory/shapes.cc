#include "passes/memory/shapes.h"

#include "ir/constants.h"
#include "ir/decorations.h"
#include "ir/types.h"

#include <llvm/ADT/SmallVector.h>
#include <llvm/Support/MathExtras.h>

#include <algorithm>
#include <utility>

namespace weave::passes {

using namespace ir;
using Kind = Shape::Kind;

namespace {

/// WGSL's sizes must fit an i32.
constexpr uint64_t kMaxExtent = INT32_MAX - 31;

bool isTooLarge(const Shape& shape) { return shape.extent > kMaxExtent && shape.extent != Shape::kUnbounded; }

/// The member at the highest offset.
size_t lastMember(llvm::ArrayRef<Member> list) {
  size_t last = 0;
  for (size_t index = 0; index < list.size(); ++index)
    if (list[index].offset >= list[last].offset)
      last = index;
  return last;
}

Id declareStruct(Module& module, const Shape& shape) {
  llvm::SmallVector<Id, 8> types;
  for (const Field& field : shape.fields)
    types.push_back(Shapes::declare(module, *field.shape));
  const Id type = addGlobal(module, Op::OpTypeStruct, 0, types).id;
  setName(module, type, shape.name);
  // The type is new, so there is nothing to replace, and no need for `decorateMember` to search it for each member.
  const auto attach = [&](Op op, Words operands) { module.attach(module.create(op, 0, operands)); };
  for (uint32_t index = 0; index < shape.fields.size(); ++index) {
    const Field& field = shape.fields[index];
    if (!field.name.empty()) {
      std::vector<uint32_t> operands{type, index};
      appendString(operands, field.name);
      attach(Op::OpMemberName, operands);
    }
    attach(Op::OpMemberDecorate, {type, index, word(spv::Decoration::Offset), field.offset});
    const Shape* inner = field.shape;
    while (inner->is(Kind::Array))
      inner = inner->element;
    if (inner->is(Kind::Matrix)) {
      attach(Op::OpMemberDecorate, {type, index, word(spv::Decoration::ColMajor)});
      attach(Op::OpMemberDecorate, {type, index, word(spv::Decoration::MatrixStride), inner->stride});
    }
  }
  return type;
}

Id declareArray(Module& module, const Shape& shape) {
  const Id element = Shapes::declare(module, *shape.element);
  const Id type = shape.isUnbounded()
                      ? addGlobal(module, Op::OpTypeRuntimeArray, 0, {element}).id
                      : addGlobal(module, Op::OpTypeArray, 0, {element, u32Constant(module, shape.count)}).id;
  decorate(module, type, spv::Decoration::ArrayStride, {shape.stride});
  return type;
}

} // namespace

Shapes::Shapes(const Module& module)
    : module_(module), layouts_(module),
      word_(&shapes_.emplace_back(Shape{.extent = 4, .layout = {4, 4}, .grain = 4})) {}

void Shapes::fail(std::string reason) {
  if (failure_.empty())
    failure_ = std::move(reason);
}

const Shape& Shapes::failed(Id type, std::string_view reason) {
  fail(describeType(module_, type) + " " + std::string(reason));
  return word();
}

const Shape& Shapes::describe(Id type, Setting setting) {
  const Inst& inst = module_.def(type);
  if (!inst.is(Op::OpTypeMatrix) && !isArray(module_, type))
    setting = {.openEnded = setting.openEnded && inst.is(Op::OpTypeStruct)};
  const Shape*& shape = described_[{type, setting}];
  if (shape)
    return *shape;
  if (isScalar(module_, type)) {
    shape = &describeScalar(type);
  } else if (inst.is(Op::OpTypeVector)) {
    const Shape& element = describe(inst[0], Setting{});
    shape = &intern(Kind::Vector, element, inst[1], element.extent, type);
  } else if (inst.is(Op::OpTypeMatrix)) {
    shape = &describeMatrix(type, setting);
  } else if (isArray(module_, type)) {
    shape = &describeArray(type, setting);
  } else if (inst.is(Op::OpTypeStruct)) {
    shape = &describeStruct(type, setting.openEnded);
  } else {
    shape = &failed(type, "is not data that WGSL can keep in a buffer");
  }
  if (isTooLarge(*shape))
    shape = &failed(type, "takes 2 GiB or more");
  return *shape;
}

const Shape& Shapes::describeScalar(Id type) {
  // Vulkan allows no bool in a buffer. rust-gpu lets one through, with Rust's layout.
  const uint32_t width = isBool(module_, type) ? 8 : bitWidth(module_, type);
  if (width < 8 || width > 64 || !llvm::isPowerOf2_32(width))
    return failed(type, "has a width that WGSL cannot keep in a buffer");
  if (width == 32 && isInt(module_, type) && !isSigned(module_, type)) {
    word_->type = type;
    return word();
  }
  const uint32_t size = width / 8;
  return shapes_.emplace_back(Shape{.type = type, .extent = size, .layout = {size, size}, .grain = std::min(size, 4U)});
}

const Shape& Shapes::describeMatrix(Id type, Setting setting) {
  const Id columnType = elementType(module_, type);
  const Shape& scalar = describe(scalarOf(module_, type).id, Setting{});
  const uint32_t columns = module_.def(type)[1];
  const uint32_t rows = componentCount(module_, columnType);
  if (setting.matrixStride == 0 || setting.matrixStride % scalar.grain != 0)
    return failed(type, setting.matrixStride ? "has a MatrixStride that misaligns it" : "has no MatrixStride");
  if (!setting.rowMajor)
    return intern(Kind::Matrix, describe(columnType, Setting{}), columns, setting.matrixStride, type);
  const Shape& column = intern(Kind::Vector, scalar, rows, setting.matrixStride, columnType);
  const Shape& transposed = intern(Kind::Matrix, vector(scalar, columns), rows, setting.matrixStride);
  return intern(Kind::Matrix, column, columns, scalar.extent, type, &transposed);
}

const Shape& Shapes::describeArray(Id type, Setting setting) {
  const bool isUnbounded = std::exchange(setting.openEnded, false) || module_.def(type).is(Op::OpTypeRuntimeArray);
  const Shape& element = describe(elementType(module_, type), setting);
  const std::optional<uint32_t> count = elementCount(module_, type);
  const uint32_t stride = decorationValue(module_, type, spv::Decoration::ArrayStride).value_or(0);
  if (!isUnbounded && !count)
    return failed(type, "has a length that can be specialized");
  if (element.isUnbounded())
    return failed(type, "has elements without a fixed size");
  if (stride == 0 && (element.extent != 0 || isUnbounded))
    return failed(type, "has no ArrayStride");
  if (stride % element.grain != 0 || stride > kMaxExtent)
    return failed(type, "has an ArrayStride that misaligns it, or is too large");
  Shape& shape = sequence(Kind::Array, element, count.value_or(0), stride);
  shape.type = type;
  if (isTooLarge(shape) || shape.isUnbounded())
    return failed(type, "takes 2 GiB or more");
  if (isUnbounded)
    shape.extent = Shape::kUnbounded;
  return shape;
}

const Shape& Shapes::describeStruct(Id type, bool openEnded) {
  const auto list = members(module_, type);
  const size_t last = lastMember(list);
  Shape shape{
      .kind = Kind::Struct, .type = type, .layout = layouts_.of(type), .name = std::string(nameOf(module_, type))};
  for (const Member& member : list) {
    const Shape& inner =
        describe(member.type, {member.matrixStride, member.rowMajor, openEnded && &member == &list[last]});
    const auto which = [&] { return "member " + std::to_string(shape.fields.size()); };
    if (!member.offset)
      return failed(type, "has no Offset for " + which());
    if (*member.offset % inner.grain != 0 || *member.offset > kMaxExtent)
      return failed(type, "has " + which() + " at offset " + std::to_string(*member.offset) +
                              ", which is misaligned or too large");
    if (inner.extent != 0)
      shape.extent = std::min(Shape::kUnbounded, std::max(shape.extent, *member.offset + inner.extent));
    shape.grain = std::max(shape.grain, inner.grain);
    shape.fields.push_back({*member.offset, &inner, std::string(member.name)});
  }
  return shapes_.emplace_back(std::move(shape));
}

Shape& Shapes::sequence(Kind kind, const Shape& element, uint32_t count, uint32_t stride) {
  const uint64_t span = uint64_t{std::max(count, 1U)} * stride;
  return shapes_.emplace_back(
      Shape{.kind = kind,
            .extent = count != 0 && element.extent != 0 ? span - stride + element.extent : 0,
            .layout = kind == Kind::Vector
                          ? vectorLayout(element.layout.size, count)
                          : Layout{static_cast<uint32_t>(std::min<uint64_t>(span, UINT32_MAX)), element.layout.align},
            .grain = element.grain,
            .element = &element,
            .count = count,
            .stride = stride});
}

const Shape& Shapes::intern(Kind kind, const Shape& element, uint32_t count, uint32_t stride, Id type,
                            const Shape* transposed) {
  const Shape*& shape = interned_[{&element, count, stride}];
  if (!shape) {
    Shape& added = sequence(kind, element, count, stride);
    added.transposed = transposed;
    shape = &added;
  }
  if (type)
    shape->type = type;
  return *shape;
}

const Shape& Shapes::vector(const Shape& element, uint32_t count) {
  return intern(Kind::Vector, element, count, element.extent);
}

const Shape& Shapes::array(const Shape& element, uint32_t count, uint32_t stride) {
  Shape& shape = sequence(Kind::Array, element, count, stride);
  if (count == 0)
    shape.extent = Shape::kUnbounded;
  return shape;
}

const Shape& Shapes::spreadArray(const Shape& scalar, uint32_t count) {
  Shape& shape = sequence(Kind::Array, scalar, count, scalar.extent);
  shape.isSpread = true;
  shape.name = "Words";
  for (uint32_t index = 0; index < count; ++index)
    shape.fields.push_back({index * shape.stride, &scalar, "word" + std::to_string(index)});
  return shape;
}

const Shape& Shapes::structure(std::vector<Field> fields, std::string name, uint32_t size) {
  Shape shape{.kind = Kind::Struct, .fields = std::move(fields), .name = std::move(name)};
  for (const Field& field : shape.fields)
    shape.layout.align = std::max(shape.layout.align, field.shape->layout.align);
  const Field& last = shape.fields.back();
  shape.extent = std::min(Shape::kUnbounded, last.offset + last.shape->extent);
  const uint64_t needed = llvm::alignTo(uint64_t{last.offset} + last.shape->layout.size, shape.layout.align);
  shape.layout.size = std::clamp<uint64_t>(needed, size, UINT32_MAX);
  return shapes_.emplace_back(std::move(shape));
}

Id Shapes::declare(Module& module, const Shape& shape) {
  if (shape.type)
    return shape.type;
  switch (shape.kind) {
  case Kind::Scalar: return shape.type = intType(module);
  case Kind::Vector: return shape.type = vectorType(module, declare(module, *shape.element), shape.count);
  case Kind::Matrix:
    return shape.type = module.intern(Op::OpTypeMatrix, 0, {declare(module, *shape.element), shape.count});
  case Kind::Array: return shape.type = shape.isSpread ? declareStruct(module, shape) : declareArray(module, shape);
  case Kind::Struct: return shape.type = declareStruct(module, shape);
  }
  return 0;
}

Id trailingArray(const Module& module, Id type) {
  while (module.def(type).is(Op::OpTypeStruct)) {
    const Words types = module.def(type).operands();
    type = types.size() > 1 ? types[lastMember(members(module, type))] : module.def(type)[0];
  }
  return isArray(module, type) ? type : 0;
}

} // namespace weave::passes
