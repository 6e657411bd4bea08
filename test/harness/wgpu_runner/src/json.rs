//! Reads requests, whose names and values are those of WebGPU's JavaScript API.

use std::fmt::Debug;
use std::num::{NonZeroU32, NonZeroU64};

use base64::prelude::{Engine, BASE64_STANDARD};
use serde_json::{json, Value};

use crate::Result;

/// What is absent reads as zero, false or empty, as most of WebGPU's optional members do.
pub trait Json {
    fn number(&self) -> u32;
    fn flag(&self) -> bool;
    fn text(&self) -> &str;
    fn items(&self) -> &[Value];
    fn bytes(&self) -> Result<Vec<u8>>;
}

impl Json for Value {
    fn number(&self) -> u32 {
        self.as_u64().unwrap_or_default() as u32
    }
    fn flag(&self) -> bool {
        self.as_bool().unwrap_or_default()
    }
    fn text(&self) -> &str {
        self.as_str().unwrap_or_default()
    }
    fn items(&self) -> &[Value] {
        self.as_array().map_or(&[], Vec::as_slice)
    }
    fn bytes(&self) -> Result<Vec<u8>> {
        Ok(BASE64_STANDARD.decode(self["base64"].text())?)
    }
}

pub fn from_bytes(bytes: &[u8]) -> Value {
    json!({ "base64": BASE64_STANDARD.encode(bytes) })
}

/// The choice that WebGPU calls `name`, which is its Rust name but for case and hyphens.
fn named<T: Copy + Debug>(name: &Value, choices: &[T]) -> Result<T> {
    let wanted = name.text().replace('-', "");
    let found = choices
        .iter()
        .find(|choice| format!("{choice:?}").eq_ignore_ascii_case(&wanted));
    Ok(*found.ok_or_else(|| format!("the runner does not know {name}"))?)
}

/// By WebGPU's name, or by that of wgpu's constant in lower case with hyphens.
fn feature(name: &Value) -> Result<wgpu::Features> {
    let constant = wgpu::Features::from_name(&name.text().to_uppercase().replace('-', "_"));
    Ok(constant
        .or(name.text().parse().ok())
        .ok_or_else(|| format!("wgpu has no feature {name}"))?)
}

pub fn features(names: &Value) -> Result<wgpu::Features> {
    names
        .items()
        .iter()
        .try_fold(wgpu::Features::empty(), |all, name| Ok(all | feature(name)?))
}

/// WebGPU's defaults, raised by `raised`. Of the limits that only wgpu has, those of the adapter.
pub fn limits(raised: &Value, adapter: wgpu::Limits) -> Result<wgpu::Limits> {
    let (mut limits, defaults) = (adapter, wgpu::Limits::defaults());
    let mut raised = raised.as_object().cloned().unwrap_or_default();
    macro_rules! set {
        ($($field:ident)*) => {$(
            let name = stringify!($field).replace('_', "");
            let key = raised.keys().find(|key| key.eq_ignore_ascii_case(&name)).cloned();
            limits.$field = key.and_then(|key| raised.remove(&key)?.as_u64()).map_or(defaults.$field, |n| n as _);
        )*};
    }
    set!(max_bind_groups max_bind_groups_plus_vertex_buffers max_bindings_per_bind_group
        max_sampled_textures_per_shader_stage max_samplers_per_shader_stage max_storage_buffers_per_shader_stage
        max_storage_buffers_in_vertex_stage max_storage_buffers_in_fragment_stage max_storage_textures_per_shader_stage
        max_storage_textures_in_vertex_stage max_storage_textures_in_fragment_stage max_uniform_buffers_per_shader_stage
        max_uniform_buffer_binding_size max_storage_buffer_binding_size max_buffer_size max_vertex_buffers
        max_vertex_attributes max_inter_stage_shader_variables max_color_attachments
        max_color_attachment_bytes_per_sample max_compute_workgroup_storage_size max_compute_invocations_per_workgroup
        max_compute_workgroup_size_x max_compute_workgroup_size_y max_compute_workgroup_size_z
        max_acceleration_structures_per_shader_stage);
    if let Some(size) = raised.remove("maxImmediateSize") {
        limits.max_immediate_size = size.number();
    }
    match raised.keys().next() {
        Some(unknown) => Err(format!("the runner does not know the limit {unknown}").into()),
        None => Ok(limits),
    }
}

#[rustfmt::skip]
pub fn texture_format(name: &Value) -> Result<wgpu::TextureFormat> {
    use wgpu::TextureFormat::*;
    named(name, &[
        R8Unorm, R8Snorm, R8Uint, R8Sint, R16Unorm, R16Snorm, R16Uint, R16Sint, R16Float, R32Uint, R32Sint, R32Float,
        Rg8Unorm, Rg8Snorm, Rg8Uint, Rg8Sint, Rg16Unorm, Rg16Snorm, Rg16Uint, Rg16Sint, Rg16Float, Rg32Uint, Rg32Sint,
        Rg32Float, Rgba8Unorm, Rgba8Snorm, Rgba8Uint, Rgba8Sint, Rgba16Unorm, Rgba16Snorm, Rgba16Uint, Rgba16Sint,
        Rgba16Float, Rgba32Uint, Rgba32Sint, Rgba32Float, Bgra8Unorm, Rgb10a2Uint, Rgb10a2Unorm, Rg11b10Ufloat, R64Uint,
        Depth16Unorm, Depth32Float,
    ])
}

#[rustfmt::skip]
pub fn vertex_format(name: &Value) -> Result<wgpu::VertexFormat> {
    use wgpu::VertexFormat::*;
    named(name, &[
        Float16, Float16x2, Float16x4, Float32, Float32x2, Float32x3, Float32x4,
        Uint32, Uint32x2, Uint32x3, Uint32x4, Sint32, Sint32x2, Sint32x3, Sint32x4,
    ])
}

pub fn view_dimension(name: &Value) -> wgpu::TextureViewDimension {
    use wgpu::TextureViewDimension::*;
    match name.text() {
        "1d" => D1,
        "2d-array" => D2Array,
        "cube" => Cube,
        "cube-array" => CubeArray,
        "3d" => D3,
        _ => D2,
    }
}

pub fn extent(size: &Value) -> wgpu::Extent3d {
    wgpu::Extent3d {
        width: size[0].number(),
        height: size[1].number(),
        depth_or_array_layers: size[2].number(),
    }
}

fn binding_type(entry: &Value) -> Result<wgpu::BindingType> {
    use wgpu::{BindingType, SamplerBindingType::*, StorageTextureAccess::*, TextureSampleType::*};
    Ok(if let Some(buffer) = entry.get("buffer") {
        BindingType::Buffer {
            ty: match buffer["type"].text() {
                "uniform" => wgpu::BufferBindingType::Uniform,
                kind => wgpu::BufferBindingType::Storage {
                    read_only: kind == "read-only-storage",
                },
            },
            has_dynamic_offset: false,
            min_binding_size: NonZeroU64::new(buffer["minBindingSize"].number().into()),
        }
    } else if let Some(sampler) = entry.get("sampler") {
        BindingType::Sampler(named(&sampler["type"], &[Filtering, NonFiltering, Comparison])?)
    } else if let Some(texture) = entry.get("texture") {
        BindingType::Texture {
            sample_type: match texture["sampleType"].text() {
                "float" => Float { filterable: true },
                "unfilterable-float" => Float { filterable: false },
                _ => named(&texture["sampleType"], &[Depth, Sint, Uint])?,
            },
            view_dimension: view_dimension(&texture["viewDimension"]),
            multisampled: texture["multisampled"].flag(),
        }
    } else if let Some(texture) = entry.get("storageTexture") {
        BindingType::StorageTexture {
            access: named(&texture["access"], &[WriteOnly, ReadOnly, ReadWrite, Atomic])?,
            format: texture_format(&texture["format"])?,
            view_dimension: view_dimension(&texture["viewDimension"]),
        }
    } else if entry.get("accelerationStructure").is_some() {
        BindingType::AccelerationStructure { vertex_return: false }
    } else {
        return Err(format!("the runner does not know the layout {entry}").into());
    })
}

fn visibility(bits: u32) -> wgpu::ShaderStages {
    let mut stages = wgpu::ShaderStages::empty();
    stages.set(wgpu::ShaderStages::VERTEX, bits & 1 != 0);
    stages.set(wgpu::ShaderStages::FRAGMENT, bits & 2 != 0);
    stages.set(wgpu::ShaderStages::COMPUTE, bits & 4 != 0);
    stages
}

/// A binding array whose length the shader leaves open gets one element.
pub fn layout_entry(entry: &Value) -> Result<wgpu::BindGroupLayoutEntry> {
    Ok(wgpu::BindGroupLayoutEntry {
        binding: entry["binding"].number(),
        visibility: visibility(entry["visibility"].number()),
        ty: binding_type(entry)?,
        count: entry
            .get("count")
            .and_then(|count| NonZeroU32::new(count.number().max(1))),
    })
}
