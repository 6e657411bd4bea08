#include "host/limits.h"

#include "host/binding_plan.h"

#include <llvm/ADT/MapVector.h>
#include <llvm/Support/MathExtras.h>

#include <algorithm>

namespace weave::host {
namespace {

using target::BindingClass;
using target::BindingType;

struct Limit {
  std::string_view name;
  uint64_t byDefault;
  /// What is counted, for a message.
  std::string_view unit;
};

constexpr Limit kBindGroups{"maxBindGroups", 4, "bind groups"};
constexpr Limit kBindingNumbers{"maxBindingsPerBindGroup", kBindingsPerGroup, "binding numbers in a group"};
constexpr Limit kTextures{"maxSampledTexturesPerShaderStage", 16, "sampled textures"};
constexpr Limit kSamplers{"maxSamplersPerShaderStage", 16, "samplers"};
constexpr Limit kStorageBuffers{"maxStorageBuffersPerShaderStage", 8, "storage buffers"};
constexpr Limit kStorageTextures{"maxStorageTexturesPerShaderStage", 4, "storage textures"};
constexpr Limit kUniformBuffers{"maxUniformBuffersPerShaderStage", 12, "uniform buffers"};
constexpr Limit kUniformBytes{"maxUniformBufferBindingSize", 64 << 10, "bytes in a uniform buffer"};
constexpr Limit kStorageBytes{"maxStorageBufferBindingSize", 128 << 20, "bytes in a storage buffer"};
constexpr Limit kBufferBytes{"maxBufferSize", 256 << 20, "bytes in a buffer"};
constexpr Limit kAttributes{"maxVertexAttributes", 16, "vertex attributes"};
constexpr Limit kVaryings{"maxInterStageShaderVariables", 16, "variables between the stages"};
constexpr Limit kColorTargets{"maxColorAttachments", 8, "color targets"};
constexpr Limit kWorkgroupBytes{"maxComputeWorkgroupStorageSize", 16 << 10, "bytes of workgroup memory"};
constexpr Limit kInvocations{"maxComputeInvocationsPerWorkgroup", 256, "invocations in a workgroup"};
constexpr Limit kWorkgroupExtents[] = {{"maxComputeWorkgroupSizeX", 256, "invocations along x"},
                                       {"maxComputeWorkgroupSizeY", 256, "invocations along y"},
                                       {"maxComputeWorkgroupSizeZ", 64, "invocations along z"}};
constexpr Limit kImmediateBytes{"maxImmediateSize", 64, "bytes of immediate data"};
// wgpu has none of these unless it is asked.
constexpr Limit kWgpuImmediateBytes{"maxImmediateSize", 0, "bytes of immediate data"};
constexpr Limit kArrayElements{"maxBindingArrayElementsPerShaderStage", 0, "elements of binding arrays"};
constexpr Limit kSamplerArrayElements{"maxBindingArraySamplerElementsPerShaderStage", 0, "elements of sampler arrays"};
constexpr Limit kAccelerationStructures{"maxAccelerationStructuresPerShaderStage", 0, "acceleration structures"};
constexpr Limit kAccelerationStructureElements{"maxBindingArrayAccelerationStructureElementsPerShaderStage", 0,
                                               "elements of arrays of acceleration structures"};

/// WebGPU counts each workgroup variable as a multiple of this many bytes.
constexpr uint64_t kWorkgroupGranule = 16;

const Limit& countedBy(BindingType type) {
  switch (classOf(type)) {
  case BindingClass::Buffer: return type == BindingType::Uniform ? kUniformBuffers : kStorageBuffers;
  case BindingClass::Sampler: return kSamplers;
  case BindingClass::Texture: return kTextures;
  case BindingClass::AccelerationStructure: return kAccelerationStructures;
  case BindingClass::StorageTexture: break;
  }
  return kStorageTextures;
}

/// What one entry point needs of each limit.
class Needs {
public:
  struct Need {
    uint64_t value = 0;
    /// The first place that passes the default, or null.
    const ir::Inst* site = nullptr;
  };

  Needs(const Interface& interface, const EntryPoint& entry, const EntrySites& sites) {
    for (const uint32_t index : entry.bindings)
      addBinding(interface.bindings[index], sites.bindings.at(index));
    if (entry.usesPushConstants && !interface.pushConstants->slot)
      reach(interface.target == target::Target::wgpu() ? kWgpuImmediateBytes : kImmediateBytes,
            interface.pushConstants->size, sites.pushConstants);
    if (entry.stage == target::kComputeStage)
      addWorkgroup(entry, sites);
    else
      addLocations(entry.stage, sites);
  }

  const auto& all() const { return needs_; }

private:
  void reach(const Limit& limit, uint64_t value, const ir::Inst* site) {
    Need& need = needs_[&limit];
    need.value = std::max(need.value, value);
    if (!need.site && value > limit.byDefault)
      need.site = site;
  }

  void count(const Limit& limit, uint64_t more, const ir::Inst* site) {
    reach(limit, llvm::SaturatingAdd(needs_[&limit].value, more), site);
  }

  void addBinding(const Binding& binding, const ir::Inst* site) {
    const BindingLayout& layout = binding.layout;
    reach(kBindGroups, uint64_t{binding.slot.group} + 1, site);
    reach(kBindingNumbers, uint64_t{binding.slot.binding} + 1, site);
    count(layout.count ? kArrayElements : countedBy(layout.type), std::max(layout.count.value_or(1), 1U), site);
    if (layout.count && classOf(layout.type) == BindingClass::Sampler)
      count(kSamplerArrayElements, std::max(*layout.count, 1U), site);
    if (layout.count && layout.type == BindingType::AccelerationStructure)
      count(kAccelerationStructureElements, std::max(*layout.count, 1U), site);
    reach(layout.type == BindingType::Uniform ? kUniformBytes : kStorageBytes, layout.minBindingSize, site);
    reach(kBufferBytes, layout.minBindingSize, site);
  }

  void addWorkgroup(const EntryPoint& entry, const EntrySites& sites) {
    uint64_t invocations = 1;
    for (size_t axis = 0; axis < entry.workgroupSize.size(); ++axis) {
      reach(kWorkgroupExtents[axis], entry.workgroupSize[axis].value, sites.function);
      invocations = llvm::SaturatingMultiply<uint64_t>(invocations, entry.workgroupSize[axis].value);
    }
    reach(kInvocations, invocations, sites.function);
    for (const EntrySites::WorkgroupVariable& variable : sites.workgroupMemory)
      count(kWorkgroupBytes, llvm::alignTo(variable.bytes, kWorkgroupGranule), variable.use);
  }

  void addLocations(target::StageBit stage, const EntrySites& sites) {
    const bool isVertex = stage == target::kVertexStage;
    for (const auto& [location, site] : sites.inputs)
      reach(isVertex ? kAttributes : kVaryings, uint64_t{location} + 1, site);
    // Clip distances take the last locations away. A fragment shader's built-ins only count.
    for (const auto& [location, site] : sites.outputs)
      reach(isVertex ? kVaryings : kColorTargets, uint64_t{location} + 1 + (isVertex ? sites.builtInVaryings : 0),
            site);
    if (!isVertex)
      reach(kVaryings, sites.inputs.size() + sites.builtInVaryings, sites.function);
  }

  llvm::SmallMapVector<const Limit*, Need, 16> needs_;
};

} // namespace

std::vector<ir::Diagnostic> findLimits(Interface& interface, llvm::ArrayRef<EntrySites> sites) {
  std::vector<ir::Diagnostic> warnings;
  for (size_t index = 0; index < sites.size(); ++index) {
    const EntryPoint& entry = interface.entryPoints[index];
    const Needs needs(interface, entry, sites[index]);
    for (const auto& [limit, need] : needs.all()) {
      if (!need.site)
        continue;
      const std::string name(limit->name);
      interface.limits[name] = std::max(interface.limits[name], need.value);
      warnings.push_back(ir::warning(*need.site, "`" + entry.originalName + "` needs " + std::to_string(need.value) +
                                                     " " + std::string(limit->unit) + ", and the default of " + name +
                                                     " is " + std::to_string(limit->byDefault))
                             .help("pass the reflection's `limits` as `requiredLimits`; not every device has as much"));
    }
  }
  return warnings;
}

} // namespace weave::host
