#include "host/pipelines.h"

#include "target/resources.h"

#include <algorithm>

namespace weave::host {
namespace {

using target::BindingClass;
using target::BindingType;

/// The reflection lists every group up to the last. No device has a tenth as many as this.
constexpr uint32_t kMaxGroups = 1024;

constexpr const char* kOrTranslateApart = ". If they are never drawn together, translate each with --entry-point";

/// The type that serves the uses of both, if there is one.
std::optional<BindingType> join(BindingType first, BindingType second) {
  const std::pair<BindingType, BindingType> types = std::minmax(first, second);
  if (types == std::pair(BindingType::Float, BindingType::UnfilterableFloat))
    return BindingType::Float;
  if (types == std::pair(BindingType::Filtering, BindingType::NonFiltering))
    return BindingType::NonFiltering;
  return first == second ? std::optional(first) : std::nullopt;
}

std::optional<BindingLayout> join(BindingLayout first, BindingLayout second) {
  const std::optional<BindingType> type = join(first.type, second.type);
  if (!type)
    return std::nullopt;
  first.type = second.type = *type;
  first.visibility = second.visibility |= first.visibility;
  first.minBindingSize = second.minBindingSize = std::max(first.minBindingSize, second.minBindingSize);
  if (first.count && second.count)
    first.count = second.count = std::max(first.count, second.count);
  return first == second ? std::optional(first) : std::nullopt;
}

class Joiner {
public:
  Joiner(const Interface& interface, llvm::ArrayRef<EntrySites> sites, Pipeline& pipeline, llvm::Error& errors)
      : interface_(interface), sites_(sites), pipeline_(pipeline), errors_(errors) {}

  void run() {
    for (const uint32_t entry : pipeline_.entryPoints)
      for (const uint32_t binding : interface_.entryPoints[entry].bindings)
        add(entry, binding);
    for (auto& [slot, entry] : entries_) {
      pipeline_.bindGroups.resize(slot.group + 1);
      pipeline_.bindGroups.back().push_back(std::move(entry));
    }
    if (pipeline_.entryPoints.size() > 1)
      for (const StageVariable& input : interface_.entryPoints[pipeline_.entryPoints.back()].inputs)
        checkVarying(input);
  }

private:
  /// "the vertex shader `main`".
  std::string shader(uint32_t entry) const {
    const EntryPoint& point = interface_.entryPoints[entry];
    return "the " + std::string(target::stageName(point.stage)) + " shader `" + point.originalName + "`";
  }

  static std::string named(const std::string& name) { return name.empty() ? "" : " (`" + name + "`)"; }

  void report(ir::Diagnostic error, ir::Diagnostic otherPlace) {
    otherPlace.severity = ir::Severity::Note;
    errors_ = llvm::joinErrors(std::move(errors_), llvm::joinErrors(std::move(error), std::move(otherPlace)));
  }

  void add(uint32_t entry, uint32_t index) {
    const Binding& binding = interface_.bindings[index];
    if (binding.slot.group >= kMaxGroups) {
      errors_ = llvm::joinErrors(
          std::move(errors_),
          ir::error(*sites_[entry].bindings.at(index), "no device has a bind group " + llvm::Twine(binding.slot.group))
              .help("move it, as with --move-group=" + llvm::Twine(binding.slot.group) + ":1"));
      return;
    }
    BindingLayout layout = binding.layout;
    layout.visibility = interface_.entryPoints[entry].stage;
    LayoutEntry& joined = entries_.try_emplace(binding.slot, LayoutEntry{binding.slot, layout}).first->second;
    if (const std::optional<BindingLayout> both = join(joined.layout, layout))
      joined.layout = *both;
    else
      return reportClash(joined.bindings.front(), entry, index);
    if (std::ranges::count(joined.bindings, index) == 0)
      joined.bindings.push_back(index);
  }

  void reportClash(uint32_t earlier, uint32_t entry, uint32_t index) {
    const uint32_t firstEntry = pipeline_.entryPoints.front();
    const Binding& first = interface_.bindings[earlier];
    const Binding& second = interface_.bindings[index];
    const std::string slot =
        target::describe(second.origin && second.origin->from ? *second.origin->from : second.slot);
    const bool onlyAccessDiffers =
        classOf(first.layout.type) == classOf(second.layout.type) &&
        (first.layout.type == BindingType::ReadOnlyStorage || first.layout.type == BindingType::ReadOnly) &&
        second.layout.type != BindingType::Uniform && first.layout.format == second.layout.format;
    report(ir::error(*sites_[entry].bindings.at(index), shader(entry) + " uses " + slot + named(second.originalName) +
                                                            " as " + describe(second.layout) + ", and " +
                                                            shader(firstEntry) + " as " + describe(first.layout))
               .note(onlyAccessDiffers ? "WebGPU lets no draw write to a resource that its vertex shader reads"
                                       : "a pipeline has one layout for each binding")
               .help((onlyAccessDiffers ? "write to another resource, at a binding of its own"
                                        : "declare it alike in both stages, or give each a binding of its own") +
                     std::string(kOrTranslateApart)),
           ir::error(*sites_[firstEntry].bindings.at(earlier), shader(firstEntry) + " uses " + slot + " here"));
  }

  void checkVarying(const StageVariable& input) {
    const uint32_t vertex = pipeline_.entryPoints.front();
    const uint32_t fragment = pipeline_.entryPoints.back();
    const std::vector<StageVariable>& outputs = interface_.entryPoints[vertex].outputs;
    const auto output = std::ranges::find(outputs, input.location, &StageVariable::location);
    if (output != outputs.end() && output->type == input.type)
      return;
    const std::string location = "location " + std::to_string(input.location);
    const std::string reads = shader(fragment) + " reads " + location + named(input.originalName);
    const ir::Inst& read = *sites_[fragment].inputs.at(input.location);
    if (output == outputs.end())
      report(ir::error(read, reads + ", which " + shader(vertex) + " does not have")
                 .help("give the vertex shader that output" + std::string(kOrTranslateApart)),
             ir::error(*sites_[vertex].function, shader(vertex) + " has no output at " + location));
    else
      report(ir::error(read, reads + " as " + input.type + ", and " + shader(vertex) + " writes it as " + output->type)
                 .help("declare it alike in both stages" + std::string(kOrTranslateApart)),
             ir::error(*sites_[vertex].outputs.at(input.location), shader(vertex) + " writes " + location + " here"));
  }

  const Interface& interface_;
  llvm::ArrayRef<EntrySites> sites_;
  Pipeline& pipeline_;
  llvm::Error& errors_;
  std::map<target::BindingSlot, LayoutEntry> entries_;
};

} // namespace

llvm::Error joinStages(Interface& interface, llvm::ArrayRef<EntrySites> sites) {
  llvm::Error errors = llvm::Error::success();
  for (Pipeline& pipeline : interface.pipelines)
    Joiner(interface, sites, pipeline, errors).run();
  return errors;
}

std::string describe(const BindingLayout& layout) {
  const std::string type(target::nameOf(layout.type));
  const std::string article = layout.count ? "an array, each a " : "a ";
  switch (classOf(layout.type)) {
  case BindingClass::Buffer:
    return article +
           (layout.type == BindingType::Uniform   ? "uniform"
            : layout.type == BindingType::Storage ? "writable storage"
                                                  : "read-only storage") +
           " buffer";
  case BindingClass::Sampler: return article + type + " sampler";
  case BindingClass::Texture:
    return article + (layout.multisampled ? "multisampled " : "") + std::string(layout.viewDimension) + " " + type +
           " texture";
  case BindingClass::AccelerationStructure: return article + "top-level acceleration structure";
  case BindingClass::StorageTexture: break;
  }
  return article + std::string(layout.viewDimension) + " " + type + " " + std::string(layout.format) +
         " storage texture";
}

} // namespace weave::host
