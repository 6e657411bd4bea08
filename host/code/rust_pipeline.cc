#include "host/code/rust_pipeline.h"

#include "host/code/rust_types.h"
#include "host/code/wgpu_names.h"

#include <llvm/ADT/STLExtras.h>
#include <llvm/ADT/Sequence.h>
#include <llvm/ADT/StringExtras.h>

namespace weave::host {
namespace {

std::string resourceType(const CodeResource& resource) {
  const bool samples = resource.has(ResourcePart::Sampler);
  const bool compares = resource.has(ResourcePart::ComparisonSampler);
  std::string one = resource.has(ResourcePart::Buffer)                  ? "&'a buffers::" + resource.typeName
                    : resource.has(ResourcePart::Log)                   ? "&'a LogBuffer"
                    : resource.has(ResourcePart::AccelerationStructure) ? "&'a wgpu::Tlas"
                    : !resource.has(ResourcePart::Texture)
                        ? (samples && compares ? "Samplers<'a>" : "&'a wgpu::Sampler")
                    : samples ? (compares ? "SampledAndCompared<'a>" : "Sampled<'a>")
                              : (compares ? "Compared<'a>" : "&'a wgpu::TextureView");
  if (!resource.count)
    return one;
  return *resource.count ? concat("[", one, "; ", *resource.count, "]") : "&'a [" + one + "]";
}

/// A `wgpu::BindingResource`.
std::string boundResource(const CodeResource& resource, const CodeBinding& binding) {
  const bool isBuffer = binding.part == ResourcePart::Buffer || binding.part == ResourcePart::Log;
  const bool isTexture = binding.part == ResourcePart::Texture;
  const std::string_view variant = isBuffer                                              ? "Buffer"
                                   : isTexture                                           ? "TextureView"
                                   : binding.part == ResourcePart::AccelerationStructure ? "AccelerationStructure"
                                                                                         : "Sampler";
  const std::string_view part = isBuffer                                ? ".binding()"
                                : resource.parts.size() == 1            ? ""
                                : isTexture                             ? ".texture"
                                : binding.part == ResourcePart::Sampler ? ".sampler"
                                                                        : ".comparison_sampler";
  const std::string whole = "resources." + rustIdentifier(resource.name);
  if (!binding.layout.count)
    return concat("wgpu::BindingResource::", variant, "(", whole,
                  binding.element ? concat("[", *binding.element, "]") : "", part, ")");
  const std::string list = part.empty() ? concat(resource.count == 0U ? "" : "&", whole)
                                        : concat("&", whole, ".iter().map(|each| each", part, ").collect::<Vec<_>>()");
  return concat("wgpu::BindingResource::", variant, "Array(", list, ")");
}

class Printer {
public:
  Printer(CodeWriter& out, const CodeModel& model, const CodePipeline& pipeline)
      : out_(out), model_(model), pipeline_(pipeline), kind_(pipeline.isCompute() ? "Compute" : "Render") {}

  void print() {
    out_.open("pub mod ", rustIdentifier(pipeline_.name), " {");
    out_.line("use super::super::*;");
    out_.line();
    if (pipeline_.isCompute())
      printWorkgroupSize();
    else
      printRenderStages();
    printBuffers();
    printResourceStructs();
    out_.line("#[derive(Clone, Debug)]");
    out_.open("pub struct Pipeline {");
    out_.line("pub pipeline: wgpu::", kind_, "Pipeline,");
    out_.line("pub layouts: runtime::Layouts,");
    out_.close();
    out_.line();
    out_.open("impl Pipeline {");
    printConstructor();
    printBindGroups();
    printPassCommands();
    out_.close();
    out_.close();
    out_.line();
  }

private:
  void printWorkgroupSize() {
    const auto value = [](const WorkgroupExtent& extent) { return extent.value; };
    out_.line("/// With each override at its default.");
    out_.line("pub const WORKGROUP_SIZE: [u32; 3] = [", joinMapped(pipeline_.first->workgroupSize, ", ", value), "];");
    out_.line();
  }

  void printVertices(TypeIndex vertices) {
    out_.line("/// One buffer with all vertex inputs.");
    out_.line("pub type Vertices = ", rustBufferType(model_, vertices), ";");
    out_.line();
    out_.open("pub const VERTEX_LAYOUT: wgpu::VertexBufferLayout<'static> = wgpu::VertexBufferLayout {");
    out_.line("array_stride: ", model_.types[vertices].stride, ",");
    out_.line("step_mode: wgpu::VertexStepMode::Vertex,");
    out_.open("attributes: &[");
    for (const VertexAttribute& attribute : pipeline_.attributes)
      out_.line("wgpu::VertexAttribute { shader_location: ", attribute.location,
                ", format: ", wgpuVertexFormat(attribute.format), ", offset: ", attribute.offset, " },");
    out_.close("],");
    out_.close("};");
    out_.line();
    out_.open("pub mod vertex_locations {");
    for (const VertexAttribute& attribute : pipeline_.attributes)
      out_.line("pub const ", rustIdentifier(attribute.name), ": u32 = ", attribute.location, ";");
    out_.close();
    out_.line();
  }

  void printRenderStages() {
    if (pipeline_.vertices)
      printVertices(*pipeline_.vertices);
    out_.open("pub const STAGES: runtime::RenderShape = runtime::RenderShape {");
    out_.line("vertex: ", rustString(pipeline_.first->name), ",");
    out_.line("fragment: ", pipeline_.fragment ? "Some(" + rustString(pipeline_.fragment->name) + ")" : "None", ",");
    out_.line("vertex_buffers: &[", pipeline_.vertices ? "Some(VERTEX_LAYOUT)" : "", "],");
    out_.line("draws_points: ", pipeline_.first->drawsPoints ? "true" : "false", ",");
    out_.close("};");
    out_.line();
    out_.line("/// `None` for an output that is not to be stored.");
    out_.line("#[derive(Clone, Debug)]");
    out_.open("pub struct Targets {");
    for (const ColorTarget& target : pipeline_.targets)
      printRustField(out_, target.name, "Option<wgpu::ColorTargetState>");
    out_.close();
    out_.line();
  }

  void printBuffers() {
    out_.line("/// The type of each buffer among the resources.");
    out_.open("pub mod buffers {");
    out_.line("use super::{runtime, types};");
    out_.line();
    for (const CodeResource& resource : pipeline_.resources)
      if (resource.has(ResourcePart::Buffer))
        out_.line("pub type ", resource.typeName, " = ", rustBufferType(model_, resource.type), ";");
    out_.close();
    out_.line();
  }

  template <class Indices>
  void printResourceStruct(std::string_view name, const Indices& indices) {
    out_.line("#[derive(Clone, Copy, Debug)]");
    out_.open("pub struct ", name, indices.empty() ? " {" : "<'a> {");
    for (const size_t index : indices)
      printRustField(out_, pipeline_.resources[index].name, resourceType(pipeline_.resources[index]));
    out_.close();
    out_.line();
  }

  bool hasOpenArrays() const {
    return llvm::any_of(pipeline_.resources, [](const CodeResource& resource) { return resource.count == 0U; });
  }

  void printResourceStructs() {
    printResourceStruct("Resources", llvm::seq(size_t{0}, pipeline_.resources.size()));
    for (size_t index = 0; index < pipeline_.groups.size(); ++index)
      if (const CodeGroup& group = pipeline_.groups[index]; !group.bindings.empty())
        printResourceStruct(concat("Group", index), group.resources);
    if (!hasOpenArrays())
      return;
    out_.line("/// The length of each array of resources that the shader leaves open.");
    out_.line("#[derive(Clone, Copy, Debug)]");
    out_.open("pub struct Lengths {");
    for (const CodeResource& resource : pipeline_.resources)
      if (resource.count == 0U)
        printRustField(out_, resource.name, "std::num::NonZeroU32");
    out_.close();
    out_.line();
  }

  std::string countOf(const CodeBinding& binding) const {
    if (binding.layout.count == 0U)
      return "lengths." + rustIdentifier(pipeline_.resources[binding.resource].name) + ".get()";
    return std::to_string(binding.layout.count.value_or(0));
  }

  /// By location.
  std::string targetList() const {
    std::vector<std::string> list;
    for (const ColorTarget& target : pipeline_.targets) {
      list.resize(std::max<size_t>(list.size(), target.location + size_t{1}), "None");
      list[target.location] = "targets." + rustIdentifier(target.name);
    }
    return llvm::join(list, ", ");
  }

  void printConstructor() {
    const std::string_view targets = pipeline_.targets.empty() ? "_targets" : "targets";
    out_.open("pub fn new(device: &wgpu::Device, module: &wgpu::ShaderModule, overrides: &Overrides",
              pipeline_.isCompute() ? "" : concat(", ", targets, ": Targets, state: RenderState"),
              hasOpenArrays() ? ", lengths: Lengths" : "", ") -> Self {");
    out_.open("let groups: &[&[wgpu::BindGroupLayoutEntry]] = &[");
    for (const CodeGroup& group : pipeline_.groups) {
      out_.open("&[");
      for (const CodeBinding& binding : group.bindings)
        out_.line("runtime::entry(", binding.number, ", ", wgpuStages(binding.layout.visibility), ", ",
                  wgpuBindingType(binding.layout), ", ", countOf(binding), "),");
      out_.close("],");
    }
    out_.close("];");
    out_.line("let layouts = runtime::Layouts::new(device, ", rustString(pipeline_.label), ", groups, ",
              pipeline_.immediates ? rustBufferPath(*pipeline_.immediates) + "::size_for(0) as u32" : "0", ");");
    if (pipeline_.isCompute())
      out_.line("let pipeline = layouts.compute_pipeline(module, ", rustString(pipeline_.first->name),
                ", &overrides.constants());");
    else
      out_.line("let pipeline = layouts.render_pipeline(module, &STAGES, &overrides.constants(), &[", targetList(),
                "], state);");
    out_.line("Self { pipeline, layouts }");
    out_.close();
    out_.line();
  }

  std::string rustBufferPath(TypeIndex type) const { return "<" + rustBufferType(model_, type) + ">"; }

  void printBindGroups() {
    const auto copied = [&](size_t resource) {
      const std::string name = rustIdentifier(pipeline_.resources[resource].name);
      return name + ": resources." + name;
    };
    out_.line("/// Every bind group, from group 0 on.");
    out_.open("pub fn bind_groups(&self, ", pipeline_.resources.empty() ? "_" : "",
              "resources: &Resources) -> [wgpu::BindGroup; ", pipeline_.groups.size(), "] {");
    out_.open("[");
    for (size_t index = 0; index < pipeline_.groups.size(); ++index) {
      const CodeGroup& group = pipeline_.groups[index];
      if (group.bindings.empty())
        out_.line("self.layouts.bind_group(", index, ", &[]),");
      else
        out_.line("self.bind_group_", index, "(&Group", index, " { ", joinMapped(group.resources, ", ", copied),
                  " }),");
    }
    out_.close("]");
    out_.close();
    out_.line();
    for (size_t index = 0; index < pipeline_.groups.size(); ++index) {
      const CodeGroup& group = pipeline_.groups[index];
      if (group.bindings.empty())
        continue;
      out_.open("pub fn bind_group_", index, "(&self, resources: &Group", index, ") -> wgpu::BindGroup {");
      out_.open("self.layouts.bind_group(", index, ", &[");
      for (const CodeBinding& binding : group.bindings)
        out_.line("(", binding.number, ", ", boundResource(pipeline_.resources[binding.resource], binding), "),");
      out_.close("])");
      out_.close();
      out_.line();
    }
  }

  void printPassCommands() {
    out_.line("/// Makes `pass` use this pipeline, with `groups` from group 0 on.");
    out_.open("pub fn set(&self, pass: &mut wgpu::", kind_, "Pass, groups: &[wgpu::BindGroup]) {");
    out_.lines(R"(
pass.set_pipeline(&self.pipeline);
for (index, group) in (0..).zip(groups) {
    pass.set_bind_group(index, group, &[]);
})");
    out_.close();
    if (!pipeline_.immediates)
      return;
    out_.line();
    out_.line("/// Call it after [`Self::set`].");
    out_.open("pub fn set_push_constants(&self, pass: &mut wgpu::", kind_, "Pass, value: &",
              rustBorrowedType(model_, *pipeline_.immediates), ") {");
    out_.line("pass.set_immediates(0, &", rustBufferPath(*pipeline_.immediates), "::encode(value));");
    out_.close();
  }

  CodeWriter& out_;
  const CodeModel& model_;
  const CodePipeline& pipeline_;
  /// As in `ComputePass` and `RenderPipeline`.
  const std::string_view kind_;
};

} // namespace

void printRustPipeline(CodeWriter& out, const CodeModel& model, const CodePipeline& pipeline) {
  Printer(out, model, pipeline).print();
}

} // namespace weave::host
