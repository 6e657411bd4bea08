#include "wgsl/types.h"

#include "ir/constants.h"
#include "ir/decorations.h"
#include "ir/type_names.h"
#include "target/atomics.h"
#include "target/layout.h"
#include "wgsl/declarations.h"
#include "wgsl/minify.h"
#include "wgsl/names.h"
#include "wgsl/reserved_words.h"

#include <llvm/ADT/DenseSet.h>

namespace weave::wgsl {

Sign signOf(const ir::Module& module, Id type) {
  const Inst& scalar = ir::scalarOf(module, type);
  if (!scalar.is(Op::OpTypeInt))
    return Sign::Keep;
  return scalar[1] ? Sign::Signed : Sign::Unsigned;
}

std::string_view Types::name(Type type) {
  const std::optional<bool> isSigned =
      type.sign == Sign::Keep ? std::nullopt : std::optional(type.sign == Sign::Signed);
  if (const std::string_view common = ir::commonTypeName(p_.module, type.id, isSigned); !common.empty())
    return common;
  if (type.sign != Sign::Keep && !ir::isInt(p_.module, type.id))
    type.sign = Sign::Keep;
  const uint32_t key = type.id * 3 + ir::word(type.sign);
  if (const auto found = names_.find(key); found != names_.end())
    return found->second;
  const std::string_view text = p_.names().keep(spell(type));
  names_[key] = text;
  return text;
}

std::string Types::spell(Type type) {
  const Inst& inst = p_.module.def(type.id);
  const bool wide = inst[0] == 64 && p_.options.target.has(inst.is(Op::OpTypeFloat) ? target::Capability::Float64
                                                                                    : target::Capability::Int64);
  switch (inst.op) {
  case Op::OpTypeBool: return "bool";
  case Op::OpTypeInt: {
    const bool isSigned = type.sign == Sign::Keep ? inst[1] != 0 : type.sign == Sign::Signed;
    return inst[0] == 32 || wide ? (isSigned ? 'i' : 'u') + std::to_string(inst[0]) : unsupported(type.id);
  }
  case Op::OpTypeFloat:
    if (inst.size() > 1 || (inst[0] != 16 && inst[0] != 32 && !wide))
      return unsupported(type.id);
    if (inst[0] == 16)
      p_.enable("f16");
    else if (inst[0] == 64 && p_.options.wgpuVersion >= target::kWgpuWithF64Directive)
      p_.enable("wgpu_f64");
    return 'f' + std::to_string(inst[0]);
  case Op::OpTypeVector:
    if (inst[1] > 4)
      return unsupported(type.id);
    return "vec" + std::to_string(inst[1]) + '<' + std::string(name({inst[0], type.sign})) + '>';
  case Op::OpTypeMatrix: {
    const Inst& column = p_.module.def(inst[0]);
    if (inst[1] > 4 || column[1] > 4)
      return unsupported(type.id);
    return "mat" + std::to_string(inst[1]) + 'x' + std::to_string(column[1]) + '<' + std::string(name({column[0]})) +
           '>';
  }
  case Op::OpTypeArray:
  case Op::OpTypeRuntimeArray: return arrayOf(name({inst[0]}), inst);
  case Op::OpTypeStruct: structs_.emplace_back(type.id, p_.text.loc); return std::string(p_.names().global(type.id));
  case Op::OpTypePointer: {
    const auto storage = inst.as<spv::StorageClass>(0);
    if (storage != spv::StorageClass::Function && storage != spv::StorageClass::Private)
      return unsupported(type.id);
    return (storage == spv::StorageClass::Function ? "ptr<function, " : "ptr<private, ") +
           std::string(name({inst[1]})) + '>';
  }
  case Op::OpTypeRayQueryKHR:
  case Op::OpTypeAccelerationStructureKHR:
    if (!p_.options.target.has(target::Capability::RayQueries))
      return unsupported(type.id);
    p_.enable("wgpu_ray_query");
    return inst.is(Op::OpTypeRayQueryKHR) ? "ray_query" : "acceleration_structure";
  default: return unsupported(type.id);
  }
}

std::string Types::arrayOf(std::string_view element, const Inst& array) {
  std::string text = "array<" + std::string(element);
  if (array.is(Op::OpTypeArray)) {
    const std::optional<uint64_t> length = ir::constantValue(p_.module, array[1]);
    text += ", " + (length ? std::to_string(*length) : std::string(overrideName(p_, array[1])));
  }
  return text + '>';
}

std::string Types::unsupported(Id type) {
  ir::Diagnostic diagnostic =
      ir::error(p_.module.def(type), "WGSL has no type like " + ir::describeType(p_.module, type));
  if (p_.text.loc != ir::Loc::None)
    diagnostic.loc = p_.text.loc;
  p_.fail(std::move(diagnostic));
  return "unsupported";
}

std::string Types::atomicName(Id type) {
  const Inst& inst = p_.module.def(type);
  return ir::isArray(p_.module, type) ? arrayOf(atomicName(inst[0]), inst)
                                      : "atomic<" + std::string(name({type})) + '>';
}

std::string_view Types::memberName(Id structType, uint32_t member) {
  const auto [found, isNew] = firstMember_.try_emplace(structType, memberNames_.size());
  if (isNew && p_.shortensMembers) {
    ShortNames names('a');
    for (uint32_t index = 0; index < p_.module.def(structType).size(); ++index)
      memberNames_.push_back(p_.names().keep(names[index]));
  } else if (isNew) {
    llvm::SmallDenseSet<llvm::StringRef, 32> taken;
    for (const ir::Member& each : ir::members(p_.module, structType)) {
      const uint32_t index = taken.size();
      Spelling text = toIdentifier(each.name);
      if (text.empty())
        appendNumber(text += "member", index);
      else if (isReserved(text.str()))
        text += '_';
      while (!taken.insert(memberNames_.emplace_back(p_.names().keep(text.str()))).second) {
        memberNames_.pop_back();
        appendNumber(text += '_', index);
      }
    }
  }
  return member < p_.module.def(structType).size() ? memberNames_[found->second + member] : "missing";
}

std::string_view Types::memberType(Id structType, uint32_t member) {
  const Id type = p_.module.def(structType)[member];
  return p_.atomics().member(structType, member) ? p_.names().keep(atomicName(type)) : name({type});
}

void Types::printStructs() {
  // Printing one adds those that it holds.
  for (size_t next = 0; next < structs_.size(); ++next) // It grows.
    printStruct(structs_[next].first, structs_[next].second);
}

void Types::printStruct(Id type, ir::Loc use) {
  const Inst& inst = p_.module.def(type);
  const ir::Loc loc = inst.loc != ir::Loc::None ? inst.loc : use;
  const target::MemberSizes sizes = p_.layouts().memberSizes(type);
  p_.paragraph(loc) << "struct " << Name{type};
  p_.open();
  if (inst.size() == 0)
    p_.line(loc) << "unused: u32,";
  for (uint32_t member = 0; member < inst.size(); ++member) {
    p_.line(loc);
    if (sizes[member])
      p_ << "@size(" << sizes[member] << ") ";
    p_ << memberName(type, member) << ": " << memberType(type, member) << ',';
  }
  p_.close();
}

} // namespace weave::wgsl
