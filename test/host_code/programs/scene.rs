#[path = "scene.wgsl.rs"]
mod shader;

use shader::pipelines::render;
use shader::types::{Push, Vertex};

pub fn run(_: &crate::Gpu) -> Vec<u32> {
    let gpu = crate::Gpu::open(&shader::device_descriptor());
    let device = &gpu.device;
    let format = wgpu::TextureFormat::Rgba32Uint;
    let targets = render::Targets {
        unused: None,
        color: Some(format.into()),
    };
    let module = shader::create_shader_module(device);
    let scene = render::Pipeline::new(device, &module, &Default::default(), targets, Default::default());
    let tint = [3, 6, 9];
    let corners = [[-1.0, -1.0], [3.0, -1.0], [-1.0, 3.0]].map(|position| Vertex { position, tint });
    let triangle = render::Vertices::new(device, &corners);

    let view = gpu.texel(format, &[0; 16]);
    let attachment = wgpu::RenderPassColorAttachment {
        view: &view,
        depth_slice: None,
        resolve_target: None,
        ops: Default::default(),
    };
    let mut encoder = device.create_command_encoder(&Default::default());
    let mut pass = encoder.begin_render_pass(&wgpu::RenderPassDescriptor {
        color_attachments: &[None, None, Some(attachment)],
        ..Default::default()
    });
    scene.set(&mut pass, &scene.bind_groups(&render::Resources {}));
    scene.set_push_constants(&mut pass, &Push { scale: 1.0, gain: 4 });
    pass.set_vertex_buffer(0, triangle.slice());
    pass.draw(0..3, 0..1);
    drop(pass);

    let pixel = shader::Buffer::<shader::runtime::RuntimeArray<u32, 4>, 0>::zeroed(device, 4);
    let target = wgpu::TexelCopyBufferInfo {
        buffer: pixel.buffer(),
        layout: Default::default(),
    };
    encoder.copy_texture_to_buffer(view.texture().as_image_copy(), target, Default::default());
    gpu.queue.submit([encoder.finish()]);
    pixel.read(device, &gpu.queue).unwrap()
}
