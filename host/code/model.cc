#include "host/code/model.h"

#include "host/code/text.h"
#include "target/texel_formats.h"

#include <llvm/ADT/STLExtras.h>
#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/MathExtras.h>

#include <algorithm>

namespace weave::host {
namespace {

using target::BindingClass;

/// The scalar that holds the bits of one channel of a format. `encoding` is `float`, `sint`, `unorm` or the like.
Scalar channelScalar(llvm::StringRef encoding, uint32_t bits) {
  if (encoding == "float")
    return bits == 16 ? Scalar::F16 : bits == 32 ? Scalar::F32 : Scalar::F64;
  if (encoding.starts_with("s"))
    return bits == 8 ? Scalar::I8 : bits == 16 ? Scalar::I16 : bits == 32 ? Scalar::I32 : Scalar::I64;
  return bits == 8 ? Scalar::U8 : bits == 16 ? Scalar::U16 : bits == 32 ? Scalar::U32 : Scalar::U64;
}

/// For a GPUVertexFormat such as `float32x3`.
TypeIndex attributeType(ValueTypes& types, llvm::StringRef format) {
  const llvm::StringRef encoding = format.take_while(llvm::isAlpha);
  const auto [width, count] = format.drop_front(encoding.size()).split('x');
  uint32_t bits = 32;
  width.getAsInteger(10, bits);
  return types.scalarOrVector(channelScalar(encoding, bits), count.empty() ? 1 : count.front() - '0');
}

/// For a GPUTextureFormat such as `rgba8unorm`. A texel whose channels are not whole bytes is one `u32`.
TypeIndex texelType(ValueTypes& types, llvm::StringRef format) {
  const size_t channels = format.find_first_not_of("rgba");
  format = format.drop_front(channels);
  uint32_t bits = 0;
  format.consumeInteger(10, bits);
  return bits % 8 ? types.scalarOrVector(Scalar::U32) : types.scalarOrVector(channelScalar(format, bits), channels);
}

bool hasOrigin(const Binding& binding, OriginKind kind) { return binding.origin && binding.origin->kind == kind; }

ResourcePart partOf(const Binding& binding) {
  switch (classOf(binding.layout.type)) {
  case BindingClass::Buffer: return hasOrigin(binding, OriginKind::Log) ? ResourcePart::Log : ResourcePart::Buffer;
  case BindingClass::Sampler:
    return binding.layout.type == target::BindingType::Comparison ? ResourcePart::ComparisonSampler
                                                                  : ResourcePart::Sampler;
  case BindingClass::AccelerationStructure: return ResourcePart::AccelerationStructure;
  default: return ResourcePart::Texture;
  }
}

/// Builds the parts of a model that belong to one pipeline.
class PipelineBuilder {
public:
  PipelineBuilder(const Interface& interface, std::span<const TypeIndex> imported, CodeModel& model,
                  CodePipeline& result)
      : interface_(interface), imported_(imported), model_(model), types_(model.types), result_(result) {}

  void build(const Pipeline& pipeline) {
    result_.label = pipeline.name;
    result_.first = &interface_.entryPoints[pipeline.entryPoints.front()];
    if (pipeline.entryPoints.size() > 1)
      result_.fragment = &interface_.entryPoints[pipeline.entryPoints.back()];
    for (const std::vector<LayoutEntry>& group : pipeline.bindGroups)
      for (const LayoutEntry& entry : group)
        if (const Binding& binding = interface_.bindings[entry.bindings.front()];
            hasOrigin(binding, OriginKind::SplitSampler))
          combined_.insert(sourceOf(binding));
    for (const std::vector<LayoutEntry>& group : pipeline.bindGroups) {
      result_.groups.emplace_back();
      for (const LayoutEntry& entry : group)
        addBinding(entry);
    }
    finishResources();
    addImmediates();
    addVertices();
    addTargets();
  }

private:
  /// The slot in the SPIR-V, and which of the resources that may share it.
  enum class Sharer : uint8_t { Buffer, NewBuffer, Texture, Sampler };
  using ResourceKey = std::pair<target::BindingSlot, Sharer>;

  /// What is known of a resource until all its bindings have been seen.
  struct Draft {
    /// The binding that names it.
    const Binding* namer = nullptr;
    std::optional<TypeIndex> type;
    uint32_t minSize = 0;
  };

  static target::BindingSlot sourceOf(const Binding& binding) {
    return binding.origin ? binding.origin->from.value_or(binding.slot) : binding.slot;
  }

  ResourceKey keyOf(const Binding& binding) const {
    const target::BindingSlot slot = sourceOf(binding);
    const BindingClass bindingClass = classOf(binding.layout.type);
    if (bindingClass == BindingClass::Buffer)
      return {slot, binding.origin && !binding.origin->from ? Sharer::NewBuffer : Sharer::Buffer};
    const bool isOwnSampler = bindingClass == BindingClass::Sampler &&
                              (hasOrigin(binding, OriginKind::MovedSampler) || !combined_.contains(slot));
    return {slot, isOwnSampler ? Sharer::Sampler : Sharer::Texture};
  }

  /// Lower for a binding whose name is more likely the one in the source.
  static int nameRank(const Binding& binding) {
    return binding.originalName.empty()                                                                            ? 3
           : classOf(binding.layout.type) == BindingClass::Sampler && hasOrigin(binding, OriginKind::SplitSampler) ? 2
           : hasOrigin(binding, OriginKind::Duplicate)                                                             ? 1
                                                                                                                   : 0;
  }

  std::optional<TypeIndex> typeOf(const Binding& binding) {
    if (const target::TexelFormat* format =
            binding.origin ? target::findTexelFormat(binding.origin->format) : nullptr) {
      const TypeIndex texel = texelType(types_, format->name);
      return types_.runtimeArray(texel, types_[texel].size);
    }
    return binding.type ? std::optional(imported_[*binding.type]) : std::nullopt;
  }

  void mergeInto(std::optional<TypeIndex>& known, std::optional<TypeIndex> added) {
    if (added)
      known = types_.merge(known.value_or(*added), *added);
  }

  void addBinding(const LayoutEntry& entry) {
    const Binding& first = interface_.bindings[entry.bindings.front()];
    const auto [found, isNew] = indices_.try_emplace(keyOf(first), drafts_.size());
    const size_t index = found->second;
    if (isNew) {
      drafts_.push_back({&first});
      result_.resources.emplace_back();
    }
    Draft& draft = drafts_[index];
    for (const uint32_t each : entry.bindings) {
      const Binding& binding = interface_.bindings[each];
      if (nameRank(binding) < nameRank(*draft.namer))
        draft.namer = &binding;
      mergeInto(draft.type, typeOf(binding));
    }
    draft.minSize = std::max(draft.minSize, entry.layout.minBindingSize);

    CodeBinding binding{entry.slot.binding, entry.layout, index, partOf(first)};
    CodeResource& resource = result_.resources[index];
    resource.parts.insert(binding.part);
    if (first.origin && first.origin->element) {
      binding.element = first.origin->element->index;
      resource.count = std::max(resource.count.value_or(0), first.origin->element->length);
    } else if (entry.layout.count) {
      resource.count = entry.layout.count;
    }
    result_.groups.back().bindings.push_back(binding);
    result_.groups.back().resources.insert(index);
  }

  /// GLSL's blocks often have no name but their type's.
  std::string fallbackName(const Draft& draft) const {
    const Binding& binding = *draft.namer;
    if (hasOrigin(binding, OriginKind::PushConstants))
      return "push_constants";
    if (draft.type && llvm::any_of(types_[*draft.type].name, llvm::isAlpha))
      return types_[*draft.type].name;
    return concat("binding_", sourceOf(binding).group, "_", sourceOf(binding).binding);
  }

  std::string_view nameOf(const Binding& binding) const {
    if (hasOrigin(binding, OriginKind::Log))
      return "log";
    if (hasOrigin(binding, OriginKind::DrawParameters))
      return "draw_parameters";
    const std::string_view name = binding.originalName;
    return binding.origin && binding.origin->element ? name.substr(0, name.rfind('[')) : name;
  }

  void finishResources() {
    NameScope names;
    NameScope typeNames;
    // The shader's own names come first, so that `--log` renames none of them.
    for (const bool isLog : {false, true}) {
      for (auto [resource, draft] : llvm::zip(result_.resources, drafts_)) {
        if (resource.has(ResourcePart::Log) != isLog)
          continue;
        resource.name = names.claim(nameOf(*draft.namer), fallbackName(draft));
        if (!resource.has(ResourcePart::Buffer))
          continue;
        resource.type = draft.type ? *draft.type : types_.runtimeArray(types_.scalarOrVector(Scalar::U32), 4);
        resource.typeName = typeNames.claimType(resource.name.identifier, "Buffer").identifier;
        addBufferType(resource.type, draft.minSize);
      }
    }
  }

  void addBufferType(TypeIndex type, uint32_t minSize) {
    uint32_t& known = model_.minSizes[type];
    known = std::max(known, minSize);
  }

  void addImmediates() {
    if (!interface_.pushConstants || interface_.pushConstants->slot)
      return;
    for (const EntryPoint* entry : {result_.first, result_.fragment})
      if (entry && entry->pushConstantType)
        mergeInto(result_.immediates, imported_[*entry->pushConstantType]);
    if (result_.immediates)
      addBufferType(*result_.immediates, interface_.pushConstants->size);
  }

  void addVertices() {
    NameScope names;
    std::vector<DataMember> members;
    uint32_t offset = 0;
    for (const StageVariable& input : result_.first->inputs) {
      const CodeName name = names.claim(input.originalName, concat("location", input.location));
      const TypeIndex type = attributeType(types_, input.format);
      members.push_back({name.identifier, offset, type});
      result_.attributes.push_back({name, input.location, input.format, offset});
      offset += llvm::alignTo(types_[type].size, 4);
    }
    if (members.empty())
      return;
    result_.vertices = types_.runtimeArray(types_.structOf("Vertex", std::move(members)), offset);
    addBufferType(*result_.vertices, 0);
  }

  void addTargets() {
    if (!result_.fragment)
      return;
    NameScope names;
    for (const StageVariable& output : result_.fragment->outputs)
      if (output.blendSource.value_or(0) == 0)
        result_.targets.push_back(
            {names.claim(output.originalName, concat("location", output.location)), output.location});
  }

  const Interface& interface_;
  std::span<const TypeIndex> imported_;
  CodeModel& model_;
  ValueTypes& types_;
  CodePipeline& result_;
  /// The slots in the SPIR-V that hold a combined image sampler.
  std::set<target::BindingSlot> combined_;
  std::map<ResourceKey, size_t> indices_;
  /// One for each resource.
  std::vector<Draft> drafts_;
};

/// Names the structs that the buffers hold. Others were only steps in merging.
void nameStructs(CodeModel& model) {
  // A struct without a name is called after the first resource or member that holds it.
  std::map<TypeIndex, std::string> holders;
  for (const CodePipeline& pipeline : model.pipelines) {
    for (const CodeResource& resource : pipeline.resources)
      if (resource.has(ResourcePart::Buffer))
        holders.try_emplace(resource.type, resource.typeName);
    if (pipeline.immediates)
      holders.try_emplace(*pipeline.immediates, "PushConstants");
    if (pipeline.vertices)
      holders.try_emplace(*pipeline.vertices, "Vertex");
  }
  for (auto index = static_cast<TypeIndex>(model.types.size()); index-- > 0;) {
    const auto holder = holders.find(index);
    if (holder == holders.end())
      continue;
    if (model.types[index].kind == DataType::Kind::Array)
      holders.try_emplace(model.types[index].element, holder->second);
    for (const DataMember& member : model.types[index].members)
      holders.try_emplace(member.type, llvm::any_of(member.name, llvm::isAlpha) ? member.name : "Struct");
  }
  NameScope names;
  for (const bool isNamed : {true, false}) {
    for (const auto& [index, holder] : holders) {
      const DataType& type = model.types[index];
      if (type.kind != DataType::Kind::Struct || type.name.empty() == isNamed)
        continue;
      StructNames& named = model.structs[index];
      named.name = names.claimType(type.name, holder);
      NameScope members;
      for (const DataMember& member : type.members)
        named.members.push_back(members.claim(member.name, concat("member", named.members.size())));
    }
  }
}

std::vector<CodeOverride> overridesOf(const Interface& interface) {
  std::map<uint32_t, const Override*> highWords;
  for (const Override& constant : interface.overrides)
    if (constant.highWordOf)
      highWords[*constant.highWordOf] = &constant;
  std::vector<CodeOverride> overrides;
  NameScope names;
  for (const Override& constant : interface.overrides) {
    if (constant.highWordOf)
      continue;
    CodeOverride& added = overrides.emplace_back(
        CodeOverride{names.claim(constant.originalName, "constant_" + keyOf(constant)), constant.type, &constant});
    if (const auto high = constant.id ? highWords.find(*constant.id) : highWords.end(); high != highWords.end()) {
      added.highWord = high->second;
      added.type = high->second->type == Scalar::I32 ? Scalar::I64 : Scalar::U64;
    }
  }
  return overrides;
}

} // namespace

CodeModel CodeModel::of(const Interface& interface) {
  CodeModel model;
  const std::vector<TypeIndex> imported = model.types.import(interface.types);
  NameScope names;
  for (const Pipeline& pipeline : interface.pipelines) {
    CodePipeline added{.name = names.claim(pipeline.name, "pipeline")};
    PipelineBuilder(interface, imported, model, added).build(pipeline);
    model.pipelines.push_back(std::move(added));
  }
  nameStructs(model);
  model.overrides = overridesOf(interface);
  if (interface.log && !interface.log->sites.empty())
    model.log = &*interface.log;
  return model;
}

std::string keyOf(const Override& constant) { return constant.id ? std::to_string(*constant.id) : constant.name; }

} // namespace weave::host
