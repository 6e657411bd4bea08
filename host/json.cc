#include "host/json.h"

#include "target/texel_formats.h"

#include <llvm/Support/JSON.h>
#include <llvm/Support/raw_ostream.h>

#include <algorithm>
#include <cmath>

namespace weave::host {
namespace {

using llvm::json::OStream;
using target::BindingClass;

/// It changes only when a key is removed or changes its meaning.
constexpr int kVersion = 1;

/// A module's text need not be UTF-8, and JSON's must.
llvm::json::Value text(std::string_view raw) {
  return llvm::json::isUTF8(raw) ? std::string(raw) : llvm::json::fixUTF8(raw);
}

const char* nameOf(OriginKind kind) {
  switch (kind) {
  case OriginKind::PushConstants: return "push-constants";
  case OriginKind::DrawParameters: return "draw-parameters";
  case OriginKind::Log: return "log";
  case OriginKind::SplitSampler: return "split-sampler";
  case OriginKind::MovedSampler: return "moved-sampler";
  case OriginKind::Duplicate: return "duplicate";
  case OriginKind::InputAttachment: return "input-attachment";
  case OriginKind::Moved: return "moved";
  case OriginKind::ArrayElement: return "array-element";
  case OriginKind::TexelBuffer: return "texel-buffer";
  }
  return "";
}

/// Writes `key` as a list with an object for each of `items`, whose attributes `write(json, item)` writes.
template <class Items, class Write>
void writeObjects(OStream& json, llvm::StringRef key, const Items& items, const Write& write) {
  json.attributeArray(key, [&] {
    for (const auto& item : items)
      json.object([&] { write(json, item); });
  });
}

template <class Strings>
void writeStrings(OStream& json, llvm::StringRef key, const Strings& strings) {
  json.attributeArray(key, [&] {
    for (const auto& string : strings)
      json.value(text(string));
  });
}

void writeIfSet(OStream& json, llvm::StringRef key, std::optional<uint32_t> value) {
  if (value)
    json.attribute(key, *value);
}

void writeSlot(OStream& json, target::BindingSlot slot) {
  json.attribute("group", slot.group);
  json.attribute("binding", slot.binding);
}

void writeStageVariable(OStream& json, const StageVariable& variable) {
  json.attribute("location", variable.location);
  json.attribute("name", text(variable.originalName));
  json.attribute("type", variable.type);
  if (!variable.format.empty())
    json.attribute("format", variable.format);
  writeIfSet(json, "blendSrc", variable.blendSource);
}

void writeWorkgroupSize(OStream& json, const std::array<WorkgroupExtent, 3>& size) {
  json.attribute("workgroupSize", llvm::json::Array{size[0].value, size[1].value, size[2].value});
  if (std::ranges::all_of(size, [](const WorkgroupExtent& extent) { return extent.overrides.empty(); }))
    return;
  json.attributeArray("workgroupSizeOverrides", [&] {
    for (const WorkgroupExtent& extent : size) {
      if (extent.overrides.empty())
        json.value(nullptr);
      else if (extent.isComputed)
        json.value(llvm::json::Object{{"computedFrom", llvm::json::Array(extent.overrides)}});
      else
        json.value(llvm::json::Object{{"override", extent.overrides.front()}});
    }
  });
}

void writeEntryPoint(OStream& json, const EntryPoint& entry) {
  json.attribute("name", text(entry.name));
  json.attribute("originalName", text(entry.originalName));
  if (!entry.input.empty())
    json.attribute("input", text(entry.input));
  json.attribute("stage", text(target::stageName(entry.stage)));
  if (entry.stage == target::kComputeStage)
    writeWorkgroupSize(json, entry.workgroupSize);
  if (entry.stage == target::kVertexStage)
    writeStrings(json, "topologies", entry.topologies());
  json.attribute("bindings", llvm::json::Array(entry.bindings));
  writeIfSet(json, "pushConstantType", entry.pushConstantType);
  writeObjects(json, "inputs", entry.inputs, writeStageVariable);
  writeObjects(json, "outputs", entry.outputs, writeStageVariable);
}

/// A GPUBindGroupLayoutEntry.
void writeLayout(OStream& json, uint32_t binding, const BindingLayout& layout) {
  json.attribute("binding", binding);
  json.attribute("visibility", layout.visibility);
  const llvm::json::Value type = text(target::nameOf(layout.type));
  switch (classOf(layout.type)) {
  case BindingClass::Buffer:
    json.attributeObject("buffer", [&] {
      json.attribute("type", type);
      json.attribute("minBindingSize", layout.minBindingSize);
    });
    break;
  case BindingClass::Sampler: json.attributeObject("sampler", [&] { json.attribute("type", type); }); break;
  case BindingClass::Texture:
    json.attributeObject("texture", [&] {
      json.attribute("sampleType", type);
      json.attribute("viewDimension", text(layout.viewDimension));
      json.attribute("multisampled", layout.multisampled);
    });
    break;
  case BindingClass::StorageTexture:
    json.attributeObject("storageTexture", [&] {
      json.attribute("access", type);
      json.attribute("format", text(layout.format));
      json.attribute("viewDimension", text(layout.viewDimension));
    });
    break;
  case BindingClass::AccelerationStructure: json.attributeObject("accelerationStructure", [] {}); break;
  }
  if (layout.count)
    json.attribute("count", *layout.count ? llvm::json::Value(*layout.count) : nullptr);
}

void writeOrigin(OStream& json, const Origin& origin) {
  json.attribute("kind", nameOf(origin.kind));
  if (origin.from)
    writeSlot(json, *origin.from);
  if (origin.kind == OriginKind::InputAttachment)
    json.attribute("index", origin.attachment);
  if (origin.element) {
    json.attribute("element", origin.element->index);
    json.attribute("length", origin.element->length);
  }
  if (const target::TexelFormat* format = target::findTexelFormat(origin.format))
    json.attribute("format", text(format->name));
}

void writeBinding(OStream& json, const Binding& binding) {
  json.attribute("name", text(binding.name));
  json.attribute("originalName", text(binding.originalName));
  writeSlot(json, binding.slot);
  json.attributeObject("layout", [&] { writeLayout(json, binding.slot.binding, binding.layout); });
  if (binding.origin)
    json.attributeObject("origin", [&] { writeOrigin(json, *binding.origin); });
  writeIfSet(json, "type", binding.type);
}

void writePipeline(OStream& json, const Pipeline& pipeline) {
  json.attribute("name", text(pipeline.name));
  json.attribute("entryPoints", llvm::json::Array(pipeline.entryPoints));
  json.attributeArray("bindGroupLayouts", [&] {
    for (const std::vector<LayoutEntry>& group : pipeline.bindGroups)
      json.array([&] {
        for (const LayoutEntry& entry : group)
          json.object([&] { writeLayout(json, entry.slot.binding, entry.layout); });
      });
  });
}

void writePushConstants(OStream& json, const PushConstants& constants) {
  json.attribute("mode", constants.slot ? "uniform" : "immediate");
  if (constants.slot)
    writeSlot(json, *constants.slot);
  json.attribute("size", constants.size);
}

/// Null for a float that is not finite, which JSON cannot hold.
llvm::json::Value defaultOf(const Override& constant) {
  if (constant.type == Scalar::Bool)
    return constant.defaultValue != 0;
  return std::isfinite(constant.defaultValue) ? llvm::json::Value(constant.defaultValue) : nullptr;
}

void writeOverride(OStream& json, const Override& constant) {
  writeIfSet(json, "id", constant.id);
  writeIfSet(json, "originalId", constant.originalId);
  if (constant.originalId)
    json.attribute("input", text(constant.input));
  writeIfSet(json, "highWordOf", constant.highWordOf);
  json.attribute("name", text(constant.name));
  json.attribute("originalName", text(constant.originalName));
  json.attribute("type", text(nameOf(constant.type)));
  json.attribute("default", defaultOf(constant));
}

void writeMember(OStream& json, const DataMember& member) {
  json.attribute("name", text(member.name));
  json.attribute("offset", member.offset);
  json.attribute("type", member.type);
}

void writeType(OStream& json, const DataType& type) {
  switch (type.kind) {
  case DataType::Kind::Scalar:
    json.attribute("kind", "scalar");
    json.attribute("scalar", text(nameOf(type.scalar)));
    break;
  case DataType::Kind::Vector:
    json.attribute("kind", "vector");
    json.attribute("scalar", text(nameOf(type.scalar)));
    json.attribute("count", type.count);
    break;
  case DataType::Kind::Matrix:
    json.attribute("kind", "matrix");
    json.attribute("scalar", text(nameOf(type.scalar)));
    json.attribute("columns", type.count);
    json.attribute("rows", type.rows);
    json.attribute("stride", type.stride);
    json.attribute("rowMajor", type.rowMajor);
    break;
  case DataType::Kind::Array:
    json.attribute("kind", "array");
    json.attribute("element", type.element);
    json.attribute("count", type.count ? llvm::json::Value(type.count) : nullptr);
    json.attribute("stride", type.stride);
    break;
  case DataType::Kind::Struct:
    json.attribute("kind", "struct");
    json.attribute("name", text(type.name));
    writeObjects(json, "members", type.members, writeMember);
    break;
  }
  json.attribute("size", type.size);
}

void writeInterface(OStream& json, const Interface& interface) {
  json.attribute("version", kVersion);
  json.attribute("target", text(interface.target.name()));
  writeObjects(json, "entryPoints", interface.entryPoints, writeEntryPoint);
  writeObjects(json, "bindings", interface.bindings, writeBinding);
  writeObjects(json, "pipelines", interface.pipelines, writePipeline);
  if (interface.pushConstants)
    json.attributeObject("pushConstants", [&] { writePushConstants(json, *interface.pushConstants); });
  else
    json.attribute("pushConstants", nullptr);
  writeObjects(json, "overrides", interface.overrides, writeOverride);
  writeObjects(json, "types", interface.types, writeType);
  writeStrings(json, "features", interface.features);
  writeStrings(json, "languageFeatures", interface.languageFeatures);
  json.attributeObject("limits", [&] {
    for (const auto& [name, value] : interface.limits)
      json.attribute(name, static_cast<int64_t>(std::min<uint64_t>(value, INT64_MAX)));
  });
  writeStrings(json, "notes", interface.notes);
  if (interface.log) {
    json.attributeBegin("log");
    writeLogTable(json, *interface.log);
    json.attributeEnd();
  }
}

} // namespace

std::string printJson(const Interface& interface) {
  std::string result;
  llvm::raw_string_ostream stream(result);
  {
    OStream json(stream, 2);
    json.object([&] { writeInterface(json, interface); });
  }
  stream << '\n';
  return result;
}

} // namespace weave::host
