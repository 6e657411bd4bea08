//! Creates a pipeline from its description in a job.

use serde_json::Value;

use crate::json::{self, Json};
use crate::Result;

pub enum Stages {
    Compute(wgpu::ComputePipeline),
    Render(wgpu::RenderPipeline),
}

pub struct Pipeline {
    pub stages: Stages,
    pub groups: Vec<wgpu::BindGroupLayout>,
}

#[derive(Clone)]
struct Stage<'a> {
    module: &'a wgpu::ShaderModule,
    entry_point: Option<&'a str>,
    options: wgpu::PipelineCompilationOptions<'a>,
}

pub fn compile(device: &wgpu::Device, wgsl: &str) -> Result<wgpu::ShaderModule> {
    let source = wgpu::ShaderSource::Wgsl(wgsl.into());
    let module = device.create_shader_module(wgpu::ShaderModuleDescriptor { label: None, source });
    let messages = pollster::block_on(module.get_compilation_info()).messages;
    match messages
        .into_iter()
        .find(|each| each.message_type == wgpu::CompilationMessageType::Error)
    {
        Some(error) => Err(error.message.into()),
        None => Ok(module),
    }
}

fn attribute(description: &Value) -> Result<wgpu::VertexAttribute> {
    Ok(wgpu::VertexAttribute {
        format: json::vertex_format(&description["format"])?,
        offset: description["offset"].number().into(),
        shader_location: description["shaderLocation"].number(),
    })
}

fn color_target(description: &Value) -> Result<Option<wgpu::ColorTargetState>> {
    description
        .get("format")
        .map(|format| Ok(json::texture_format(format)?.into()))
        .transpose()
}

fn create_render_pipeline(
    device: &wgpu::Device,
    layout: &wgpu::PipelineLayout,
    own: Stage,
    render: &Value,
) -> Result<wgpu::RenderPipeline> {
    let other = Stage {
        module: &compile(device, render["partner"].text())?,
        entry_point: Some(render["partnerEntryPoint"].as_str().unwrap_or("main")),
        options: Default::default(),
    };
    let (vertex, fragment) = if render["stage"] == "vertex" {
        (own, other)
    } else {
        (other, own)
    };
    let vertices = &render["vertexLayout"];
    Ok(device.create_render_pipeline(&wgpu::RenderPipelineDescriptor {
        label: None,
        layout: Some(layout),
        vertex: wgpu::VertexState {
            module: vertex.module,
            entry_point: vertex.entry_point,
            compilation_options: vertex.options,
            buffers: &[Some(wgpu::VertexBufferLayout {
                array_stride: vertices["arrayStride"].number().into(),
                step_mode: wgpu::VertexStepMode::Vertex,
                attributes: &vertices["attributes"]
                    .items()
                    .iter()
                    .map(attribute)
                    .collect::<Result<Vec<_>>>()?,
            })],
        },
        fragment: Some(wgpu::FragmentState {
            module: fragment.module,
            entry_point: fragment.entry_point,
            compilation_options: fragment.options,
            targets: &render["targets"]
                .items()
                .iter()
                .map(color_target)
                .collect::<Result<Vec<_>>>()?,
        }),
        primitive: wgpu::PrimitiveState {
            unclipped_depth: true,
            ..Default::default()
        },
        depth_stencil: Some(wgpu::DepthStencilState {
            format: wgpu::TextureFormat::Depth32Float,
            depth_write_enabled: Some(true),
            depth_compare: Some(wgpu::CompareFunction::Always),
            stencil: Default::default(),
            bias: Default::default(),
        }),
        multisample: Default::default(),
        multiview_mask: None,
        cache: None,
    }))
}

fn create_group_layout(device: &wgpu::Device, entries: &Value) -> Result<wgpu::BindGroupLayout> {
    let entries: Vec<_> = entries.items().iter().map(json::layout_entry).collect::<Result<_>>()?;
    Ok(device.create_bind_group_layout(&wgpu::BindGroupLayoutDescriptor {
        label: None,
        entries: &entries,
    }))
}

pub fn create(device: &wgpu::Device, module: &wgpu::ShaderModule, description: &Value) -> Result<Pipeline> {
    let groups = description["groups"]
        .items()
        .iter()
        .map(|entries| create_group_layout(device, entries));
    let groups: Vec<_> = groups.collect::<Result<_>>()?;
    let layout = device.create_pipeline_layout(&wgpu::PipelineLayoutDescriptor {
        label: None,
        bind_group_layouts: &groups.iter().map(Some).collect::<Vec<_>>(),
        immediate_size: description["immediateSize"].number(),
    });
    let constants: Vec<_> = (description["constants"].as_object().into_iter().flatten())
        .map(|(id, value)| (id.as_str(), value.as_f64().unwrap_or(value.flag().into())))
        .collect();
    let own = Stage {
        module,
        entry_point: Some(description["entryPoint"].text()),
        // Many of wgpu's users turn the zeroing off, so no output may count on it.
        options: wgpu::PipelineCompilationOptions {
            constants: &constants,
            zero_initialize_workgroup_memory: false,
        },
    };
    let stages = if description["render"].is_null() {
        Stages::Compute(device.create_compute_pipeline(&wgpu::ComputePipelineDescriptor {
            label: None,
            layout: Some(&layout),
            module: own.module,
            entry_point: own.entry_point,
            compilation_options: own.options,
            cache: None,
        }))
    } else {
        Stages::Render(create_render_pipeline(device, &layout, own, &description["render"])?)
    };
    Ok(Pipeline { stages, groups })
}
