#include "target/buffer_types.h"

#include "ir/constants.h"
#include "ir/decorations.h"
#include "ir/types.h"

#include <llvm/ADT/SmallVector.h>
#include <llvm/Support/MathExtras.h>

#include <algorithm>
#include <utility>

namespace weave::target {

using namespace ir;
using Kind = BufferType::Kind;

namespace {

/// WGSL's sizes must fit an i32.
constexpr uint64_t kMaxExtent = INT32_MAX - 31;

bool isTooLarge(const BufferType& laidOut) {
  return laidOut.extent > kMaxExtent && laidOut.extent != BufferType::kUnbounded;
}

/// The member at the highest offset.
size_t lastMember(llvm::ArrayRef<Member> list) {
  size_t last = 0;
  for (size_t index = 0; index < list.size(); ++index)
    if (list[index].offset >= list[last].offset)
      last = index;
  return last;
}

Id declareStruct(Module& module, const BufferType& laidOut) {
  llvm::SmallVector<Id, 8> types;
  for (const Field& field : laidOut.fields)
    types.push_back(BufferTypes::declare(module, *field.laidOut));
  const Id type = addGlobal(module, Op::OpTypeStruct, 0, types).id;
  setName(module, type, laidOut.name);
  // The type is new, so there is nothing to replace, and no need for `decorateMember` to search it for each member.
  const auto attach = [&](Op op, Words operands) { module.attach(module.create(op, 0, operands)); };
  for (uint32_t index = 0; index < laidOut.fields.size(); ++index) {
    const Field& field = laidOut.fields[index];
    if (!field.name.empty()) {
      std::vector<uint32_t> operands{type, index};
      appendString(operands, field.name);
      attach(Op::OpMemberName, operands);
    }
    attach(Op::OpMemberDecorate, {type, index, word(spv::Decoration::Offset), field.offset});
    const BufferType* inner = field.laidOut;
    while (inner->is(Kind::Array))
      inner = inner->element;
    if (inner->is(Kind::Matrix)) {
      attach(Op::OpMemberDecorate, {type, index, word(spv::Decoration::ColMajor)});
      attach(Op::OpMemberDecorate, {type, index, word(spv::Decoration::MatrixStride), inner->stride});
    }
  }
  return type;
}

Id declareArray(Module& module, const BufferType& laidOut) {
  const Id element = BufferTypes::declare(module, *laidOut.element);
  const Id type = laidOut.isUnbounded()
                      ? addGlobal(module, Op::OpTypeRuntimeArray, 0, {element}).id
                      : addGlobal(module, Op::OpTypeArray, 0, {element, u32Constant(module, laidOut.count)}).id;
  decorate(module, type, spv::Decoration::ArrayStride, {laidOut.stride});
  return type;
}

} // namespace

BufferTypes::BufferTypes(const Module& module)
    : module_(module), layouts_(module),
      word_(&bufferTypes_.emplace_back(BufferType{.extent = 4, .layout = {4, 4}, .minAlignment = 4})) {}

void BufferTypes::fail(std::string reason) {
  if (failure_.empty())
    failure_ = std::move(reason);
}

const BufferType& BufferTypes::failed(Id type, std::string_view reason) {
  fail(describeType(module_, type) + " " + std::string(reason));
  return word();
}

const BufferType& BufferTypes::describe(Id type, Setting setting) {
  const Inst& inst = module_.def(type);
  if (!inst.is(Op::OpTypeMatrix) && !isArray(module_, type))
    setting = {.openEnded = setting.openEnded && inst.is(Op::OpTypeStruct)};
  const BufferType*& laidOut = described_[{type, setting}];
  if (laidOut)
    return *laidOut;
  if (isScalar(module_, type)) {
    laidOut = &describeScalar(type);
  } else if (inst.is(Op::OpTypeVector)) {
    const BufferType& element = describe(inst[0], Setting{});
    laidOut = &intern(Kind::Vector, element, inst[1], element.extent, type);
  } else if (inst.is(Op::OpTypeMatrix)) {
    laidOut = &describeMatrix(type, setting);
  } else if (isArray(module_, type)) {
    laidOut = &describeArray(type, setting);
  } else if (inst.is(Op::OpTypeStruct)) {
    laidOut = &describeStruct(type, setting.openEnded);
  } else {
    laidOut = &failed(type, "is not data that WGSL can keep in a buffer");
  }
  if (isTooLarge(*laidOut))
    laidOut = &failed(type, "takes 2 GiB or more");
  return *laidOut;
}

const BufferType& BufferTypes::describeScalar(Id type) {
  // Vulkan allows no bool in a buffer. rust-gpu lets one through, with Rust's layout.
  const uint32_t width = isBool(module_, type) ? 8 : bitWidth(module_, type);
  if (width < 8 || width > 64 || !llvm::isPowerOf2_32(width))
    return failed(type, "has a width that WGSL cannot keep in a buffer");
  if (width == 32 && isInt(module_, type) && !isSigned(module_, type)) {
    word_->type = type;
    return word();
  }
  const uint32_t size = width / 8;
  return bufferTypes_.emplace_back(
      BufferType{.type = type, .extent = size, .layout = {size, size}, .minAlignment = std::min(size, 4U)});
}

const BufferType& BufferTypes::describeMatrix(Id type, Setting setting) {
  const Id columnType = elementType(module_, type);
  const BufferType& scalar = describe(scalarOf(module_, type).id, Setting{});
  const uint32_t columns = module_.def(type)[1];
  const uint32_t rows = componentCount(module_, columnType);
  if (setting.matrixStride == 0 || setting.matrixStride % scalar.minAlignment != 0)
    return failed(type, setting.matrixStride ? "has a MatrixStride that misaligns it" : "has no MatrixStride");
  if (!setting.rowMajor)
    return intern(Kind::Matrix, describe(columnType, Setting{}), columns, setting.matrixStride, type);
  const BufferType& column = intern(Kind::Vector, scalar, rows, setting.matrixStride, columnType);
  const BufferType& transposed = intern(Kind::Matrix, vector(scalar, columns), rows, setting.matrixStride);
  return intern(Kind::Matrix, column, columns, scalar.extent, type, &transposed);
}

const BufferType& BufferTypes::describeArray(Id type, Setting setting) {
  const bool isUnbounded = std::exchange(setting.openEnded, false) || module_.def(type).is(Op::OpTypeRuntimeArray);
  const BufferType& element = describe(elementType(module_, type), setting);
  const std::optional<uint32_t> count = elementCount(module_, type);
  const uint32_t stride = decorationValue(module_, type, spv::Decoration::ArrayStride).value_or(0);
  if (!isUnbounded && !count)
    return failed(type, "has a length that can be specialized");
  if (element.isUnbounded())
    return failed(type, "has elements without a fixed size");
  if (stride == 0 && (element.extent != 0 || isUnbounded))
    return failed(type, "has no ArrayStride");
  if (stride % element.minAlignment != 0 || stride > kMaxExtent)
    return failed(type, "has an ArrayStride that misaligns it, or is too large");
  BufferType& laidOut = sequence(Kind::Array, element, count.value_or(0), stride);
  laidOut.type = type;
  if (isTooLarge(laidOut) || laidOut.isUnbounded())
    return failed(type, "takes 2 GiB or more");
  if (isUnbounded)
    laidOut.extent = BufferType::kUnbounded;
  return laidOut;
}

const BufferType& BufferTypes::describeStruct(Id type, bool openEnded) {
  const auto list = members(module_, type);
  const size_t last = lastMember(list);
  BufferType laidOut{
      .kind = Kind::Struct, .type = type, .layout = layouts_.of(type), .name = std::string(nameOf(module_, type))};
  for (const Member& member : list) {
    const BufferType& inner =
        describe(member.type, {member.matrixStride, member.rowMajor, openEnded && &member == &list[last]});
    const auto which = [&] { return "member " + std::to_string(laidOut.fields.size()); };
    if (!member.offset)
      return failed(type, "has no Offset for " + which());
    if (*member.offset % inner.minAlignment != 0 || *member.offset > kMaxExtent)
      return failed(type, "has " + which() + " at offset " + std::to_string(*member.offset) +
                              ", which is misaligned or too large");
    if (inner.extent != 0)
      laidOut.extent = std::min(BufferType::kUnbounded, std::max(laidOut.extent, *member.offset + inner.extent));
    laidOut.minAlignment = std::max(laidOut.minAlignment, inner.minAlignment);
    laidOut.fields.push_back({*member.offset, &inner, std::string(member.name)});
  }
  return bufferTypes_.emplace_back(std::move(laidOut));
}

BufferType& BufferTypes::sequence(Kind kind, const BufferType& element, uint32_t count, uint32_t stride) {
  const uint64_t span = uint64_t{std::max(count, 1U)} * stride;
  return bufferTypes_.emplace_back(BufferType{
      .kind = kind,
      .extent = count != 0 && element.extent != 0 ? span - stride + element.extent : 0,
      .layout = kind == Kind::Vector
                    ? vectorLayout(element.layout.size, count)
                    : Layout{static_cast<uint32_t>(std::min<uint64_t>(span, UINT32_MAX)), element.layout.align},
      .minAlignment = element.minAlignment,
      .element = &element,
      .count = count,
      .stride = stride});
}

const BufferType& BufferTypes::intern(Kind kind, const BufferType& element, uint32_t count, uint32_t stride, Id type,
                                      const BufferType* transposed) {
  const BufferType*& laidOut = interned_[{&element, count, stride}];
  if (!laidOut) {
    BufferType& added = sequence(kind, element, count, stride);
    added.transposed = transposed;
    laidOut = &added;
  }
  if (type)
    laidOut->type = type;
  return *laidOut;
}

const BufferType& BufferTypes::vector(const BufferType& element, uint32_t count) {
  return intern(Kind::Vector, element, count, element.extent);
}

const BufferType& BufferTypes::array(const BufferType& element, uint32_t count, uint32_t stride) {
  BufferType& laidOut = sequence(Kind::Array, element, count, stride);
  if (count == 0)
    laidOut.extent = BufferType::kUnbounded;
  return laidOut;
}

const BufferType& BufferTypes::spreadArray(const BufferType& scalar, uint32_t count) {
  BufferType& laidOut = sequence(Kind::Array, scalar, count, scalar.extent);
  laidOut.isSpread = true;
  laidOut.name = "Words";
  for (uint32_t index = 0; index < count; ++index)
    laidOut.fields.push_back({index * laidOut.stride, &scalar, "word" + std::to_string(index)});
  return laidOut;
}

const BufferType& BufferTypes::structure(std::vector<Field> fields, std::string name, uint32_t size) {
  BufferType laidOut{.kind = Kind::Struct, .fields = std::move(fields), .name = std::move(name)};
  for (const Field& field : laidOut.fields)
    laidOut.layout.align = std::max(laidOut.layout.align, field.laidOut->layout.align);
  const Field& last = laidOut.fields.back();
  laidOut.extent = std::min(BufferType::kUnbounded, last.offset + last.laidOut->extent);
  const Layout needed = structLayout(uint64_t{last.offset} + last.laidOut->layout.size, laidOut.layout.align);
  laidOut.layout.size = std::max(needed.size, size);
  return bufferTypes_.emplace_back(std::move(laidOut));
}

Id BufferTypes::declare(Module& module, const BufferType& laidOut) {
  if (laidOut.type)
    return laidOut.type;
  switch (laidOut.kind) {
  case Kind::Scalar: return laidOut.type = intType(module);
  case Kind::Vector: return laidOut.type = vectorType(module, declare(module, *laidOut.element), laidOut.count);
  case Kind::Matrix:
    return laidOut.type = module.intern(Op::OpTypeMatrix, 0, {declare(module, *laidOut.element), laidOut.count});
  case Kind::Array:
    return laidOut.type = laidOut.isSpread ? declareStruct(module, laidOut) : declareArray(module, laidOut);
  case Kind::Struct: return laidOut.type = declareStruct(module, laidOut);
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

} // namespace weave::target
