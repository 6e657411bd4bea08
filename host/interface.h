/// All that an application must know to use one WGSL file. The reflection file and the generated host code are
/// printers of this value, and docs/reflection.md describes its parts.
///
/// A `name` is a WGSL identifier. An `originalName` is the module's text, which may be empty or hold any bytes.
#pragma once

#include "host/data_type.h"
#include "host/log_table.h"
#include "host/origin.h"
#include "target/binding_type.h"
#include "target/built_ins.h"

#include <array>
#include <map>
#include <set>
#include <span>

namespace weave::host {

/// A GPUBindGroupLayoutEntry, without its number.
struct BindingLayout {
  /// `target::StageBit`s, which are GPUShaderStage's.
  uint32_t visibility = 0;
  target::BindingType type = target::BindingType::Uniform;
  /// For a buffer.
  uint32_t minBindingSize = 0;
  /// For both kinds of texture: "2d", "cube-array" and so on.
  std::string_view viewDimension;
  bool multisampled = false;
  /// For a storage texture: its GPUTextureFormat.
  std::string_view format;
  /// The length of one of wgpu's binding arrays, or 0 if the shader leaves it open.
  std::optional<uint32_t> count;

  bool operator==(const BindingLayout&) const = default;
};

/// One resource variable of the WGSL. Several may have one slot.
struct Binding {
  std::string name;
  std::string originalName;
  target::BindingSlot slot;
  BindingLayout layout;
  /// None if it is bound as for the SPIR-V.
  std::optional<Origin> origin;
  /// What the SPIR-V declares a buffer, or the push constants, to hold. The draw parameters have a type too.
  std::optional<TypeIndex> type;
};

/// An input or an output that has a location.
struct StageVariable {
  uint32_t location = 0;
  std::string originalName;
  /// The WGSL type, such as "vec3<f32>".
  std::string type;
  /// For a vertex input, the GPUVertexFormat that fills it exactly.
  std::string format;
  std::optional<uint32_t> blendSource;
};

struct Override {
  /// Its `@id`, which is its key in a pipeline's `constants`. Without one, the key is `name`.
  std::optional<uint32_t> id;
  /// Its SpecId, if another linked module has that for a different constant.
  std::optional<uint32_t> originalId;
  /// With `originalId`: the file name of its module.
  std::string input;
  /// If it holds the high 32 bits of a 64-bit constant: the `id` of the override with the low ones.
  std::optional<uint32_t> highWordOf;
  std::string name;
  std::string originalName;
  /// Bool, U32, I32, F16 or F32. On wgpu, also a 64-bit type.
  Scalar type = Scalar::U32;
  /// 0 or 1 for a bool. It need not be finite.
  double defaultValue = 0;
};

/// One dimension of a workgroup.
struct WorkgroupExtent {
  /// With each override at its default.
  uint32_t value = 1;
  /// The overrides that it depends on, as indices into `Interface::overrides`.
  std::vector<uint32_t> overrides;
  /// It is computed from them, and is not simply the only one's value.
  bool isComputed = false;
};

struct EntryPoint {
  std::string name;
  std::string originalName;
  /// The file name of the input that it is from, if several were linked.
  std::string input;
  target::StageBit stage = target::kComputeStage;
  /// For a compute shader.
  std::array<WorkgroupExtent, 3> workgroupSize;
  /// What it uses, as indices into `Interface::bindings`, in order.
  std::vector<uint32_t> bindings;
  bool usesPushConstants = false;
  /// What it declares them to hold, if it uses them.
  std::optional<TypeIndex> pushConstantType;
  /// By location.
  std::vector<StageVariable> inputs;
  std::vector<StageVariable> outputs;
  /// False for a vertex shader that sets a PointSize, which WebGPU would ignore.
  bool drawsPoints = true;

  /// The GPUPrimitiveTopologies that a vertex shader draws as on Vulkan.
  std::span<const std::string_view> topologies() const {
    static constexpr std::string_view kAll[] = {"point-list", "line-list", "line-strip", "triangle-list",
                                                "triangle-strip"};
    return std::span(kAll).subspan(drawsPoints ? 0 : 1);
  }
};

/// One slot of a pipeline, for all its stages.
struct LayoutEntry {
  target::BindingSlot slot;
  BindingLayout layout;
  /// The variables behind it, as indices into `Interface::bindings`: the vertex shader's first. Never empty. Stages may
  /// declare different types for one buffer.
  std::vector<uint32_t> bindings;
};

struct Pipeline {
  /// Any text. No two pipelines have one name.
  std::string name;
  /// Indices into `Interface::entryPoints`: a compute shader, or a vertex shader and then its fragment shader, if any.
  std::vector<uint32_t> entryPoints;
  /// From group 0 on, each sorted by binding. A group before the last may be empty.
  std::vector<std::vector<LayoutEntry>> bindGroups;
};

struct PushConstants {
  /// The uniform buffer that holds them. None if they are immediate data.
  std::optional<target::BindingSlot> slot;
  /// In bytes: the most that an entry point needs.
  uint32_t size = 0;
};

struct Interface {
  target::Target target = target::Target::web();
  std::vector<EntryPoint> entryPoints;
  /// Sorted by slot, without those that no entry point uses.
  std::vector<Binding> bindings;
  std::vector<Pipeline> pipelines;
  std::optional<PushConstants> pushConstants;
  std::vector<Override> overrides;
  std::vector<DataType> types;
  /// GPUFeatureNames, or wgpu's in lower case with hyphens.
  std::set<std::string> features;
  std::set<std::string> languageFeatures;
  /// The limits that are above WebGPU's defaults, by their names in GPUSupportedLimits.
  std::map<std::string, uint64_t> limits;
  /// What changed for the application, in words. They may hold any text of the module's.
  std::vector<std::string> notes;
  /// With `--log`: what the records in the log buffer stand for.
  std::optional<LogTable> log;
};

} // namespace weave::host
