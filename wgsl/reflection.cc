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
#include <llvm/ADT/STLExtras.h>
#include <llvm/ADT/SetVector.h>
#include <llvm/Support/MathExtras.h>

#include <bit>
#include <map>

namespace weave::wgsl {
namespace {

using host::EntryKey;
using host::Origin;
using host::OriginKind;
using target::ResourceKind;

/// The device feature behind each `enable` directive.
constexpr std::pair<std::string_view, std::string_view> kEnabledFeatures[] = {
    {"f16", "shader-f16"},
    {"subgroups", "subgroups"},
    {"clip_distances", "clip-distances"},
    {"dual_source_blending", "dual-source-blending"},
    {"primitive_index", "primitive-index"},
    {"wgpu_int16", "shader-i16"},
    {"wgpu_per_vertex", "shader-per-vertex"},
    {"wgpu_ray_query", "experimental-ray-query"},
};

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

double defaultOf(const ir::Module& module, const Inst& constant) {
  const uint64_t bits = ir::defaultValue(module, constant.id).value_or(0);
  const uint32_t width = ir::bitWidth(module, constant.type);
  if (!ir::isFloat(module, constant.type))
    return ir::isSigned(module, constant.type) ? static_cast<double>(llvm::SignExtend64(bits, width))
                                               : static_cast<double>(bits);
  return width == 64   ? std::bit_cast<double>(bits)
         : width == 32 ? std::bit_cast<float>(static_cast<uint32_t>(bits))
                       : llvm::APFloat(llvm::APFloat::IEEEhalf(), llvm::APInt(16, bits & 0xffff)).convertToDouble();
}

/// How many of the variables between the stages WebGPU counts a built-in as.
uint32_t varyingsTakenBy(const ir::Module& module, const target::StageSlot& slot, target::StageBit stage,
                         bool isInput) {
  if (stage == target::kFragmentStage)
    return isInput && slot.builtIn->builtIn != spv::BuiltIn::FragCoord ? 1 : 0;
  const Id type = slot.values.front().type;
  if (slot.builtIn->builtIn != spv::BuiltIn::ClipDistance)
    return 0;
  return ir::isArray(module, type) ? llvm::divideCeil(ir::elementCount(module, type).value_or(1), 4U) : 1;
}

bool endsInRuntimeArray(const ir::Module& module, Id type) {
  const Inst* last = &module.def(type);
  while (last->is(Op::OpTypeStruct) && last->size() != 0)
    last = &module.def(last->operands().back());
  return last->is(Op::OpTypeRuntimeArray);
}

class Reflector {
public:
  Reflector(const ir::Module& module, const target::WgslOptions& options, const host::HostChanges& host,
            const Output& output)
      : module_(module), host_(host), output_(output), interface_(result_.interface), uses_(module),
        layouts_(module, uses_, interface_), types_(host.types.types, interface_.types) {
    interface_.target = options.target;
    interface_.notes = host.notes;
    for (const Origin& origin : host.bindings)
      origins_[origin.slot] = &origin;
    for (const auto& [from, to] : host.plan.moves())
      declaredSlots_[to] = from;
  }

  Reflection run() {
    for (const auto& [id, name] : output_.globals) {
      if (Inst& inst = module_.def(id); inst.is(Op::OpVariable))
        addResource(target::resourceOf(module_, inst), name);
      else
        addOverride(inst, name);
    }
    for (const auto& [inst, name] : llvm::zip(module_.entryPoints, output_.entryPoints))
      addEntryPoint(ir::EntryPoint{inst}, name);
    addPipelines();
    addModuleFeatures();
    return std::move(result_);
  }

private:
  /// None if the binding is as in the SPIR-V.
  std::optional<Origin> originOf(const target::Resource& resource) const {
    const auto found = origins_.find(*resource.slot);
    if (found == origins_.end())
      return std::nullopt;
    Origin origin = *found->second;
    // Another entry point may have a resource of its own at a subpass input's slot.
    if (origin.kind == OriginKind::InputAttachment && resource.kind != ResourceKind::Image)
      origin = {.kind = OriginKind::Moved, .slot = origin.slot, .from = origin.from};
    if (const auto declared = origin.from ? declaredSlots_.find(*origin.from) : declaredSlots_.end();
        declared != declaredSlots_.end())
      origin.from = declared->second;
    return origin.kind == OriginKind::Moved && origin.from == origin.slot ? std::nullopt : std::optional(origin);
  }

  void addResource(const target::Resource& resource, const std::string& name) {
    if (resource.kind == ResourceKind::PushConstants)
      return addPushConstants(resource, std::nullopt);
    indices_[resource.id()] = interface_.bindings.size();
    const host::Binding& binding =
        interface_.bindings.emplace_back(host::Binding{name, std::string(ir::nameOf(module_, resource.id())),
                                                       *resource.slot, layouts_.of(resource), originOf(resource)});
    if (binding.origin && binding.origin->kind == OriginKind::PushConstants)
      addPushConstants(resource, resource.slot);
  }

  void addPushConstants(const target::Resource& resource, std::optional<target::BindingSlot> slot) {
    const uint32_t earlier = interface_.pushConstants ? interface_.pushConstants->size : 0;
    interface_.pushConstants = {slot, std::max(earlier, layouts_.size(resource))};
  }

  void addOverride(const Inst& constant, const std::string& name) {
    indices_[constant.id] = interface_.overrides.size();
    host::Override& added =
        interface_.overrides.emplace_back(host::Override{.name = name,
                                                         .originalName = std::string(ir::nameOf(module_, constant.id)),
                                                         .type = host::scalarIn(module_, constant.type),
                                                         .defaultValue = defaultOf(module_, constant)});
    if (const std::optional<uint32_t> id = ir::decorationValue(module_, constant.id, spv::Decoration::SpecId)) {
      added.id = target::overrideId(*id);
      added.highWordOf = target::lowWordOf(*id);
      if (const auto original = host_.originalSpecIds.find(*id); original != host_.originalSpecIds.end())
        std::tie(added.originalId, added.input) = original->second;
    }
  }

  void addEntryPoint(ir::EntryPoint point, const std::string& name) {
    const EntryKey key = EntryKey::of(point);
    const auto source = host_.stages.sources.find(key);
    entryIndices_[key] = interface_.entryPoints.size();
    host::EntryPoint& entry = interface_.entryPoints.emplace_back(
        host::EntryPoint{.name = name,
                         .originalName = host_.stages.originalName(key),
                         .input = source == host_.stages.sources.end() ? "" : source->second.input,
                         .stage = key.stage,
                         .drawsPoints = !host_.sizedPoints.contains(key)});
    const ir::Function& function = module_.function(point.function());
    const bool isLocated = function.def().loc != ir::Loc::None;
    host::EntrySites& sites =
        result_.sites.emplace_back(host::EntrySites{isLocated ? &function.def() : function.entry().first()});
    if (entry.stage == target::kComputeStage)
      llvm::transform(sizes_.of(function.id()), entry.workgroupSize.begin(),
                      [&](const ir::Extent& extent) { return describeExtent(extent); });

    const auto used = uses_.below(function);
    llvm::SmallDenseMap<const Inst*, const Inst*, 16> places;
    for (const ir::VariableUse& use : used) {
      const Inst* place = places[use.variable] = use.firstWrite ? use.firstWrite : use.first;
      if (use.variable->as<spv::StorageClass>(0) == spv::StorageClass::Workgroup)
        sites.workgroupMemory.push_back({use.first, workgroupBytes(*use.variable)});
      else if (target::isResource(*use.variable))
        addUse(key, use.variable->id, place);
    }
    llvm::append_range(entry.bindings, llvm::make_first_range(sites.bindings));

    target::StageInterface stage(module_, point, used);
    host_.stages.apply(point, stage);
    for (const bool isInput : {true, false}) {
      for (const target::StageSlot& slot : isInput ? stage.inputs : stage.outputs) {
        if (slot.builtIn) {
          require(*slot.builtIn);
          sites.builtInVaryings += varyingsTakenBy(module_, slot, entry.stage, isInput);
          continue;
        }
        const Inst* variable = slot.values.front().variable;
        (isInput ? sites.inputs : sites.outputs)[slot.location] = places.lookup(variable) ? places[variable] : variable;
        (isInput ? entry.inputs : entry.outputs)
            .push_back({slot.location, std::string(ir::nameOf(module_, variable->id)), slotType(module_, slot),
                        isInput && entry.stage == target::kVertexStage ? vertexFormat(module_, slot) : "",
                        slot.blendSource});
      }
    }
  }

  /// Notes that the last entry point, which is `key`, uses the resource `variable` at `place`.
  void addUse(const EntryKey& key, Id variable, const Inst* place) {
    host::EntryPoint& entry = interface_.entryPoints.back();
    host::EntrySites& sites = result_.sites.back();
    const auto index = indices_.find(variable);
    host::Binding* binding = index == indices_.end() ? nullptr : &interface_.bindings[index->second];
    const OriginKind kind = !binding          ? OriginKind::PushConstants
                            : binding->origin ? binding->origin->kind
                                              : OriginKind::Moved;
    if (kind == OriginKind::PushConstants) {
      entry.usesPushConstants = true;
      entry.pushConstantType = types_.add(host_.types.find(key, std::nullopt));
      sites.pushConstants = place;
    }
    if (!binding)
      return;
    sites.bindings[index->second] = place;
    binding->layout.visibility |= entry.stage;
    if (binding->type || classOf(binding->layout.type) != target::BindingClass::Buffer)
      return;
    if (kind == OriginKind::PushConstants)
      binding->type = entry.pushConstantType;
    else if (kind == OriginKind::DrawParameters)
      binding->type = types_.addDrawParameters();
    else
      binding->type = types_.add(host_.types.find(key, binding->slot));
    // The passes open a last array whose length is an override, or is 1 and indexed past that.
    if (binding->type && endsInRuntimeArray(module_, target::blockType(module_, variable)))
      binding->type = types_.withOpenEnd(*binding->type);
  }

  host::WorkgroupExtent describeExtent(const ir::Extent& extent) const {
    host::WorkgroupExtent result{.value = extent.value};
    llvm::SmallSetVector<Id, 8> operands;
    operands.insert(extent.id);
    for (size_t next = 0; next < operands.size(); ++next) {
      if (const auto index = indices_.find(operands[next]); index != indices_.end())
        result.overrides.push_back(index->second);
      else if (const Inst& inst = module_.def(operands[next]); inst.is(Op::OpSpecConstantOp))
        operands.insert(inst.operands(1).begin(), inst.operands(1).end());
    }
    llvm::sort(result.overrides);
    result.isComputed = !result.overrides.empty() && operands.size() > 1;
    return result;
  }

  /// With each override at its default.
  uint64_t workgroupBytes(const Inst& variable) const {
    const Inst& type = module_.def(ir::pointee(module_, variable.type));
    if (!type.is(Op::OpTypeArray))
      return layouts_.layoutOf(type.id).size;
    const target::Layout element = layouts_.layoutOf(type[0]);
    return llvm::SaturatingMultiply<uint64_t>(llvm::alignTo(element.size, element.align),
                                              ir::defaultValue(module_, type[1]).value_or(1));
  }

  void addPipelines() {
    std::set<std::string> names;
    for (const host::RenderPipeline& planned : host_.stages.pipelines) {
      const auto vertex = entryIndices_.find(planned.vertex);
      const auto fragment = entryIndices_.find(planned.fragment.value_or(planned.vertex));
      if (vertex == entryIndices_.end() || fragment == entryIndices_.end())
        continue;
      names.insert(planned.name);
      interface_.pipelines.push_back({planned.name, {vertex->second}});
      if (planned.fragment)
        interface_.pipelines.back().entryPoints.push_back(fragment->second);
    }
    for (uint32_t index = 0; index < interface_.entryPoints.size(); ++index) {
      if (interface_.entryPoints[index].stage != target::kComputeStage)
        continue;
      std::string name = interface_.entryPoints[index].name;
      while (!names.insert(name).second)
        name += '_';
      interface_.pipelines.push_back({std::move(name), {index}});
    }
  }

  void require(const target::BuiltInValue& builtIn) {
    if (!builtIn.feature.empty())
      interface_.features.emplace(builtIn.feature);
    if (!builtIn.languageFeature.empty())
      interface_.languageFeatures.emplace(builtIn.languageFeature);
    usesSubgroups_ |= builtIn.enable == "subgroups";
  }

  bool hasImmediates() const { return interface_.pushConstants && !interface_.pushConstants->slot; }

  void addModuleFeatures() {
    for (const auto& [extension, feature] : kEnabledFeatures)
      if (llvm::is_contained(output_.enables, extension))
        interface_.features.emplace(feature);
    if (hasImmediates())
      interface_.languageFeatures.emplace("immediate_address_space");
    if (interface_.target == target::Target::wgpu())
      addWgpuFeatures();
  }

  /// Adds the features that wgpu has no `enable` directive for.
  void addWgpuFeatures() {
    const auto addIf = [&](bool condition, std::string_view feature) {
      if (condition)
        interface_.features.emplace(feature);
    };
    const ir::Features found(module_);
    interface_.features.erase("subgroups");
    addIf(usesSubgroups_ || found.hasBetween(Op::OpGroupNonUniformElect, Op::OpGroupNonUniformQuadSwap), "subgroup");
    addIf(found.hasFloat(64), "shader-f64");
    addIf(found.hasInt(64), "shader-int64");
    addIf(hasImmediates(), "immediates");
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
  const host::HostChanges& host_;
  const Output& output_;
  Reflection result_;
  host::Interface& interface_;
  const ir::VariableUses uses_;
  BindingLayouts layouts_;
  host::TypeSelection types_;
  /// Into the bindings for a variable, and into the overrides for a constant.
  llvm::DenseMap<Id, uint32_t> indices_;
  std::map<EntryKey, uint32_t> entryIndices_;
  std::map<target::BindingSlot, const Origin*> origins_;
  /// For each slot that a resource was moved to, the one that it has in the SPIR-V.
  std::map<target::BindingSlot, target::BindingSlot> declaredSlots_;
  bool usesSubgroups_ = false;
};

} // namespace

Reflection reflect(const ir::Module& module, const target::WgslOptions& options, const host::HostChanges& host,
                   const Output& output) {
  return Reflector(module, options, host, output).run();
}

} // namespace weave::wgsl
