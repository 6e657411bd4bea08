//! Creates a job's buffers, textures and samplers, and reads them back.

use serde_json::{json, Value};
use wgpu::util::DeviceExt;
use wgpu::{BufferUsages, TextureUsages};

use crate::json::{self, Json};
use crate::{scene, Result};

pub enum Resource {
    Buffer(wgpu::Buffer),
    Texture(wgpu::TextureView),
    Sampler(wgpu::Sampler),
    Scene(wgpu::Tlas),
}

impl Resource {
    pub fn binding(&self) -> wgpu::BindingResource<'_> {
        match self {
            Self::Buffer(buffer) => buffer.as_entire_binding(),
            Self::Texture(view) => wgpu::BindingResource::TextureView(view),
            Self::Sampler(sampler) => wgpu::BindingResource::Sampler(sampler),
            Self::Scene(scene) => scene.as_binding(),
        }
    }
}

/// What the shader may write, with the slot under which the client wants it.
struct Readback {
    slot: Value,
    staging: wgpu::Buffer,
    row_bytes: u32,
    pitch: u32,
}

pub struct Resources<'a> {
    device: &'a wgpu::Device,
    queue: &'a wgpu::Queue,
    /// Submitted after the job's own commands.
    copies: wgpu::CommandEncoder,
    readbacks: Vec<Readback>,
}

impl<'a> Resources<'a> {
    pub fn new(device: &'a wgpu::Device, queue: &'a wgpu::Queue) -> Self {
        Self {
            device,
            queue,
            copies: device.create_command_encoder(&Default::default()),
            readbacks: Vec::new(),
        }
    }

    pub fn buffer(&self, data: &Value, usage: BufferUsages) -> Result<wgpu::Buffer> {
        Ok(self.device.create_buffer_init(&wgpu::util::BufferInitDescriptor {
            label: None,
            contents: &data.bytes()?,
            usage,
        }))
    }

    fn texture(&self, description: &Value, size: wgpu::Extent3d, usage: TextureUsages) -> Result<wgpu::Texture> {
        let levels = description["levels"].items();
        let texture = self.device.create_texture(&wgpu::TextureDescriptor {
            label: None,
            size,
            mip_level_count: levels.len().max(1) as u32,
            sample_count: 1,
            dimension: json::view_dimension(&description["dimension"]).compatible_texture_dimension(),
            format: json::texture_format(&description["format"])?,
            usage: usage | TextureUsages::COPY_SRC | TextureUsages::COPY_DST,
            view_formats: &[],
            texture_binding_view_dimension: None,
        });
        for (mip_level, level) in (0..).zip(levels) {
            let size = json::extent(&level["size"]);
            let layout = texel_layout(size.width * description["texelSize"].number(), size);
            let destination = wgpu::TexelCopyTextureInfo {
                mip_level,
                ..texture.as_image_copy()
            };
            self.queue
                .write_texture(destination, &level["data"].bytes()?, layout, size);
        }
        Ok(texture)
    }

    /// Repeats at the edges, as the other runners' do.
    fn sampler(&self, description: &Value) -> wgpu::Sampler {
        let (filter, mipmap_filter) = match description["linear"].flag() {
            true => (wgpu::FilterMode::Linear, wgpu::MipmapFilterMode::Linear),
            false => (wgpu::FilterMode::Nearest, wgpu::MipmapFilterMode::Nearest),
        };
        self.device.create_sampler(&wgpu::SamplerDescriptor {
            address_mode_u: wgpu::AddressMode::Repeat,
            address_mode_v: wgpu::AddressMode::Repeat,
            address_mode_w: wgpu::AddressMode::Repeat,
            mag_filter: filter,
            min_filter: filter,
            mipmap_filter,
            compare: description["compares"].flag().then_some(wgpu::CompareFunction::Less),
            ..Default::default()
        })
    }

    pub fn bind(&mut self, binding: &Value) -> Result<Resource> {
        let writable = binding["writable"].flag();
        if let Some(sampler) = binding.get("sampler") {
            return Ok(Resource::Sampler(self.sampler(sampler)));
        }
        if let Some(scene) = binding.get("scene") {
            let vertices = self.buffer(&scene["vertices"], BufferUsages::BLAS_INPUT)?;
            return Ok(Resource::Scene(scene::build(self.device, self.queue, &vertices, scene)));
        }
        if let Some(data) = binding.get("buffer") {
            let buffer = self.buffer(
                data,
                BufferUsages::STORAGE | BufferUsages::UNIFORM | BufferUsages::COPY_SRC,
            )?;
            if writable {
                let size = buffer.size().try_into()?;
                let staging = self.staging(&binding["slot"], 1, size, size);
                self.copies
                    .copy_buffer_to_buffer(&buffer, 0, &staging, 0, buffer.size());
            }
            return Ok(Resource::Buffer(buffer));
        }
        let description = &binding["texture"];
        let mut usage = if writable {
            TextureUsages::STORAGE_BINDING
        } else {
            TextureUsages::TEXTURE_BINDING
        };
        usage.set(TextureUsages::STORAGE_ATOMIC, binding["atomic"].flag());
        let texture = self.texture(description, json::extent(&description["size"]), usage)?;
        if writable {
            self.read_texture(&binding["slot"], &texture, description["texelSize"].number());
        }
        let dimension = Some(json::view_dimension(&description["dimension"]));
        Ok(Resource::Texture(texture.create_view(&wgpu::TextureViewDescriptor {
            dimension,
            ..Default::default()
        })))
    }

    pub fn attachment(&mut self, description: &Value, side: u32) -> Result<wgpu::TextureView> {
        let size = wgpu::Extent3d {
            width: side,
            height: side,
            depth_or_array_layers: 1,
        };
        let texture = self.texture(description, size, TextureUsages::RENDER_ATTACHMENT)?;
        self.read_texture(&description["slot"], &texture, description["texelSize"].number());
        Ok(texture.create_view(&Default::default()))
    }

    fn staging(&mut self, slot: &Value, rows: u32, row_bytes: u32, pitch: u32) -> wgpu::Buffer {
        let staging = self.device.create_buffer(&wgpu::BufferDescriptor {
            label: None,
            size: (rows * pitch).into(),
            usage: BufferUsages::COPY_DST | BufferUsages::MAP_READ,
            mapped_at_creation: false,
        });
        self.readbacks.push(Readback {
            slot: slot.clone(),
            staging: staging.clone(),
            row_bytes,
            pitch,
        });
        staging
    }

    fn read_texture(&mut self, slot: &Value, texture: &wgpu::Texture, texel_size: u32) {
        let size = texture.size();
        let row_bytes = size.width * texel_size;
        let pitch = row_bytes.next_multiple_of(wgpu::COPY_BYTES_PER_ROW_ALIGNMENT);
        let buffer = &self.staging(slot, size.height * size.depth_or_array_layers, row_bytes, pitch);
        let destination = wgpu::TexelCopyBufferInfo {
            buffer,
            layout: texel_layout(pitch, size),
        };
        self.copies
            .copy_texture_to_buffer(texture.as_image_copy(), destination, size);
    }

    /// Runs `commands`, and returns pairs of a slot and its bytes.
    pub fn submit(self, commands: wgpu::CommandEncoder) -> Result<Value> {
        self.queue.submit([commands.finish(), self.copies.finish()]);
        for readback in &self.readbacks {
            readback.staging.map_async(wgpu::MapMode::Read, .., |_| ());
        }
        self.device.poll(wgpu::PollType::wait_indefinitely())?;
        let read = |Readback {
                        slot,
                        staging,
                        row_bytes,
                        pitch,
                    }| {
            let padded = staging.get_mapped_range(..)?;
            let rows: Vec<_> = padded
                .chunks(pitch as usize)
                .map(|row| &row[..row_bytes as usize])
                .collect();
            Ok(json!([slot, json::from_bytes(&rows.concat())]))
        };
        self.readbacks.into_iter().map(read).collect()
    }
}

fn texel_layout(bytes_per_row: u32, size: wgpu::Extent3d) -> wgpu::TexelCopyBufferLayout {
    wgpu::TexelCopyBufferLayout {
        offset: 0,
        bytes_per_row: Some(bytes_per_row),
        rows_per_image: Some(size.height),
    }
}
