//! Draws the shader with wgpu into `picture.ppm`, and puts its TypeScript in `web/` for the page to draw.
//!
//! An argument chooses the channel to fade. With `cargo run -- 3`, the shader panics.

use std::error::Error;
use std::path::Path;
use std::{env, fs};

use wgpu::util::DeviceExt;

macro_rules! built {
    ($file:literal) => {
        concat!(env!("OUT_DIR"), "/", $file)
    };
}

mod shader {
    include!(built!("shader.wgsl.rs"));
}
use shader::{pipelines::render, types::Frame, LogBuffer};

const SIZE: u32 = 256;
const FORMAT: wgpu::TextureFormat = wgpu::TextureFormat::Rgba8Unorm;
const TEXELS: [[u8; 4]; 4] = [
    [230, 80, 60, 255],
    [250, 200, 70, 255],
    [60, 130, 220, 255],
    [240, 240, 230, 255],
];

fn main() -> Result<(), Box<dyn Error + Send + Sync>> {
    let folder = Path::new(env!("CARGO_MANIFEST_DIR"));
    fs::write(
        folder.join("web/shader.wgsl.ts"),
        include_str!(built!("shader.wgsl.ts")),
    )?;
    fs::write(
        folder.join("web/shader.wgsl.map"),
        include_str!(built!("shader.wgsl.map")),
    )?;

    let adapter = pollster::block_on(wgpu::Instance::default().request_adapter(&Default::default()))?;
    let (device, queue) = pollster::block_on(adapter.request_device(&shader::device_descriptor()))?;
    let target = device.create_texture(&square(
        SIZE,
        wgpu::TextureUsages::RENDER_ATTACHMENT | wgpu::TextureUsages::COPY_SRC,
    ));
    let frame = Frame {
        angle: 0.5,
        zoom: 3.0,
        channel: env::args().nth(1).map_or(Ok(1), |channel| channel.parse())?,
    };
    let log = LogBuffer::new(&device);
    draw(&device, &queue, &target, &frame, &log);
    if !log.print(&device, &queue)?.is_empty() {
        return Err("the shader panicked".into());
    }

    let mut picture = format!("P6 {SIZE} {SIZE} 255\n").into_bytes();
    picture.extend(read(&device, &queue, &target)?.chunks(4).flat_map(|rgba| &rgba[..3]));
    fs::write(folder.join("picture.ppm"), picture)?;
    println!("drew picture.ppm on {}", adapter.get_info().name);
    Ok(())
}

fn square(size: u32, usage: wgpu::TextureUsages) -> wgpu::TextureDescriptor<'static> {
    wgpu::TextureDescriptor {
        label: None,
        size: wgpu::Extent3d {
            width: size,
            height: size,
            depth_or_array_layers: 1,
        },
        mip_level_count: 1,
        sample_count: 1,
        dimension: wgpu::TextureDimension::D2,
        format: FORMAT,
        usage,
        view_formats: &[],
        texture_binding_view_dimension: None,
    }
}

fn draw(device: &wgpu::Device, queue: &wgpu::Queue, target: &wgpu::Texture, frame: &Frame, log: &LogBuffer) {
    let module = shader::create_shader_module(device);
    let targets = render::Targets {
        color: Some(FORMAT.into()),
    };
    let pipeline = render::Pipeline::new(device, &module, &Default::default(), targets, Default::default());

    let image = square(2, wgpu::TextureUsages::TEXTURE_BINDING);
    let image = device.create_texture_with_data(queue, &image, Default::default(), TEXELS.as_flattened());
    let sampler = device.create_sampler(&wgpu::SamplerDescriptor {
        address_mode_u: wgpu::AddressMode::Repeat,
        address_mode_v: wgpu::AddressMode::Repeat,
        ..Default::default()
    });
    let groups = pipeline.bind_groups(&render::Resources {
        image: &image.create_view(&Default::default()),
        sampler: &sampler,
        frame: &render::buffers::Frame::new(device, frame),
        log,
    });

    let mut encoder = device.create_command_encoder(&Default::default());
    let mut pass = encoder.begin_render_pass(&wgpu::RenderPassDescriptor {
        color_attachments: &[Some(wgpu::RenderPassColorAttachment {
            view: &target.create_view(&Default::default()),
            depth_slice: None,
            resolve_target: None,
            ops: Default::default(),
        })],
        ..Default::default()
    });
    pipeline.set(&mut pass, &groups);
    pass.draw(0..3, 0..1);
    drop(pass);
    queue.submit([encoder.finish()]);
}

fn read(
    device: &wgpu::Device,
    queue: &wgpu::Queue,
    texture: &wgpu::Texture,
) -> Result<Vec<u8>, Box<dyn Error + Send + Sync>> {
    let buffer = device.create_buffer(&wgpu::BufferDescriptor {
        label: None,
        size: (SIZE * SIZE * 4).into(),
        usage: wgpu::BufferUsages::COPY_DST | wgpu::BufferUsages::MAP_READ,
        mapped_at_creation: false,
    });
    let layout = wgpu::TexelCopyBufferLayout {
        bytes_per_row: Some(SIZE * 4),
        ..Default::default()
    };
    let mut encoder = device.create_command_encoder(&Default::default());
    encoder.copy_texture_to_buffer(
        texture.as_image_copy(),
        wgpu::TexelCopyBufferInfo {
            buffer: &buffer,
            layout,
        },
        texture.size(),
    );
    queue.submit([encoder.finish()]);
    buffer.map_async(wgpu::MapMode::Read, .., |mapped| {
        mapped.expect("the picture cannot be read")
    });
    device.poll(wgpu::PollType::wait_indefinitely())?;
    let bytes = buffer.get_mapped_range(..)?.to_vec();
    Ok(bytes)
}
