#include "wgsl/reflection.h"

#include "host/changes.h"
#include "ir/analysis/features.h"
#include "ir/analysis/fold.h"
#include "ir/analysis/workgroup_size.h"
#include "ir/decorations.h"
#include "ir/types.h"
#include "target/overrides.h"
#include "wgsl/binding_layouts.h"
#include "wgsl/resources.h"

#include <llvm/ADT/APFloat.h>
#include <llvm/Support/raw_ostream.h>

#include <bit>
#include <cmath>
#include <map>

namespace weave::wgsl {
namespace {

using host::Origin;
using host::OriginKind;
using llvm::StringRef;
using target::ResourceKind;

/// It changes only when a key is removed or changes its meaning.
constexpr int kVersion = 1;

/// The device feature behind each `enable` directive.
constexpr std::pair<std::string_view, std::string_view> kEnabledFeatures[] = {
    {"f16", "shader-f16"},
    {"subgroups", "subgroups"},
    {"clip_distances", "clip-distances"},
    {"dual_source_blending", "dual-source-blending"},
    {"primitive_index", "primitive-index"},
    {"wgpu_int16", "shader-i16"},
};

/// In the order of `OriginKind`.
constexpr const char* kOriginNames[] = {"push-constants", "draw-parameters",  "log",   "split-sampler", "moved-sampler",
                                        "duplicate",      "input-attachment", "moved", "array-element", "texel-buffer"};

/// A module's text need not be UTF-8, and JSON's must.
llvm::json::Value text(std::string_view raw) {
  return llvm::json::isUTF8(raw) ? std::string(raw) : llvm::json::fixUTF8(raw);
}

/// The GPUVertexFormat with exactly the slot's components.
std::string vertexFormat(const ir::Module& module, const target::StageSlot& slot) {
  const Id type = slot.values.front().type;
  const uint32_t bits = ir::bitWidth(module, type);
  // 16-bit formats do not come in threes.
  const uint32_t width = bits == 16 && slot.width == 3 ? 4 : slot.width;
  return (ir::isFloat(module, type)    ? "float"
          : ir::isSigned(module, type) ? "sint"
                                       : "uint") +
         std::to_string(bits) + (width > 1 ? "x" + std::to_string(width) : "");
}

/// Null for a float that is not finite, which JSON cannot hold.
llvm::json::Value defaultOf(const ir::Module& module, const Inst& constant) {
  const uint64_t bits = ir::defaultValue(module, constant.id).value_or(0);
  const uint32_t width = ir::bitWidth(module, constant.type);
  if (ir::isBool(module, constant.type))
    return bits != 0;
  if (ir::isInt(module, constant.type))
    return ir::isSigned(module, constant.type) ? llvm::SignExtend64(bits, width) : static_cast<int64_t>(bits);
  const double value = width == 64 ? std::bit_cast<double>(bits)
                       : width == 32
                           ? std::bit_cast<float>(static_cast<uint32_t>(bits))
                           : llvm::APFloat(llvm::APFloat::IEEEhalf(), llvm::APInt(16, bits & 0xffff)).convertToDouble();
  return std::isfinite(value) ? llvm::json::Value(value) : nullptr;
}

class Reflection {
public:
  Reflection(const ir::Module& module, const target::WgslOptions& options, const host::HostChanges& host,
             const Output& output)
      : module_(module), forWgpu_(options.target == target::Target::wgpu()), host_(host), output_(output),
        uses_(module), layouts_(module, uses_, requirements_) {
    for (const auto& [id, name] : output.globals) {
      const target::Resource resource = target::resourceOf(module, module.def(id));
      if (resource.kind == ResourceKind::PushConstants) {
        immediateSize_ = std::max(immediateSize_.value_or(0), layouts_.size(resource));
      } else if (resource.variable) {
        indices_[resource.variable] = bindings_.size();
        bindings_.push_back({resource, name});
      }
    }
    for (const Origin& change : host.bindings)
      origins_.try_emplace(change.slot, &change);
  }

  void write(llvm::json::OStream& json) {
    json.attribute("version", kVersion);
    json.attribute("target", forWgpu_ ? "wgpu" : "web");
    // Each part adds to what later ones say: entry points to visibilities, and both to the features.
    json.attributeArray("entryPoints", [&] {
      auto name = output_.entryPoints.begin();
      for (Inst& inst : module_.entryPoints)
        json.object([&] { writeEntryPoint(json, ir::EntryPoint{inst}, *name++); });
    });
    json.attributeArray("bindings", [&] {
      for (const Binding& binding : bindings_)
        json.object([&] { writeBinding(json, binding); });
    });
    writePushConstants(json);
    json.attributeArray("overrides", [&] {
      for (const auto& global : output_.globals)
        if (const Inst& inst = module_.def(global.first); !inst.is(Op::OpVariable))
          json.object([&] { writeOverride(json, inst, global.second); });
    });
    addModuleFeatures();
    writeStrings(json, "features", requirements_.features);
    writeStrings(json, "languageFeatures", requirements_.languageFeatures);
    writeStrings(json, "notes", host_.notes);
  }

private:
  struct Binding {
    target::Resource resource;
    std::string_view name;
    uint32_t visibility = 0;
  };

  template <class Strings>
  static void writeStrings(llvm::json::OStream& json, StringRef key, const Strings& strings) {
    json.attributeArray(key, [&] {
      for (const std::string& string : strings)
        json.value(text(string));
    });
  }

  void writeEntryPoint(llvm::json::OStream& json, ir::EntryPoint entry, std::string_view name) {
    const auto used = uses_.below(module_.function(entry.function()));
    const target::StageInterface interface(module_, entry, used);
    json.attribute("name", text(name));
    json.attribute("originalName", text(entry.name()));
    json.attribute("stage", text(target::stageName(interface.stage)));
    if (interface.stage == target::kComputeStage)
      json.attributeArray("workgroupSize", [&] {
        for (const ir::Extent& extent : sizes_.of(entry.function()))
          json.value(extent.value);
      });
    std::set<uint32_t> indices;
    for (const ir::VariableUse& use : used) {
      if (const auto found = indices_.find(use.variable); found != indices_.end()) {
        indices.insert(found->second);
        bindings_[found->second].visibility |= interface.stage;
      }
    }
    json.attribute("bindings", llvm::json::Array(indices));
    json.attributeArray("inputs", [&] { writeSlots(json, interface.inputs, interface.stage == target::kVertexStage); });
    json.attributeArray("outputs", [&] { writeSlots(json, interface.outputs, false); });
  }

  void writeSlots(llvm::json::OStream& json, llvm::ArrayRef<target::StageSlot> slots, bool areAttributes) {
    for (const target::StageSlot& slot : slots) {
      if (slot.builtIn) {
        require(*slot.builtIn);
        continue;
      }
      json.object([&] {
        json.attribute("location", slot.location);
        json.attribute("name", text(ir::nameOf(module_, slot.values.front().variable->id)));
        json.attribute("type", slotType(module_, slot));
        if (areAttributes)
          json.attribute("format", vertexFormat(module_, slot));
        if (slot.blendSource)
          json.attribute("blendSrc", *slot.blendSource);
      });
    }
  }

  void require(const target::BuiltInValue& builtIn) {
    if (!builtIn.feature.empty())
      requirements_.features.emplace(builtIn.feature);
    if (!builtIn.languageFeature.empty())
      requirements_.languageFeatures.emplace(builtIn.languageFeature);
    usesSubgroups_ |= builtIn.enable == "subgroups";
  }

  /// Null if the binding is as in the SPIR-V. Another entry point may have a resource of its own at a subpass input's.
  const Origin* originOf(const target::Resource& resource) const {
    const auto found = origins_.find(*resource.slot);
    if (found == origins_.end())
      return nullptr;
    const bool isAttachment = found->second->kind == OriginKind::InputAttachment;
    return isAttachment && resource.kind != ResourceKind::Image ? nullptr : found->second;
  }

  void writeBinding(llvm::json::OStream& json, const Binding& binding) {
    const target::Resource& resource = binding.resource;
    json.attribute("name", text(binding.name));
    json.attribute("originalName", text(ir::nameOf(module_, resource.id())));
    json.attribute("group", resource.slot->group);
    json.attribute("binding", resource.slot->binding);
    json.attributeObject("layout", [&] { layouts_.write(json, resource, binding.visibility); });
    const Origin* origin = originOf(resource);
    if (!origin)
      return;
    json.attributeObject("origin", [&] {
      json.attribute("kind", kOriginNames[ir::word(origin->kind)]);
      if (origin->from) {
        json.attribute("group", origin->from->group);
        json.attribute("binding", origin->from->binding);
      }
      if (origin->kind == OriginKind::InputAttachment)
        json.attribute("index", origin->attachment);
    });
  }

  void writePushConstants(llvm::json::OStream& json) {
    std::optional<target::BindingSlot> slot;
    uint32_t size = immediateSize_.value_or(0);
    for (const Binding& binding : bindings_) {
      if (const Origin* origin = originOf(binding.resource); origin && origin->kind == OriginKind::PushConstants) {
        slot = origin->slot;
        size = std::max(size, layouts_.size(binding.resource));
      }
    }
    if (!slot && !immediateSize_)
      return json.attribute("pushConstants", nullptr);
    json.attributeObject("pushConstants", [&] {
      json.attribute("mode", slot ? "uniform" : "immediate");
      if (slot) {
        json.attribute("group", slot->group);
        json.attribute("binding", slot->binding);
      }
      json.attribute("size", size);
    });
  }

  void writeOverride(llvm::json::OStream& json, const Inst& constant, std::string_view name) {
    if (const std::optional<uint32_t> id = ir::decorationValue(module_, constant.id, spv::Decoration::SpecId)) {
      json.attribute("id", target::overrideId(*id));
      if (const std::optional<uint32_t> low = target::lowWordOf(*id))
        json.attribute("highWordOf", *low);
    }
    json.attribute("name", text(name));
    json.attribute("originalName", text(ir::nameOf(module_, constant.id)));
    json.attribute("type", ir::describeType(module_, constant.type));
    json.attribute("default", defaultOf(module_, constant));
  }

  void addModuleFeatures() {
    for (const auto& [extension, feature] : kEnabledFeatures)
      if (llvm::is_contained(output_.enables, extension))
        requirements_.features.emplace(feature);
    if (immediateSize_)
      requirements_.languageFeatures.emplace("immediate_address_space");
    if (forWgpu_)
      addWgpuFeatures();
  }

  /// Those that wgpu has no `enable` directive for.
  void addWgpuFeatures() {
    const auto addIf = [&](bool condition, std::string_view feature) {
      if (condition)
        requirements_.features.emplace(feature);
    };
    const ir::Features found(module_);
    requirements_.features.erase("subgroups");
    addIf(usesSubgroups_ || found.hasBetween(Op::OpGroupNonUniformElect, Op::OpGroupNonUniformQuadSwap), "subgroup");
    addIf(found.hasFloat(64), "shader-f64");
    addIf(found.hasInt(64), "shader-int64");
    addIf(immediateSize_.has_value(), "immediates");
    for (const Inst& mode : module_.executionModes)
      addIf(mode[1] == ir::word(spv::ExecutionMode::EarlyFragmentTests), "shader-early-depth-test");
    module_.forEachBodyInst([&](const Inst& inst) {
      if (!ir::isAtomic(inst.op))
        return;
      const Id type = ir::pointee(module_, module_.typeOf(inst[0]));
      addIf(ir::isFloat(module_, type), "shader-float32-atomic");
      addIf(ir::bitWidth(module_, type) == 64, "shader-int64-atomic-all-ops");
    });
  }

  const ir::Module& module_;
  const ir::WorkgroupSizes sizes_{module_};
  const bool forWgpu_;
  const host::HostChanges& host_;
  const Output& output_;
  const ir::VariableUses uses_;
  Requirements requirements_;
  BindingLayouts layouts_;
  /// By slot, as the WGSL declares them.
  std::vector<Binding> bindings_;
  llvm::DenseMap<const Inst*, uint32_t> indices_;
  std::map<target::BindingSlot, const Origin*> origins_;
  std::optional<uint32_t> immediateSize_;
  bool usesSubgroups_ = false;
};

} // namespace

std::string reflect(const ir::Module& module, const target::WgslOptions& options, const host::HostChanges& host,
                    const Output& output, const std::optional<host::LogTable>& log) {
  std::string result;
  llvm::raw_string_ostream stream(result);
  {
    llvm::json::OStream json(stream, 2);
    json.object([&] {
      Reflection(module, options, host, output).write(json);
      if (log) {
        json.attributeBegin("log");
        host::writeLogTable(json, *log);
        json.attributeEnd();
      }
    });
  }
  stream << '\n';
  return result;
}

} // namespace weave::wgsl
