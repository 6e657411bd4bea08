/// An `Interface` as the author of the shader thinks of it: a resource for each that the source declares, however many
/// bindings it became. The printers of TypeScript and of Rust differ only in how they spell this.
#pragma once

#include "host/code/names.h"
#include "host/code/value_types.h"
#include "host/interface.h"

namespace weave::host {

/// What fills one binding.
enum class ResourcePart : uint8_t { Buffer, Log, Texture, Sampler, ComparisonSampler, AccelerationStructure };

/// What the application hands over under one name.
struct CodeResource {
  CodeName name;
  /// Several for a combined image sampler, and for a sampler that both samples and compares.
  std::set<ResourcePart> parts;
  /// What a buffer holds, and the name of that as a type.
  TypeIndex type = 0;
  std::string typeName;
  /// The length of an array of resources, or 0 if the shader leaves it open.
  std::optional<uint32_t> count;

  bool has(ResourcePart part) const { return parts.contains(part); }
};

struct CodeBinding {
  uint32_t number = 0;
  BindingLayout layout;
  /// An index into the pipeline's resources.
  size_t resource = 0;
  ResourcePart part = ResourcePart::Buffer;
  /// Which element of the resource, unless the binding takes all of it.
  std::optional<uint32_t> element;
};

struct CodeGroup {
  std::vector<CodeBinding> bindings;
  /// The indices of the resources that the bindings are filled from.
  std::set<size_t> resources;
};

struct VertexAttribute {
  CodeName name;
  uint32_t location = 0;
  std::string format;
  /// In the one interleaved buffer.
  uint32_t offset = 0;
};

struct ColorTarget {
  CodeName name;
  uint32_t location = 0;
};

struct CodePipeline {
  CodeName name;
  std::string label;
  /// A compute or a vertex shader.
  const EntryPoint* first = nullptr;
  const EntryPoint* fragment = nullptr;
  std::vector<CodeResource> resources;
  std::vector<CodeGroup> groups;
  /// The push constants, if they are immediate data.
  std::optional<TypeIndex> immediates;
  std::vector<VertexAttribute> attributes;
  /// A runtime array with a struct of all `attributes`, if there are any.
  std::optional<TypeIndex> vertices;
  std::vector<ColorTarget> targets;

  bool isCompute() const { return first->stage == target::kComputeStage; }
};

/// A specialization constant.
struct CodeOverride {
  CodeName name;
  Scalar type = Scalar::U32;
  const Override* value = nullptr;
  /// For a 64-bit integer that takes two overrides. `value` is then the low word.
  const Override* highWord = nullptr;
};

struct StructNames {
  CodeName name;
  std::vector<CodeName> members;
};

/// It points into the interface.
struct CodeModel {
  ValueTypes types;
  /// Each struct that a pipeline uses. One comes after those that it holds.
  std::map<TypeIndex, StructNames> structs;
  /// Each type that a buffer or the immediate data hold, with the least number of bytes that WebGPU takes for it.
  std::map<TypeIndex, uint32_t> minSizes;
  std::vector<CodePipeline> pipelines;
  std::vector<CodeOverride> overrides;
  /// Null unless the shader has something to log.
  const LogTable* log = nullptr;

  static CodeModel of(const Interface& interface);
};

/// The key of an override in a pipeline's `constants`.
std::string keyOf(const Override& constant);

} // namespace weave::host
