#[path = "resources.wgsl.rs"]
mod shader;

use shader::pipelines::main;
use shader::types::{Push, Results};
use std::panic::catch_unwind;
use wgpu::TextureFormat::{Depth16Unorm, R8Unorm};

pub fn run(_: &crate::Gpu) -> Vec<f32> {
    let gpu = crate::Gpu::open(&shader::device_descriptor());
    let (device, queue) = (&gpu.device, &gpu.queue);
    let sampler = &device.create_sampler(&Default::default());
    let layers = [40, 50, 60].map(|red| gpu.texel(R8Unorm, &[red]));
    let resources = main::Resources {
        albedo: shader::Sampled {
            texture: &gpu.texel(R8Unorm, &[10]),
            sampler,
        },
        shadow: shader::Compared {
            texture: &gpu.texel(Depth16Unorm, &[0, 128]),
            comparison_sampler: &device.create_sampler(&wgpu::SamplerDescriptor {
                compare: Some(wgpu::CompareFunction::Less),
                ..Default::default()
            }),
        },
        plain: &gpu.texel(R8Unorm, &[30]),
        nearest: sampler,
        layers: layers.each_ref().map(|texture| shader::Sampled { texture, sampler }),
        texels: &main::buffers::Texels::new(device, &[[1.0, 2.0], [3.0, 4.5]]),
        push: &main::buffers::Push::new(device, &Default::default()),
        Results: &main::buffers::Results::new(device, &Results { values: vec![0.0; 9] }),
        log: &shader::LogBuffer::new(device),
    };
    resources.push.write(queue, &Push { bias: 0.5, index: 1 });
    let overrides = shader::Overrides {
        steps: Some(3),
        gain: Some(2.0),
        flips: Some(true),
        wide: Some(-(5 << 32) + 6),
        ..Default::default()
    };
    let pipeline = main::Pipeline::new(device, &shader::create_shader_module(device), &overrides);
    gpu.dispatch(|pass| pipeline.set(pass, &pipeline.bind_groups(&resources)));

    let log = resources.log.read(device, queue).unwrap();
    assert!(log.to_string().contains("index 1 `${0}` \"é\""));
    assert!(resources.log.read(device, queue).unwrap().is_empty());
    assert!(catch_unwind(|| main::buffers::Results::encode(&Default::default())).is_err());
    resources.Results.read(device, queue).unwrap().values
}
