#include "passes/bindings/set_binding_types.h"

#include "ir/analysis/entry_points.h"
#include "ir/decorations.h"
#include "ir/images.h"
#include "ir/types.h"
#include "target/resources.h"

#include <llvm/ADT/DenseSet.h>

namespace weave::passes {
namespace {

using namespace ir;
using namespace target;
using enum BindingType;

BindingClass classOf(const Module& module, const Resource& resource) {
  if (resource.kind == ResourceKind::Sampler)
    return BindingClass::Sampler;
  if (resource.kind == ResourceKind::AccelerationStructure)
    return BindingClass::AccelerationStructure;
  if (resource.kind != ResourceKind::Image)
    return BindingClass::Buffer;
  return imageIn(module, resource.type)->storage ? BindingClass::StorageTexture : BindingClass::Texture;
}

/// Why a texture with this `use` cannot be bound as `type`. Empty if it can.
std::string_view textureObstacle(const Module& module, const VariableUse& use, BindingType type) {
  const ImageType image = *imageIn(module, use.variable->type);
  if (!isFloat(module, image.sampledType)) {
    if (isSigned(module, image.sampledType))
      return type == Sint ? "" : "it holds signed integers";
    return type == Uint ? "" : "it holds unsigned integers";
  }
  if (type == Sint || type == Uint)
    return "it holds floats";
  if (isDepthTexture(module, use) != (type == Depth))
    return type == Depth ? "WGSL has no depth texture of its dimension" : "it is compared with";
  return type == Float && image.multisampled ? "it is multisampled" : "";
}

/// Why a resource with this `use` cannot be bound as `type`. Empty if it can.
std::string_view obstacle(const Module& module, const Resource& resource, const VariableUse& use, BindingType type) {
  switch (classOf(type)) {
  case BindingClass::Buffer:
    if ((resource.kind == ResourceKind::UniformBuffer) != (type == Uniform))
      return type == Uniform ? "it is a storage buffer" : "it is a uniform buffer";
    break;
  case BindingClass::Sampler:
    return use.compares == (type == Comparison) ? "" : use.compares ? "it compares" : "it does not compare";
  case BindingClass::Texture: return textureObstacle(module, use, type);
  case BindingClass::AccelerationStructure: break;
  case BindingClass::StorageTexture:
    if (use.atomic != (type == Atomic))
      return use.atomic ? "it is used atomically" : "it is not used atomically";
    if (use.read && type == WriteOnly)
      return "it is read";
    break;
  }
  if (type != ReadOnlyStorage && type != ReadOnly)
    return "";
  return use.firstWrite ? "it is written" : use.atomic ? "it is used atomically" : "";
}

llvm::DenseSet<Id> usedByVertexShaders(const Module& module, const VariableUses& uses) {
  llvm::DenseSet<Id> variables;
  for (Inst& inst : module.entryPoints)
    if (const EntryPoint entry{inst}; entry.model() == spv::ExecutionModel::Vertex)
      for (const VariableUse& use : uses.below(module.function(entry.function())))
        variables.insert(use.variable->id);
  return variables;
}

/// WebGPU lets no filtering sampler meet a texture that cannot be filtered.
llvm::Error checkFiltering(const Module& module, const VariableUses& uses) {
  llvm::Error errors = llvm::Error::success();
  module.forEachBodyInst([&](const Inst& inst) {
    const Inst* sampler = ImageAccess::describes(inst.op) ? uses.samplerRoot(inst[0]) : nullptr;
    const Inst* texture = sampler ? uses.root(inst[0]) : nullptr;
    if (texture && fixedBindingType(module, sampler->id) == Filtering && !canBeFiltered(module, *texture))
      errors =
          llvm::joinErrors(std::move(errors), error(inst, "--binding-type asks to bind " +
                                                              describe(module, sampler->id) + " as `filtering`, but " +
                                                              describe(module, texture->id) + " cannot be filtered")
                                                  .help("bind it as `non-filtering`, or the texture as `float`"));
  });
  return errors;
}

} // namespace

llvm::Error setBindingTypes(Module& module, const WgslOptions& options, const host::HostChanges& host) {
  const VariableUses uses(module);
  const llvm::DenseSet<Id> inVertexShader = usedByVertexShaders(module, uses);
  llvm::Error errors = llvm::Error::success();
  for (const Resource& resource : resources(module)) {
    const VariableUse& use = uses.of(resource.id());
    if (!resource.slot || !use.first || resource.kind == ResourceKind::PushConstants)
      continue;
    const std::optional<BindingType> type = host.fixedType(options, *resource.slot, classOf(module, resource));
    if (!type)
      continue;
    std::string_view why = obstacle(module, resource, use, *type);
    if (why.empty() && isWritable(*type) && inVertexShader.contains(resource.id()))
      why = "WebGPU gives a vertex shader no write access";
    if (why.empty())
      fixBindingType(module, resource.id(), *type);
    else
      errors = llvm::joinErrors(std::move(errors),
                                error(use.firstWrite && !isWritable(*type) ? *use.firstWrite : *use.first,
                                      "--binding-type asks to bind " + describe(module, resource.id()) + " as `" +
                                          std::string(nameOf(*type)) + "`, but " + std::string(why))
                                    .help("change the application's layout, or the shader"));
  }
  return llvm::joinErrors(std::move(errors), checkFiltering(module, uses));
}

} // namespace weave::passes
