#[path = "names.wgsl.rs"]
mod shader;

use shader::pipelines::type_;
use shader::types;

pub fn run(gpu: &crate::Gpu) -> Vec<u32> {
    let device = &gpu.device;
    let value = types::Throw1XCompileErrorSelf {
        r#match: 1,
        match_2: 2,
        _proto__: types::Vec { _0: 3 },
        gr_e: types::Float32Array { self_: 4 },
        a_throw_1: vec![5.0],
    };
    let constructor_ = &type_::buffers::Constructor::new(device, &value);
    let pipeline = type_::Pipeline::new(device, &shader::create_shader_module(device), &Default::default());
    gpu.dispatch(|pass| pipeline.set(pass, &pipeline.bind_groups(&type_::Resources { constructor_ })));
    let read = constructor_.read(device, &gpu.queue).unwrap();
    let last = read.a_throw_1[0] as u32;
    vec![read.r#match, read.match_2, read._proto__._0, read.gr_e.self_, last]
}
