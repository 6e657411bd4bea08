#include "wgsl/resources.h"

#include "ir/analysis/entry_points.h"
#include "ir/decorations.h"
#include "ir/type_names.h"
#include "target/atomics.h"
#include "target/texel_formats.h"
#include "wgsl/declarations.h"
#include "wgsl/globals.h"
#include "wgsl/types.h"
#include "wgsl/variables.h"

#include <llvm/ADT/SetVector.h>

#include <algorithm>

namespace weave::wgsl {
namespace {

using target::ResourceKind;

constexpr std::string_view kAccessNames[] = {"read", "write", "read_write", "atomic"};

void printTextureType(Printer& p, const target::Resource& resource, const ir::VariableUse& use) {
  const ir::ImageType image = *ir::imageIn(p.module, resource.type);
  const target::TexelFormat* format = target::findTexelFormat(image.format);
  std::string dimension(viewDimension(image));
  std::ranges::replace(dimension, '-', '_');
  if (dimension.empty() || (image.storage && !format))
    p.fail(ir::error(*use.first, "WGSL has no texture type for " + ir::describe(p.module, resource.id())));
  else if (image.storage)
    p << "texture_storage_" << dimension << '<' << format->name << ", "
      << kAccessNames[ir::word(textureAccess(p.module, p.variableUses(), use))] << '>';
  else if (target::isDepthTexture(p.module, use))
    p << (image.multisampled ? "texture_depth_multisampled_" : "texture_depth_") << dimension;
  else
    p << (image.multisampled ? "texture_multisampled_" : "texture_") << dimension << '<'
      << (ir::isFloat(p.module, image.sampledType)     ? "f32"
          : texelSign(p.module, image) == Sign::Signed ? "i32"
                                                       : "u32")
      << '>';
}

void printResourceType(Printer& p, const target::Resource& resource, const ir::VariableUse& use) {
  if (resource.array) {
    p.enable("wgpu_binding_array");
    p << "binding_array<";
  }
  if (resource.kind == ResourceKind::Image)
    printTextureType(p, resource, use);
  else if (resource.kind == ResourceKind::Sampler)
    p << (use.compares ? "sampler_comparison" : "sampler");
  else if (p.globals().unwrappedBuffers.contains(resource.id()))
    p << p.types().memberType(resource.type, 0);
  else
    p << Type{resource.type};
  if (!resource.array)
    return;
  if (const std::optional<uint32_t> count = ir::elementCount(p.module, resource.array))
    p << ", " << *count;
  p << '>';
}

void printResource(Printer& p, const target::Resource& resource, const ir::VariableUse& use) {
  const bool isImmediate = resource.kind == ResourceKind::PushConstants;
  if (resource.kind == ResourceKind::Other || resource.kind == ResourceKind::CombinedSampler ||
      (!resource.slot && !isImmediate))
    return p.fail(ir::error(*use.first, "WGSL cannot bind " + ir::describe(p.module, resource.id())));
  if (!isImmediate)
    p << "@group(" << resource.slot->group << ") @binding(" << resource.slot->binding << ") ";
  p << "var";
  if (isImmediate)
    p << "<immediate>";
  else if (resource.kind == ResourceKind::UniformBuffer)
    p << "<uniform>";
  else if (resource.kind == ResourceKind::StorageBuffer)
    p << "<storage, " << kAccessNames[ir::word(bufferAccess(p.module, p.atomics(), use))] << '>';
  p << ' ' << Name{resource.id()} << ": ";
  printResourceType(p, resource, use);
  p << ';';
}

/// The used resources, by slot.
llvm::SmallVector<target::Resource, 8> usedResources(const ir::Module& module, const ir::VariableUses& uses) {
  llvm::SmallVector<target::Resource, 8> list = target::resources(module);
  llvm::erase_if(list, [&](const target::Resource& resource) { return !uses.of(resource.id()).first; });
  if (!std::ranges::is_sorted(list, {}, &target::Resource::slot))
    std::ranges::stable_sort(list, {}, &target::Resource::slot);
  return list;
}

bool isUsedByVertexShader(const ir::Module& module, const ir::VariableUses& uses, const Inst* variable) {
  llvm::SmallVector<const ir::Function*, 4> shaders;
  for (Inst& inst : module.entryPoints)
    if (const ir::EntryPoint entry{inst}; entry.model() == spv::ExecutionModel::Vertex)
      shaders.push_back(&module.function(entry.function()));
  return llvm::any_of(uses.reachable(shaders), [&](const ir::Function* function) {
    return llvm::any_of(uses.in(*function), [&](const ir::VariableUse& use) { return use.variable == variable; });
  });
}

} // namespace

Access textureAccess(const ir::Module& module, const ir::VariableUses& uses, const ir::VariableUse& use) {
  if (use.atomic)
    return Access::Atomic;
  const std::optional<target::BindingType> fixed = target::fixedBindingType(module, use.variable->id);
  if (fixed == target::BindingType::ReadWrite)
    return Access::ReadWrite;
  if (fixed == target::BindingType::ReadOnly && !use.firstWrite)
    return Access::Read;
  if (use.firstWrite)
    return use.read ? Access::ReadWrite : Access::Write;
  // A texture that is only measured is `write`, which needs no feature, unless a vertex shader could not have that.
  return use.read || isUsedByVertexShader(module, uses, use.variable) ? Access::Read : Access::Write;
}

Access bufferAccess(const ir::Module& module, const target::AtomicMembers& atomics, const ir::VariableUse& use) {
  if (use.firstWrite || use.atomic ||
      target::fixedBindingType(module, use.variable->id) == target::BindingType::Storage)
    return Access::ReadWrite;
  llvm::SmallSetVector<Id, 16> types;
  types.insert(ir::pointee(module, use.variable->type));
  for (size_t next = 0; next < types.size(); ++next) {
    const Inst& type = module.def(types[next]);
    if (ir::isArray(module, type.id))
      types.insert(type[0]);
    for (uint32_t member = 0; type.is(Op::OpTypeStruct) && member < type.size(); ++member) {
      if (atomics.member(type.id, member))
        return Access::ReadWrite;
      types.insert(type[member]);
    }
  }
  return Access::Read;
}

Sign texelSign(const ir::Module& module, const ir::ImageType& image) {
  const target::TexelFormat* format = target::findTexelFormat(image.format);
  if (!image.storage || !format || format->channel == target::TexelFormat::Channel::Float)
    return signOf(module, image.sampledType);
  return format->channel == target::TexelFormat::Channel::Sint ? Sign::Signed : Sign::Unsigned;
}

std::string_view viewDimension(const ir::ImageType& image) {
  switch (image.dim) {
  case spv::Dim::Dim1D: return image.arrayed ? "" : "1d";
  case spv::Dim::Dim2D: return image.arrayed ? "2d-array" : "2d";
  case spv::Dim::Dim3D: return image.arrayed ? "" : "3d";
  case spv::Dim::Cube: return image.arrayed ? "cube-array" : "cube";
  default: return "";
  }
}

std::string slotType(const ir::Module& module, const target::StageSlot& slot) {
  constexpr std::string_view kScalarNames[] = {"bool", "u32", "f32"};
  const Id type = slot.values.front().type;
  if (slot.builtIn && slot.builtIn->builtIn == spv::BuiltIn::ClipDistance) {
    const uint32_t length = ir::isArray(module, type) ? *ir::elementCount(module, type) : 1;
    return "array<f32, " + std::to_string(length) + ">";
  }
  if (const Inst& own = ir::scalarOf(module, type); !slot.builtIn)
    if (const std::string_view name = ir::commonTypeName(own, slot.width, slot.isSigned); !name.empty())
      return std::string(name);
  std::string scalar = slot.builtIn ? std::string(kScalarNames[ir::word(slot.builtIn->scalar)])
                                    : ir::describeType(module, ir::scalarOf(module, type).id);
  if (!slot.builtIn && ir::isInt(module, type))
    scalar.front() = slot.isSigned ? 'i' : 'u';
  const uint32_t width = slot.builtIn ? slot.builtIn->components : slot.width;
  return width == 1 ? scalar : std::string{'v', 'e', 'c', static_cast<char>('0' + width), '<'}.append(scalar) + '>';
}

llvm::SmallPtrSet<const Inst*, 16> parameterInputs(Printer& p) {
  const ir::VariableUses& uses = p.variableUses();
  llvm::SmallPtrSet<const Inst*, 16> inputs;
  for (const Inst* variable : p.globals().variables)
    if (variable->as<spv::StorageClass>(0) == spv::StorageClass::Input)
      inputs.insert(variable);
  for (const ir::Function* function : p.module.functions)
    for (const ir::VariableUse& use : uses.in(*function))
      if (use.firstWrite || use.firstEscape || uses.isCalled(*function))
        inputs.erase(use.variable);
  return inputs;
}

void printResources(Printer& p, Output& output) {
  const ir::VariableUses& uses = p.variableUses();
  bool isFirst = true;
  const auto start = [&](const Inst& variable) {
    const ir::Loc loc = variable.loc != ir::Loc::None ? variable.loc : p.firstUse(variable.id);
    std::exchange(isFirst, false) ? p.paragraph(loc) : p.line(loc);
  };
  for (const target::Resource& resource : usedResources(p.module, uses)) {
    start(*resource.variable);
    printResource(p, resource, uses.of(resource.id()));
    output.globals.emplace_back(resource.id(), p.globalName(resource.id()));
  }

  isFirst = true;
  const auto parameters = parameterInputs(p);
  for (const Inst& inst : llvm::make_pointee_range(p.globals().variables)) {
    const auto storage = inst.as<spv::StorageClass>(0);
    if ((storage != spv::StorageClass::Input && storage != spv::StorageClass::Output) || parameters.contains(&inst))
      continue;
    start(inst);
    p << "var<private> " << Name{inst.id} << ": " << Type{ir::pointee(p.module, inst.type)};
    if (inst[1] && !hasLateInitializer(p, inst))
      p << " = " << Value{inst[1]};
    p << ';';
  }
}

} // namespace weave::wgsl
