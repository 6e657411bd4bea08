#include "host/declared_types.h"

#include "ir/analysis/fold.h"
#include "ir/decorations.h"
#include "ir/types.h"
#include "target/resources.h"

#include <algorithm>

namespace weave::host {
namespace {

using ir::Id;
using ir::Op;
using target::ResourceKind;
using Kind = DataType::Kind;

/// A layout that is too large for this is refused later.
uint32_t saturate(uint64_t size) { return std::min<uint64_t>(size, UINT32_MAX); }

/// The bytes that `count` parts of `size` bytes each span.
uint32_t spanOf(uint32_t count, uint32_t stride, uint32_t size) {
  return count == 0 || size == 0 ? 0 : saturate(uint64_t{count - 1} * stride + size);
}

class TypeTable {
public:
  TypeTable(const ir::Module& module, std::vector<DataType>& types) : module_(module), types_(types) {}

  /// A matrix, also one in an array, has its layout from the `member` that it is in.
  TypeIndex add(Id type, const ir::Member& member = {}) {
    const bool inherits = ir::isArray(module_, type) || module_.def(type).is(Op::OpTypeMatrix);
    const auto key = inherits ? std::tuple(type, member.matrixStride, member.rowMajor) : std::tuple(type, 0U, false);
    if (const auto known = byId_.find(key); known != byId_.end())
      return known->second;
    DataType described = describe(type, member); // It adds the parts, so it comes before the count is taken.
    const auto [entry, isNew] = byValue_.try_emplace(std::move(described), types_.size());
    if (isNew)
      types_.push_back(entry->first);
    return byId_[key] = entry->second;
  }

private:
  DataType describe(Id type, const ir::Member& member) {
    const ir::Inst& inst = module_.def(type);
    if (inst.is(Op::OpTypeStruct))
      return describeStruct(type);
    if (ir::isArray(module_, type)) {
      const TypeIndex element = add(inst[0], member);
      const uint32_t count = inst.is(Op::OpTypeArray) ? saturate(ir::defaultValue(module_, inst[1]).value_or(0)) : 0;
      const uint32_t stride = ir::decorationValue(module_, type, spv::Decoration::ArrayStride).value_or(0);
      return {.kind = Kind::Array,
              .size = spanOf(count, stride, types_[element].size),
              .count = count,
              .stride = stride,
              .element = element};
    }
    const Scalar scalar = scalarIn(module_, type);
    if (inst.is(Op::OpTypeVector))
      return {.kind = Kind::Vector, .size = inst[1] * sizeOf(scalar), .scalar = scalar, .count = inst[1]};
    if (!inst.is(Op::OpTypeMatrix))
      return {.size = sizeOf(scalar), .scalar = scalar};
    const uint32_t columns = inst[1];
    const uint32_t rows = ir::componentCount(module_, inst[0]);
    return {.kind = Kind::Matrix,
            .size = spanOf(member.rowMajor ? rows : columns, member.matrixStride,
                           (member.rowMajor ? columns : rows) * sizeOf(scalar)),
            .scalar = scalar,
            .count = columns,
            .rows = rows,
            .stride = member.matrixStride,
            .rowMajor = member.rowMajor};
  }

  DataType describeStruct(Id type) {
    DataType result{.kind = Kind::Struct, .name = std::string(ir::nameOf(module_, type))};
    for (const ir::Member& member : ir::members(module_, type)) {
      const DataMember& added = result.members.emplace_back(
          DataMember{std::string(member.name), member.offset.value_or(0), add(member.type, member)});
      result.size = std::max(result.size, saturate(uint64_t{added.offset} + types_[added.type].size));
    }
    return result;
  }

  const ir::Module& module_;
  std::vector<DataType>& types_;
  std::map<std::tuple<Id, uint32_t, bool>, TypeIndex> byId_;
  std::map<DataType, TypeIndex> byValue_;
};

} // namespace

DeclaredTypes DeclaredTypes::collect(const ir::Module& module) {
  DeclaredTypes declared;
  TypeTable table(module, declared.types);
  const auto add = [&](const EntryKey& entry, const target::Resource& resource) {
    if (resource.kind == ResourceKind::PushConstants)
      declared.buffers[entry].try_emplace(std::nullopt, table.add(resource.type));
    else if (resource.slot &&
             (resource.kind == ResourceKind::UniformBuffer || resource.kind == ResourceKind::StorageBuffer))
      declared.buffers[entry].try_emplace(resource.slot, table.add(resource.type));
  };
  for (const target::Resource& resource : target::resources(module))
    add({}, resource);
  const ir::VariableUses uses(module);
  for (ir::Inst& inst : module.entryPoints) {
    const ir::EntryPoint entry{inst};
    const EntryKey key = EntryKey::of(entry);
    for (const ir::VariableUse& use : uses.below(module.function(entry.function())))
      add(key, target::resourceOf(module, *use.variable));
  }
  return declared;
}

std::optional<TypeIndex> DeclaredTypes::find(const EntryKey& entry, std::optional<target::BindingSlot> slot) const {
  for (const auto& own : {buffers.find(entry), buffers.find({})})
    if (own != buffers.end())
      if (const auto found = own->second.find(slot); found != own->second.end())
        return found->second;
  return std::nullopt;
}

std::optional<TypeIndex> TypeSelection::add(std::optional<TypeIndex> index) {
  if (!index || copies_[*index])
    return index ? copies_[*index] : std::nullopt;
  DataType type = all_[*index];
  if (type.kind == Kind::Array)
    type.element = *add(type.element);
  for (DataMember& member : type.members)
    member.type = *add(member.type);
  return copies_[*index] = intern(std::move(type));
}

TypeIndex TypeSelection::withOpenEnd(TypeIndex index) {
  DataType type = selected_[index];
  if (type.kind == Kind::Array) {
    type.count = type.size = 0;
  } else if (!type.members.empty()) {
    DataMember& last = *std::ranges::max_element(type.members, {}, &DataMember::offset);
    last.type = withOpenEnd(last.type);
    type.size = saturate(uint64_t{last.offset} + selected_[last.type].size);
  }
  return intern(std::move(type));
}

TypeIndex TypeSelection::addDrawParameters() {
  const TypeIndex number = intern({.size = 4, .scalar = Scalar::I32});
  return intern({.kind = Kind::Struct,
                 .size = 12,
                 .name = "DrawParameters",
                 .members = {{"base_vertex", 0, number}, {"base_instance", 4, number}, {"draw_index", 8, number}}});
}

TypeIndex TypeSelection::intern(DataType type) {
  const auto [entry, isNew] = indices_.try_emplace(std::move(type), selected_.size());
  if (isNew)
    selected_.push_back(entry->first);
  return entry->second;
}

Scalar scalarIn(const ir::Module& module, Id type) {
  if (ir::isBool(module, type))
    return Scalar::Bool;
  const uint32_t bits = ir::bitWidth(module, type);
  // A float that WGSL has no type for, such as bfloat16, is its bits to the host.
  if (ir::isFloat(module, type) && ir::scalarOf(module, type).size() == 1 && bits >= 16)
    return bits == 16 ? Scalar::F16 : bits == 32 ? Scalar::F32 : Scalar::F64;
  if (!ir::isInt(module, type) && !ir::isFloat(module, type))
    return Scalar::U64;
  const Scalar asUnsigned = bits <= 8 ? Scalar::U8 : bits <= 16 ? Scalar::U16 : bits <= 32 ? Scalar::U32 : Scalar::U64;
  return ir::isSigned(module, type) ? static_cast<Scalar>(ir::word(asUnsigned) + 1) : asUnsigned;
}

} // namespace weave::host
